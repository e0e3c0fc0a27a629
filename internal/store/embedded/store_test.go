package embedded

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/storetest"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	for name, opts := range map[string]Options{"Default": {}, "ConstantCheckpoints": {minJournalBytes: 1}} {
		t.Run(name, func(t *testing.T) {
			storetest.Run(t, storetest.Harness{New: func(t *testing.T) storetest.Opener {
				dir := t.TempDir()
				return func() (store.Store, error) { return Open(dir, opts) }
			}})
		})
	}
}

var quiet = slog.New(slog.DiscardHandler)

func must(tb testing.TB, err error) {
	if err != nil {
		tb.Helper()
		tb.Fatal(err)
	}
}

func open(tb testing.TB, dir string, opts Options) *Store {
	tb.Helper()
	opts.Logger = quiet
	s, err := Open(dir, opts)
	must(tb, err)
	tb.Cleanup(func() { s.Close() })
	return s
}

func update(t *testing.T, s *Store, write func(store.Tx)) {
	t.Helper()
	must(t, s.Update(t.Context(), func(tx store.Tx) error {
		write(tx)
		return nil
	}))
}

// holds evaluates a condition on the store's insides.
func holds(s *Store, condition func() bool) func() bool {
	return func() bool {
		s.lockBoth()
		defer s.unlockBoth()
		return condition()
	}
}

func TestDirectoryIsPrivateAndKeepsOtherFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "data")
	must(t, open(t, dir, Options{}).Close())
	must(t, os.WriteFile(filepath.Join(dir, "admin.key"), []byte("secret"), privateFile))
	s := open(t, dir, Options{})
	fill(t, s, 10, 10)
	must(t, s.Close())

	if key, err := os.ReadFile(filepath.Join(dir, "admin.key")); string(key) != "secret" {
		t.Errorf("the key file holds %q: %v", key, err)
	}
	must(t, filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
		if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestViewDoesNotAllocate(t *testing.T) {
	s := open(t, t.TempDir(), Options{})
	fill(t, s, 100, 100)
	key, member := store.Boards.Key().Text("arena"), new(player).member(7)
	update(t, s, func(tx store.Tx) { tx.Put(key, []byte("definition")) })
	read := func(r store.Reader) error {
		if found, _ := r.Table(arena).Find(member, store.EarlierRows); found == nil || r.Get(key) == nil {
			return errors.New("a read found nothing")
		}
		return nil
	}
	if allocs := testing.AllocsPerRun(1000, func() { must(t, s.View(t.Context(), read)) }); allocs > 0 {
		t.Errorf("a view allocates %v times", allocs)
	}
}

func TestDiskUseFollowsLiveData(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, Options{minJournalBytes: 1 << 20})
	for range 20 {
		fill(t, s, 20_000, 20_000)
	}
	eventually(t, "a checkpoint", holds(s, func() bool { return s.journal.bytes <= 1<<20 }))
	update(t, s, func(tx store.Tx) { tx.DropBoard(arena.Board) })
	must(t, s.Close())

	var used int64
	must(t, filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() && filepath.Ext(path) != ".log" { // Pebble reuses a few logs of fixed size
			used += info.Size()
		}
		return err
	}))
	if used > 100<<10 {
		t.Errorf("an empty store takes %d bytes", used)
	}
}

func TestEmptiedAndDroppedTablesLeaveMemory(t *testing.T) {
	s := open(t, t.TempDir(), Options{})
	fill(t, s, 3*tidyStep, 1)
	other := store.TableRef{TableID: store.TableID{Board: 2}}
	update(t, s, func(tx store.Tx) { tx.Edit(other).Put(new(player).scored([]byte("ann"), 0)) })
	update(t, s, func(tx store.Tx) {
		tx.Edit(other).Delete([]byte("ann"))
		tx.DropBoard(arena.Board)
	})
	eventually(t, "the sweep", holds(s, func() bool {
		return len(s.tables.boards) == 0 && len(s.tables.vacant) == len(s.tables.slots) && s.tables.rows == 0
	}))
}

func TestWastefulTableIsCompactedUnderWrites(t *testing.T) {
	var done progress
	var p player
	s := open(t, "data", Options{FS: vfs.NewMem()})
	must(t, work(s, 1, workerMembers, done.note))
	for range 5 {
		fill(t, s, 20_000, 20_000)
		before := s.tables.find(arena.TableID).tree
		finished := make(chan error)
		go func() { finished <- work(s, 30, 20, done.note) }()
		update(t, s, func(tx store.Tx) {
			for n := range 20_000 {
				tx.Edit(arena).Delete(p.member(n))
			}
		})
		must(t, <-finished)
		eventually(t, "compaction", holds(s, func() bool { return s.tables.find(arena.TableID).tree != before }))
		audit(t, s, done.now(), 0)
	}
}

func TestRenewedFilterMissesNoKey(t *testing.T) {
	var done progress
	s := open(t, "data", Options{FS: vfs.NewMem()})
	must(t, work(s, 40, 3*minFilterKeys/40/workers, done.note))
	eventually(t, "a larger filter", holds(s, func() bool { return s.filter.room >= 0 && s.nextFilter == nil }))

	stored, doubted := 0, 0
	for worker, taken := range done.now() {
		for step := range taken {
			if stored++; s.filter.lacks(receiptKey(worker, step)) {
				t.Fatalf("step %d of worker %d is not in the filter", step, worker)
			}
			if !s.filter.lacks(receiptKey(worker, taken+step)) {
				doubted++
			}
		}
	}
	if doubted > stored/20 {
		t.Errorf("the filter cannot rule out %d of %d absent keys", doubted, stored)
	}
}

func TestDenseIndexIsReadyAfterARestart(t *testing.T) {
	disk := vfs.NewMem()
	s := open(t, "data", Options{FS: disk})
	must(t, work(s, 1, workerMembers, func(int, uint64) {}))
	must(t, s.Close())
	s = open(t, "data", Options{FS: disk})
	for _, ref := range stepBoards {
		if indexed := s.tables.find(ref.TableID).tree.ScoresIndexed(); indexed != ref.Dense {
			t.Errorf("board %d: scores indexed is %v", ref.Board, indexed)
		}
	}
}

func TestCloseEndsOpenSnapshots(t *testing.T) {
	s := open(t, t.TempDir(), Options{})
	snapshot, err := s.Snapshot(t.Context())
	must(t, err)
	must(t, s.Close())
	wantUnavailable(t, snapshot.Rows(t.Context(), nil), "closed")
	wantUnavailable(t, snapshot.Pairs(t.Context(), nil), "closed")
	wantUnavailable(t, s.View(t.Context(), nil), "closed")
	must(t, snapshot.Close())
}
