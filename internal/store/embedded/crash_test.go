package embedded

import (
	"bufio"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
)

const victimDirVariable = "LAUREL_TEST_VICTIM_DIR"

func TestMain(m *testing.M) {
	if dir := os.Getenv(victimDirVariable); dir != "" {
		fmt.Fprintln(os.Stderr, workUntilKilled(dir))
		os.Exit(1)
	}
	m.Run()
}

// workUntilKilled takes one checkpoint after another, and prints each acknowledgement.
func workUntilKilled(dir string) error {
	s, err := Open(dir, Options{minJournalBytes: 1})
	if err != nil {
		return err
	}
	go func() {
		for s.checkpointIfDue(context.Background(), true) {
			runtime.Gosched()
		}
		os.Exit(1)
	}()
	return work(s, math.MaxInt, 3, func(worker int, taken uint64) { fmt.Println(worker, taken) })
}

func TestKilledProcess(t *testing.T) {
	t.Parallel()
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	var acknowledged steps
	for round := range 16 {
		victim := exec.CommandContext(t.Context(), os.Args[0])
		victim.Env, victim.Stderr = append(os.Environ(), victimDirVariable+"="+dir), os.Stderr
		out, err := victim.StdoutPipe()
		must(t, err)
		must(t, victim.Start())

		lines, heard := bufio.NewScanner(out), 0
		killAt := 1 + random.IntN(600)
		for lines.Scan() {
			var worker int
			var taken uint64
			_, err := fmt.Sscan(lines.Text(), &worker, &taken)
			must(t, err)
			acknowledged[worker] = taken
			if heard++; heard != killAt {
				continue
			}
			if _, err := Open(dir, Options{}); err == nil || !strings.Contains(err.Error(), "another Laurel process") {
				t.Errorf("opening a directory in use: got %v", err)
			}
			must(t, victim.Process.Kill())
		}
		if err := victim.Wait(); heard < killAt {
			t.Fatalf("the process ended by itself: %v", err)
		}
		// In the other rounds, the next victim is the one to recover.
		if round%2 == 1 {
			s := open(t, dir, Options{})
			acknowledged = audit(t, s, acknowledged, 2*3)
			must(t, s.Close())
		}
	}
}

// outage is a disk as a power loss left it.
type outage struct {
	disk         *vfs.MemFS
	during       string
	acknowledged steps
}

// TestPowerLoss cuts the power before random disk operations, from the first
// start to a clean stop, and keeps none or some of the unsynced blocks.
func TestPowerLoss(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	next := outage{disk: vfs.NewCrashableMem()}
	for life := range 4 {
		var mu sync.Mutex
		var outages []outage
		disk, done := next.disk, progress{steps: next.acknowledged}
		watched := errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
			mu.Lock()
			defer mu.Unlock()
			if op.Kind.ReadOrWrite() == errorfs.OpIsWrite && random.IntN(8) == 0 {
				o := outage{during: fmt.Sprint(op.Kind, " ", op.Path), acknowledged: done.now()}
				o.disk = disk.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: random.IntN(3) * 45, RNG: random})
				outages = append(outages, o)
			}
			return nil
		}))
		s := open(t, "/var/data", Options{FS: watched, minJournalBytes: 1})
		must(t, work(s, 25-6*life, 1+40*life, done.note)) // later commits span blocks of the log
		if life == 1 {
			must(t, s.Purge(t.Context()))
		}
		must(t, s.Close())

		next = outages[len(outages)/2]
		next.disk = next.disk.CrashClone(vfs.CrashCloneCfg{})
		for _, o := range outages {
			o.recover(t)
		}
	}
}

func (o outage) recover(t *testing.T) {
	t.Helper()
	s, err := Open("/var/data", Options{FS: o.disk, Logger: quiet})
	if err != nil {
		t.Fatalf("after a power loss at operation %s: %v", o.during, err)
	}
	audit(t, s, o.acknowledged, math.MaxUint64)
	must(t, s.Close())
}

// TestDirectoryChangeOvertakes lets each creation or removal of a file reach the
// disk ahead of everything else that is not synced.
func TestDirectoryChangeOvertakes(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var outages []outage
	var done progress
	disk := vfs.NewCrashableMem()
	watched := errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind != errorfs.OpCreate && op.Kind != errorfs.OpRemove {
			return nil
		}
		mu.Lock()
		defer mu.Unlock()
		o := outage{during: fmt.Sprint(op.Kind, " ", op.Path), acknowledged: done.now()}
		o.disk = disk.CrashClone(vfs.CrashCloneCfg{})
		var err error
		if op.Kind == errorfs.OpRemove {
			err = o.disk.Remove(op.Path)
		} else {
			_, err = o.disk.Create(op.Path, vfs.WriteCategoryUnspecified)
		}
		if err == nil {
			outages = append(outages, o)
		}
		return nil
	}))
	for range 2 {
		s := open(t, "/var/data", Options{FS: watched})
		must(t, work(s, 2, 1, done.note))
		must(t, s.Purge(t.Context()))
		must(t, s.Close())
	}
	if !slices.ContainsFunc(outages, func(o outage) bool { return strings.Contains(o.during, "marker.manifest.000002") }) {
		t.Fatal("the database never moved on to another manifest")
	}
	for _, o := range outages {
		o.recover(t)
	}
}
