package embedded

import (
	"context"
	"math"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// failing wraps disk so that the changes which match fail.
func failing(disk vfs.FS, match func(errorfs.Op) bool) vfs.FS {
	return errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind.ReadOrWrite() == errorfs.OpIsWrite && match(op) {
			return syscall.ENOSPC
		}
		return nil
	}))
}

func wantUnavailable(t *testing.T, err error, text string) {
	t.Helper()
	if problem.CodeOf(err) != problem.Unavailable || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want a refusal that says %q", err, text)
	}
}

func TestDiskFaultRefusesWritesAndLosesNothing(t *testing.T) {
	t.Parallel()
	isSync := func(op errorfs.Op) bool { return op.Kind == errorfs.OpFileSync || op.Kind == errorfs.OpFileSyncData }
	in := func(file string, op errorfs.Op) bool { return strings.Contains(op.Path, file) }
	for name, fault := range map[string]func(errorfs.Op) bool{
		"everything":     func(errorfs.Op) bool { return true },
		"log write":      func(op errorfs.Op) bool { return in(".log", op) && op.Kind == errorfs.OpFileWrite },
		"log sync":       func(op errorfs.Op) bool { return in(".log", op) && isSync(op) },
		"new log":        func(op errorfs.Op) bool { return in(".log", op) && op.Kind == errorfs.OpCreate },
		"sstable":        func(op errorfs.Op) bool { return in(".sst", op) },
		"sstable sync":   func(op errorfs.Op) bool { return in(".sst", op) && isSync(op) },
		"manifest":       func(op errorfs.Op) bool { return in("MANIFEST", op) },
		"manifest sync":  func(op errorfs.Op) bool { return in("MANIFEST", op) && isSync(op) },
		"directory sync": func(op errorfs.Op) bool { return strings.HasSuffix(op.Path, pebbleDir) && isSync(op) },
		"head":           func(op errorfs.Op) bool { return in(headFile, op) },
	} {
		t.Run(name, func(t *testing.T) {
			var broken atomic.Bool
			var done progress
			disk := vfs.NewCrashableMem()
			s := open(t, "data", Options{FS: failing(disk, func(op errorfs.Op) bool { return broken.Load() && fault(op) })})
			must(t, work(s, 5, 5, done.note))

			broken.Store(true)
			wantUnavailable(t, work(s, math.MaxInt, 200, done.note), syscall.ENOSPC.Error())
			broken.Store(false)
			wantUnavailable(t, work(s, 1, 1, done.note), "restart")
			wantUnavailable(t, s.Ready(t.Context()), "restart")
			audit(t, s, done.now(), 0)
			must(t, s.Close())

			for _, disk := range []vfs.FS{disk.CrashClone(vfs.CrashCloneCfg{}), disk} {
				s = open(t, "data", Options{FS: disk})
				audit(t, s, done.now(), 200)
				must(t, work(s, 1, 1, func(int, uint64) {}))
				must(t, s.Close())
			}
		})
	}
}

// TestFaultAtEveryStepOfALife fails one disk operation in turn, of a first start, a restart and a stop.
func TestFaultAtEveryStepOfALife(t *testing.T) {
	t.Parallel()
	for at, reached := int64(1), true; reached; at++ {
		var ops atomic.Int64
		var done progress
		disk := vfs.NewMem()
		opts := Options{Logger: quiet, FS: failing(disk, func(errorfs.Op) bool { return ops.Add(1) == at })}
		for range 2 {
			if s, err := Open("data", opts); err == nil {
				if taken, err := takeSteps(s, 0, 1); err == nil {
					done.note(0, taken)
				}
				s.Close()
			}
		}
		reached = ops.Load() >= at
		s, err := Open("data", Options{Logger: quiet, FS: disk})
		if err != nil {
			t.Fatalf("after a fault at operation %d: %v", at, err)
		}
		audit(t, s, done.now(), 1)
		must(t, s.Close())
	}
}

func TestFailedCheckpointKeepsTheJournal(t *testing.T) {
	var done progress
	var attempts atomic.Int64
	disk := vfs.NewMem()
	s := open(t, "data", Options{minJournalBytes: 1, FS: failing(disk, func(op errorfs.Op) bool {
		return strings.Contains(op.Path, checkpointPrefix) && op.Kind == errorfs.OpFileWrite && attempts.Add(1) > 0
	})})
	must(t, work(s, 5, 5, done.note))
	eventually(t, "a checkpoint", func() bool { return attempts.Load() > 0 })
	must(t, work(s, 5, 5, done.note))
	must(t, s.Close())
	audit(t, open(t, "data", Options{FS: disk}), done.now(), 0)
}

// meteredDisk has as much free space as it is told.
type meteredDisk struct {
	vfs.FS
	free atomic.Uint64
}

func (d *meteredDisk) GetDiskUsage(string) (vfs.DiskUsage, error) {
	return vfs.DiskUsage{AvailBytes: d.free.Load()}, nil
}

func TestLowDiskRefusesWritesUntilSpaceIsFreed(t *testing.T) {
	t.Parallel()
	var done progress
	disk := &meteredDisk{FS: vfs.NewMem()}
	disk.free.Store(1 << 30)
	s := open(t, "data", Options{FS: disk})
	must(t, work(s, 2, 2, done.note))

	disk.free.Store(1 << 20)
	eventually(t, "a refusal", func() bool { return s.Ready(t.Context()) != nil })
	wantUnavailable(t, work(s, 1, 1, done.note), "free some space")
	audit(t, s, done.now(), 0)

	disk.free.Store(1 << 30)
	eventually(t, "recovery", func() bool { return s.Ready(t.Context()) == nil })
	must(t, work(s, 2, 2, done.note))
	audit(t, s, done.now(), 0)
}

func TestReadersNeitherWaitForASyncNorSeeItsWrites(t *testing.T) {
	var hold atomic.Bool
	var done progress
	syncing, resume := make(chan struct{}), make(chan struct{})
	s := open(t, "data", Options{FS: failing(vfs.NewMem(), func(op errorfs.Op) bool {
		if op.Kind == errorfs.OpFileSyncData && strings.HasSuffix(op.Path, ".log") && hold.Swap(false) {
			close(syncing)
			<-resume
		}
		return false
	})})
	must(t, work(s, 2, 2, done.note))
	hold.Store(true)
	finished := make(chan error)
	go func() { finished <- work(s, 1, 1, done.note) }()

	<-syncing
	func() {
		defer close(resume)
		audit(t, s, done.now(), 0)
	}()
	must(t, <-finished)
	audit(t, s, done.now(), 0)
}

func TestUnreadableKeyIsNeverTakenForAbsent(t *testing.T) {
	var broken atomic.Bool
	disk := errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if broken.Load() && op.Kind == errorfs.OpFileReadAt {
			return syscall.EIO
		}
		return nil
	}))
	var done progress
	s := open(t, "data", Options{FS: disk, CacheBytes: 1})
	must(t, work(s, 2, 2, done.note))
	must(t, s.db.Flush())

	broken.Store(true)
	wantUnavailable(t, s.View(context.Background(), func(r store.Reader) error {
		r.Get(receiptKey(0, 0))
		return nil
	}), "cannot be read")
	wantUnavailable(t, s.Update(context.Background(), func(tx store.Tx) error {
		if tx.Get(receiptKey(0, 0)) == nil {
			tx.Delete(counterKey(0))
		}
		return nil
	}), "cannot be read")
	broken.Store(false)
	audit(t, s, done.now(), 0)
}
