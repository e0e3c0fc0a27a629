package storetest

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

func (f *fixture) snapshot(tables ...store.TableID) store.Snapshot {
	f.Helper()
	snapshot, err := f.store.Snapshot(f.ctx, tables...)
	f.must(err)
	return snapshot
}

// readSnapshot returns what a snapshot holds, checks its order and closes it.
func (f *fixture) readSnapshot(snapshot store.Snapshot) *model {
	f.Helper()
	defer func() { f.must(snapshot.Close()) }()
	held := newModel()
	var current *modelTable
	f.must(snapshot.Rows(f.ctx, func(id store.TableID, rows []byte) error {
		if table := held.table(id); table != current {
			if table.Len() > 0 {
				return fmt.Errorf("the runs of table %v are not consecutive", id)
			}
			current = table
		}
		for r := range row.All(rows) {
			if current.Get(r.Member()) != nil || current.Before(r.Key()) != current.Len() {
				return fmt.Errorf("row %q of table %v is repeated or out of order", r, id)
			}
			current.Put(r)
		}
		return nil
	}))
	var previous store.Key
	f.must(snapshot.Pairs(f.ctx, func(pair store.Pair) error {
		if bytes.Compare(pair.Key, previous) <= 0 {
			return fmt.Errorf("key %q comes after %q", pair.Key, previous)
		}
		previous = append(previous[:0], pair.Key...)
		held.Put(pair.Key, pair.Value)
		return nil
	}))
	return held
}

// wantContents compares all that the store holds with the model.
func (f *fixture) wantContents() {
	f.Helper()
	f.wantSnapshot(f.snapshot(), f.model)
}

func (f *fixture) wantSnapshot(snapshot store.Snapshot, want *model) {
	f.Helper()
	got := f.readSnapshot(snapshot)
	for _, id := range slices.AppendSeq(slices.Collect(maps.Keys(got.tables)), maps.Keys(want.tables)) {
		if g, w := slices.Concat(got.table(id).rows...), slices.Concat(want.table(id).rows...); !bytes.Equal(g, w) {
			f.Fatalf("snapshot of table %v: %s", id, difference(string(g), string(w)))
		}
	}
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(got.pairs)), maps.Keys(want.pairs)) {
		if g, w := got.pairs[key], want.pairs[key]; !bytes.Equal(g, w) && !want.isDiscarded(key) {
			f.Fatalf("snapshot of key %q: %s", key, difference(show(g), show(w)))
		}
	}
}

func testSnapshot(f *fixture) {
	large, cleared, dropped, later := f.table(1, "", ""), f.table(1, "", "b"), f.table(2, "p", ""), f.table(3, "", "")
	f.update(func(s *script) {
		s.put(large, crowd(3000, 10)...)
		fillSix(s, cleared)
		fillSix(s, dropped)
		for _, space := range spaces {
			s.set(space.Key().Text("changed"), "old")
			s.set(space.Key().Text("deleted"), "old")
		}
	})
	for _, repair := range []bool{false, true} {
		if report := f.check(repair); report.Tables != 3 || report.Rows != 3012 {
			f.Errorf("Check saw %d tables and %d rows, want 3 and 3012", report.Tables, report.Rows)
		}
	}

	failing := f.snapshot()
	f.wantRefusal(failing.Pairs(f.ctx, func(store.Pair) error { return errRefused }))
	f.wantRefusal(failing.Rows(f.ctx, func(store.TableID, []byte) error { return errRefused }))
	f.must(failing.Close())
	f.must(f.snapshot().Close())

	whole, part := f.snapshot(), f.snapshot(dropped.TableID, later.TableID, large.TableID)
	wantWhole, wantPart := f.model.clone(), f.model.clone()
	delete(wantPart.tables, cleared.TableID)
	clear(wantPart.pairs)
	partitions, wantPartitions := f.snapshot(store.TableID{Board: 1, Partition: store.AllPartitions}), f.model.clone()
	delete(wantPartitions.tables, dropped.TableID)
	clear(wantPartitions.pairs)
	f.update(func(s *script) {
		for i := 0; i < 3000; i += 6 {
			s.put(large, entry(player(i), 1, "moved"))
			s.remove(large, player(i+1))
		}
		s.tx.Edit(cleared).Clear()
		s.tx.DropBoard(dropped.Board)
		fillSix(s, later)
		fillSix(s, f.table(1, "", "new"))
		for _, space := range spaces {
			s.set(space.Key().Text("changed"), "new")
			s.set(space.Key().Text("added"), "new")
			s.unset(space.Key().Text("deleted"))
		}
		s.discard(store.Placements.Key(), store.Placements.Key().PrefixEnd())
	})
	f.wantContents()
	f.wantSnapshot(whole, wantWhole)
	f.wantSnapshot(part, wantPart)
	f.wantSnapshot(partitions, wantPartitions)
	f.view(func(s *script) { s.survey(large, player(0), player(1), player(2)) })
}
