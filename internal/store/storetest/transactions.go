package storetest

import (
	"bytes"
	"fmt"
	"time"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

func testRollback(f *fixture) {
	edited, cleared, dropped, fresh := f.table(1, "", ""), f.table(2, "", ""), f.table(3, "", ""), f.table(4, "", "")
	f.update(func(s *script) {
		fillSix(s, edited)
		fillSix(s, cleared)
		fillSix(s, dropped)
		for _, space := range spaces {
			s.set(space.Key().Text("changed"), "old")
			s.set(space.Key().Text("deleted"), "old")
		}
	})
	f.rollBack(func(s *script) {
		s.put(edited, entry("a", 99, ""), entry("new", 1, ""))
		s.remove(edited, "c")
		s.tx.Edit(cleared).Clear()
		s.tx.DropBoard(dropped.Board)
		fillSix(s, fresh)
		for _, space := range spaces {
			s.set(space.Key().Text("changed"), "new")
			s.set(space.Key().Text("added"), "new")
			s.unset(space.Key().Text("deleted"))
		}
	})
	look := func(s *script) {
		for _, ref := range []store.TableRef{edited, cleared, dropped, fresh} {
			s.survey(ref, "a", "c", "new")
		}
		for _, space := range spaces {
			s.scanSpace(space)
		}
	}
	f.view(look)
	// Nothing that was refused may ride along with the next commit.
	f.update(func(s *script) {
		look(s)
		s.put(edited, entry("b", 21, ""))
	})
	f.viewAcrossReopen(look)
	f.wantRefusal(f.store.View(f.ctx, func(store.Reader) error { return errRefused }))
}

func testReadYourWrites(f *fixture) {
	ref := f.table(1, "", "")
	look := func(s *script) {
		s.survey(ref, "new", player(0), player(1), player(2))
		s.before(ref, number(20))
		s.read(ref, store.Span{Anchor: store.AtBottom, Offset: -2, Limit: 2}, store.BetterRows)
	}
	f.update(func(s *script) {
		s.put(ref, crowd(200, 5)...)
		look(s)
	})
	f.update(func(s *script) {
		look(s)
		for _, r := range []row.Row{
			entry("new", 20, ""), entry(player(0), 99, "to the bottom"), entry(player(1), 0, "to the top"), entry("new", 3, ""),
		} {
			s.put(ref, r)
			look(s)
		}
		s.remove(ref, player(2), "new")
		look(s)
		s.put(ref, entry(player(2), 20, "back"))
		look(s)
	})
	f.view(look)

	// Handles of one table agree, whenever they were taken.
	var early, late int
	f.must(f.store.Update(f.ctx, func(tx store.Tx) error {
		first := tx.Edit(ref)
		tx.Edit(ref).Put(entry("one", 1, ""))
		first.Put(entry("two", 2, ""))
		early, late = first.Len(), tx.Table(ref).Len()
		return nil
	}))
	if early != 202 || late != 202 {
		f.Errorf("two handles count %d and %d rows, want 202", early, late)
	}
}

// testDependentReads follows a chain in which each read names the next. An
// error that comes of a read not yet fetched must not reach the caller.
func testDependentReads(f *fixture) {
	players, groups := f.table(1, "", ""), f.table(2, "", "")
	f.update(func(s *script) {
		s.set(store.Imports.Key().Text("start"), "ann")
		s.put(players, entry("ann", 1, "bob"), entry("bob", 2, "link"))
		s.set(store.Placements.Key().Text("link"), "guild")
		s.put(groups, entry("guild", 42, ""))
	})
	f.reopen()
	var total uint64
	follow := func(r store.Reader) error {
		name := r.Get(store.Imports.Key().Text("start"))
		for range 2 {
			if name == nil {
				return errRefused
			}
			link := r.Table(players).Get(name)
			if link == nil {
				return errRefused
			}
			name = link.Value()
		}
		if name = r.Get(store.Placements.Key().Text(string(name))); name == nil {
			return errRefused
		}
		total = scoreOf(r.Table(groups).Get(name))
		return nil
	}
	f.must(f.store.Update(f.ctx, func(tx store.Tx) error {
		if err := follow(tx); err != nil {
			return err
		}
		// Only the last run may leave its row behind.
		tx.Edit(groups).Put(entry(fmt.Sprint("saw ", total), 1, ""))
		return nil
	}))
	f.model.Edit(groups).Put(entry("saw 42", 1, ""))
	f.wantContents()
	total = 0
	if f.must(f.store.View(f.ctx, follow)); total != 42 {
		f.Errorf("the chain ends at %d, want 42", total)
	}
}

func testUpdateThenView(f *fixture) {
	ref, other, key := f.table(1, "", ""), f.table(2, "", ""), store.Imports.Key().Text("k")
	f.update(func(s *script) { fillSix(s, other) })
	look := func(s *script) {
		s.survey(ref, player(0), player(3))
		s.survey(other, "c")
		s.value(key)
	}
	both := func(write func(*script), writeErr, readErr error) (got []note, err error) {
		err = f.store.UpdateThenView(f.ctx,
			func(tx store.Tx) error {
				runTx(tx, write)
				return writeErr
			},
			func(r store.Reader) error {
				got = runView(r, look)
				return readErr
			})
		if writeErr == nil {
			runTx(f.model, write)
		}
		return got, err
	}
	join := func(i int) func(*script) {
		return func(s *script) {
			s.put(ref, entry(player(i), uint64(10-i/2), ""))
			s.set(key, player(i))
		}
	}
	for _, write := range []func(*script){join(0), join(1), join(2), join(3), func(*script) {}} {
		got, err := both(write, nil, nil)
		f.must(err)
		f.compare("view after update", got, runView(f.model, look))
	}
	_, err := both(join(4), errRefused, nil)
	f.wantRefusal(err)
	f.view(look)
	_, err = both(join(5), nil, errRefused)
	f.wantRefusal(err)
	f.view(look)
}

func testLargeTransactions(f *fixture) {
	const n = limit.BatchRows
	ref, rows := f.table(1, "", ""), crowd(n, 50)
	request := func(i int) store.Key { return store.Requests.Key().Text(player(i)) }
	members := make([]string, n)
	for i := range members {
		members[i] = player(i)
	}
	f.update(func(s *script) {
		for i, r := range rows {
			s.value(request(i))
			s.set(request(i), "seen")
			s.get(ref, members[i])
			s.put(ref, r)
		}
	})
	f.view(func(s *script) {
		s.warm(ref, true, members...)
		for _, member := range members {
			s.find(ref, member, store.EarlierRows)
		}
	})
	f.update(func(s *script) {
		s.warm(ref, false, members...)
		for i, member := range members {
			s.get(ref, member)
			if i%3 == 0 {
				s.remove(ref, member)
				s.unset(request(i))
			} else {
				s.put(ref, entry(member, uint64(n-i), "moved"))
			}
		}
		s.survey(ref, player(1), player(n/2))
	})
	f.viewAcrossReopen(func(s *script) {
		s.survey(ref, player(0), player(1), player(n/2))
		s.scanSpace(store.Requests)
	})
}

func testStamp(f *fixture) {
	key, last := store.Imports.Key().Text("stamp"), int64(0)
	take := func(now int64) {
		f.Helper()
		var first, second int64
		f.must(f.store.Update(f.ctx, func(tx store.Tx) error {
			first, second = tx.Stamp(now), tx.Stamp(now)
			tx.Put(key, number(uint64(second)))
			return nil
		}))
		if first < now || first <= last || second <= first {
			f.Fatalf("at %d, after stamp %d, got stamps %d and %d", now, last, first, second)
		}
		last = second
		snapshot := f.snapshot()
		if snapshot.Stamp() < last {
			f.Errorf("the snapshot's stamp %d is before the committed %d", snapshot.Stamp(), last)
		}
		if stored := f.readSnapshot(snapshot).Get(key); !bytes.Equal(stored, number(uint64(last))) {
			f.Errorf("stored stamp %x, but the last run got %x", stored, last)
		}
	}
	// The clock stands still, jumps far ahead and then falls back.
	now := time.Now().UnixNano()
	take(now)
	take(now)
	take(now + int64(1000*time.Hour))
	take(now)
	f.reopen()
	take(now)
	f.reopen()
	f.reopen()
	take(1)
}
