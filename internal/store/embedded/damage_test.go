package embedded

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// files is the content of a data directory by path.
type files map[string][]byte

func readFiles(t *testing.T, disk vfs.FS) files {
	t.Helper()
	dir, all := directory{fs: disk, root: "data"}, files{}
	for _, folder := range []string{"", pebbleDir} {
		names, _ := disk.List(dir.path(folder))
		for _, name := range names {
			if name != pebbleDir && name != lockFile {
				content, err := dir.read(disk.PathJoin(folder, name))
				must(t, err)
				all[disk.PathJoin(folder, name)] = content
			}
		}
	}
	return all
}

func (f files) disk(t *testing.T) vfs.FS {
	t.Helper()
	disk := vfs.NewMem()
	must(t, disk.MkdirAll("data/"+pebbleDir, privateDir))
	for name, content := range f {
		file, err := disk.Create("data/"+name, vfs.WriteCategoryUnspecified)
		must(t, err)
		_, err = file.Write(bytes.Clone(content))
		must(t, err)
	}
	return disk
}

// crashedFiles is what a killed process leaves: a checkpoint, and journal and keyed state both in sstables and in the log.
func crashedFiles(t *testing.T) (files, steps) {
	var done progress
	disk := vfs.NewCrashableMem()
	s := open(t, "data", Options{FS: disk})
	must(t, work(s, 4, 20, done.note))
	must(t, s.checkpoint(t.Context()))
	must(t, work(s, 4, 20, done.note))
	must(t, s.db.Flush())
	must(t, work(s, 4, 20, done.note))
	must(t, s.head.file.Sync())
	return readFiles(t, disk.CrashClone(vfs.CrashCloneCfg{})), done.now()
}

func damages(content []byte) map[string][]byte {
	all := map[string][]byte{"deleted": nil}
	used := len(bytes.TrimRight(content, "\x00")) // a log ends in padding
	for i, place := range []string{"start", "first quarter", "middle", "last quarter", "end"} {
		if at := (used - 1) * i / 4; used > 0 {
			flipped, holed := bytes.Clone(content), bytes.Clone(content)
			flipped[at] ^= 0x10
			clear(holed[at:min(at+512, len(holed))])
			all["flipped at its "+place], all["zeroed at its "+place], all["cut at its "+place] = flipped, holed, content[:at]
		}
	}
	return all
}

func TestDamageToAnyFileStopsTheStartOrIsHarmless(t *testing.T) {
	t.Parallel()
	sound, acknowledged := crashedFiles(t)
	refusals := map[string]int{}
	for name, content := range sound {
		for how, changed := range damages(content) {
			broken := maps.Clone(sound)
			if broken[name] = changed; changed == nil {
				delete(broken, name)
			}
			t.Run(name+" "+how, func(t *testing.T) {
				disk := broken.disk(t)
				s, err := Open("data", Options{FS: disk, Logger: quiet})
				if err == nil {
					defer s.Close()
					audit(t, s, acknowledged, 0)
					return
				}
				refusals[strings.Trim(filepath.Base(name), "-0123456789")]++
				if text := err.Error(); !strings.Contains(text, "restore a backup") && !strings.Contains(text, "this build reads") {
					t.Errorf("the error names no remedy: %v", err)
				}
				if !maps.EqualFunc(readFiles(t, disk), broken, bytes.Equal) {
					t.Error("the refused start changed the directory")
				}
			})
		}
	}
	for _, kind := range []string{formatFile, "checkpoint", ".log", ".sst", "MANIFEST"} {
		if refusals[kind] == 0 {
			t.Errorf("no damage to a %s file was refused", kind)
		}
	}
}

func TestGapInTheJournalStopsTheStart(t *testing.T) {
	disk := vfs.NewCrashableMem()
	s := open(t, "data", Options{FS: disk})
	must(t, work(s, 3, 1, func(int, uint64) {}))
	must(t, s.db.Delete(appendJournalKey(nil, 2), pebble.Sync))
	_, err := Open("data", Options{FS: disk.CrashClone(vfs.CrashCloneCfg{})})
	if err == nil || !strings.Contains(err.Error(), "commit 2") {
		t.Errorf("got %v", err)
	}
}

func TestLostLogBehindACheckpointStopsTheStart(t *testing.T) {
	disk := vfs.NewCrashableMem()
	s := open(t, "data", Options{FS: disk})
	must(t, work(s, 3, 1, func(int, uint64) {}))
	unflushed := readFiles(t, disk.CrashClone(vfs.CrashCloneCfg{}))
	must(t, s.db.Flush())
	must(t, s.checkpoint(t.Context()))

	// The manifest has lost the flush, whose log is gone.
	broken := readFiles(t, disk.CrashClone(vfs.CrashCloneCfg{}))
	maps.DeleteFunc(broken, func(name string, _ []byte) bool { return strings.Contains(name, "MANIFEST") }) // the flush may have started another
	for name, content := range unflushed {
		if strings.Contains(name, "MANIFEST") {
			broken[name] = content
		} else if strings.HasSuffix(name, ".log") {
			delete(broken, name)
		}
	}
	if _, err := Open("data", Options{FS: broken.disk(t)}); err == nil || !strings.Contains(err.Error(), "holds 0 of its") {
		t.Errorf("got %v", err)
	}
}

func TestCheckFindsAndReplacesADamagedCheckpoint(t *testing.T) {
	var done progress
	dir := t.TempDir()
	s := open(t, dir, Options{})
	must(t, work(s, 3, 3, done.note))
	must(t, s.checkpoint(t.Context()))
	must(t, os.Truncate(filepath.Join(dir, checkpointName(s.lastCommit())), 100))

	for _, want := range []struct {
		repair           bool
		faults, repaired int
	}{{false, 1, 0}, {true, 0, 1}, {false, 0, 0}} {
		report, err := s.Check(t.Context(), want.repair)
		if err != nil || len(report.Faults) != want.faults || len(report.Repaired) != want.repaired {
			t.Fatalf("got %+v and %v, want %+v", report, err, want)
		}
	}
	must(t, s.Close())
	audit(t, open(t, dir, Options{}), done.now(), 0)
}
