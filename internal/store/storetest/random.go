package storetest

import (
	"bytes"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// step is part of a script. Its choices are made beforehand, so it can run again.
type step func(*script)

func all(steps []step) step {
	return func(s *script) {
		for _, run := range steps {
			run(s)
		}
	}
}

// shape says which rows a random table gets.
type shape struct {
	ref     store.TableRef
	members int
	// scores is how many there are to choose from, or 0 for scores that keep improving.
	scores uint64
	timed  bool
}

// workload draws random steps from a fixed seed.
type workload struct {
	*rand.Rand
	f      *fixture
	shapes []shape
	clock  uint64
}

func newWorkload(f *fixture, seed uint64, shapes ...shape) *workload {
	return &workload{Rand: rand.New(rand.NewPCG(seed, 0)), f: f, shapes: shapes}
}

func pick[T any](w *workload, from ...T) T { return from[w.IntN(len(from))] }

func (w *workload) member(t shape) string {
	i := w.IntN(t.members)
	if i%2 == 0 {
		return strconv.Itoa(i)
	}
	return player(i)
}

func (w *workload) score(t shape) []byte {
	if t.scores == 0 {
		return number(1<<40 - w.clock + w.Uint64N(50))
	}
	return number(w.Uint64N(t.scores) * 3)
}

func (w *workload) row(t shape) row.Row {
	w.clock++
	var tie []byte
	if t.timed {
		tie = number(w.clock / 3)
	}
	return row.Append(nil, w.score(t), tie, []byte(w.member(t)), bytes.Repeat([]byte{'v'}, pick(w, 0, 0, 0, 1, 8, 8, 200)))
}

// present returns a row that the table holds, if it holds any. It favours the
// best rows, where a hot tier ends.
func (w *workload) present(t shape) row.Row {
	rows := w.f.model.table(t.ref.TableID).rows
	if len(rows) == 0 {
		return w.row(t)
	}
	return rows[w.IntN(min(len(rows), pick(w, len(rows), len(rows), 2*t.ref.Hot+10)))]
}

// key returns bytes at, near or between the keys of a table.
func (w *workload) key(t shape) []byte {
	key := bytes.Clone(w.present(t).Key())
	return pick(w, key, append(key[:len(key):len(key)], 0), key[:w.IntN(len(key))+1], key[:8], w.score(t))
}

func (w *workload) stateKey() store.Key {
	return pick(w, spaces...).Key().Uint(w.Uint64N(40))
}

func (w *workload) span(t shape) store.Span {
	size := w.f.model.table(t.ref.TableID).Len() + 2
	span := store.Span{
		Anchor: pick(w, store.AtTop, store.AtBottom, store.AtKey, store.AtMember),
		Offset: pick(w, 0, 0, w.IntN(21)-10, w.IntN(21)-10, w.IntN(2*size)-size, t.ref.Hot-2),
		Limit:  pick(w, 0, 1, 7, 7, w.IntN(30), w.IntN(300)),
		Inward: w.IntN(2) == 0,
	}
	switch span.Anchor {
	case store.AtKey:
		span.At = w.key(t)
	case store.AtMember:
		span.At = pick(w, w.present(t).Member(), []byte(w.member(t)))
	}
	if w.IntN(3) == 0 {
		span.Low = w.key(t)
	}
	if w.IntN(3) == 0 {
		span.High = w.key(t)
	}
	return span
}

func (w *workload) read(countings []store.Counting) step {
	t, by := pick(w, w.shapes...), pick(w, countings...)
	member := pick(w, w.member(t), string(w.present(t).Member()))
	switch n := w.IntN(16); {
	case n < 6:
		span := w.span(t)
		return func(s *script) { s.read(t.ref, span, by) }
	case n < 9:
		return func(s *script) { s.find(t.ref, member, by) }
	case n < 12 && by == store.BetterScores:
		score := pick(w, w.score(t), w.present(t).Score())
		return func(s *script) { s.scoresBefore(t.ref, score) }
	case n < 12:
		key := w.key(t)
		return func(s *script) { s.before(t.ref, key) }
	case n < 14:
		return func(s *script) {
			s.warm(t.ref, n == 12, member)
			s.get(t.ref, member)
			s.length(t.ref)
		}
	case n < 15:
		key := w.stateKey()
		return func(s *script) { s.value(key) }
	default:
		from, limit := w.stateKey(), 1+w.IntN(12)
		to := from.Space().Key().Uint(numberOf(from[1:]) + w.Uint64N(30))
		return func(s *script) { s.scan(from, to, limit) }
	}
}

// write returns a step that removes something removals times in a hundred.
func (w *workload) write(removals int) step {
	t, removing := pick(w, w.shapes...), w.IntN(100) < removals
	switch keyed := w.IntN(10) == 0; {
	case keyed && removing:
		key := w.stateKey()
		return func(s *script) { s.unset(key) }
	case keyed:
		key, value := w.stateKey(), strings.Repeat(w.member(t), 1+w.IntN(3))
		return func(s *script) { s.set(key, value) }
	case removing:
		member := string(w.present(t).Member())
		return func(s *script) { s.remove(t.ref, member) }
	default:
		r := w.row(t)
		return func(s *script) { s.put(t.ref, r) }
	}
}

// round runs one transaction, with reads among its writes, and then one view.
func (w *workload) round(writes, removals, reads int, extra ...step) {
	w.f.Helper()
	var steps []step
	for range writes {
		steps = append(steps, w.write(removals))
	}
	for range reads / 4 {
		steps = append(steps, w.read(txCountings))
	}
	steps = append(steps, extra...)
	w.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	if w.IntN(8) == 0 {
		w.f.rollBack(all(steps))
	} else {
		w.f.update(all(steps))
	}

	steps = nil
	for range reads {
		steps = append(steps, w.read(viewCountings))
	}
	w.f.view(all(steps))
}

func dense(ref store.TableRef) store.TableRef {
	ref.Dense = true
	return ref
}

// testRandomSmallTables makes many small commits to tables that fill, empty and are cleared.
func testRandomSmallTables(f *fixture) {
	w := newWorkload(f, 1,
		shape{ref: f.table(1, "", ""), members: 3, scores: 2},
		shape{ref: dense(f.table(1, "", "a")), members: 25, scores: 6},
		shape{ref: f.table(1, "p", "a"), members: 60, scores: 1000, timed: true},
		shape{ref: dense(f.table(2, "", "")), members: 120, timed: true},
	)
	for i := range 120 {
		var extra []step
		if w.IntN(8) == 0 {
			ref := pick(w, w.shapes...).ref
			extra = append(extra, func(s *script) { s.tx.Edit(ref).Clear() })
		}
		w.round(pick(w, 1, 2, 5, 30, 150), pick(w, 10, 30, 80), 24, extra...)
		if i%40 == 39 {
			f.reopen()
			f.wantContents()
		}
	}
}

// testRandomLargeTables grows tables until their nodes and ranges split, churns
// them, shrinks them until those merge, and grows them again.
func testRandomLargeTables(f *fixture) {
	w := newWorkload(f, 2,
		shape{ref: dense(f.table(1, "", "")), members: 12_000, scores: 1 << 30, timed: true},
		shape{ref: dense(f.table(2, "", "")), members: 12_000, scores: 3},
		shape{ref: f.table(3, "", ""), members: 12_000, timed: true},
	)
	for _, phase := range []struct{ rounds, writes, removals int }{
		{8, 4000, 2}, {12, 100, 40}, {9, 5000, 98}, {4, 1000, 10},
	} {
		for range phase.rounds {
			w.round(phase.writes, phase.removals, 80)
		}
		f.check(false)
		f.reopen()
		f.wantContents()
	}
}
