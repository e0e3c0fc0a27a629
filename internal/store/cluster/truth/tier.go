package truth

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/staging"
)

// stepRows is the most work on a table's layout that a commit does beyond
// what is in proportion to its own changes. The write lock is held meanwhile.
const stepRows = 2000

// tier brings t's ladders and border up to date with the edit, whose rows are
// already written, and returns what the index has to do.
//
// The border is decided here, under the write lock, so Redis only ever follows
// orders: a row that rises into the top or refills it is a put like any other.
func (w *committer) tier(t *record.Table, e *Edit) *record.Change {
	before := *t
	if e.Realign {
		defer w.realign(t)
	}
	if e.Realign && len(e.Rows) == 0 && !e.Reshape && !e.Rederive {
		// It has no hints, so it leaves the layout alone.
		t.Mark, t.Prev, t.Untouched = w.head.Mark, before.Mark, nil
		return &record.Change{Prev: before.Mark, Mark: t.Mark, Rows: t.Rows, Indexed: t.Indexed}
	}
	if e.Rederive || !t.Tiered(e.Ref) {
		w.dropLadder(&t.Order)
	}
	if t.Order.ID == 0 || !e.Ref.Dense {
		w.dropLadder(&t.Scores)
	}
	if !e.Rederive && t.Tiered(e.Ref) {
		// Filling outpaces the writes, or an import would keep it from ever ending.
		fill := 2*len(e.Rows) + stepRows*count(e.Reshape)
		w.climb(t.ID, &t.Order, e.Rows, fill, w.orderRungs)
		if e.Ref.Dense {
			w.climb(t.ID, &t.Scores, e.Rows, fill, w.scoreRungs)
		}
	}

	t.Mark, t.Prev, t.Untouched = w.head.Mark, before.Mark, bestKey(e)
	change := &record.Change{Prev: before.Mark, Mark: t.Mark, Rows: t.Rows}
	described := !e.Rederive && (t.Order.Done || before.Border == nil)
	if t.Order.Done {
		described = w.moveBorder(t, e, change)
	} else {
		t.Border, t.Indexed = nil, t.Rows
	}
	change.Indexed = t.Indexed
	if !described {
		change.Prev = record.Mark{Seq: t.Mark.Seq}
		return change
	}
	for _, c := range e.Rows {
		if c.New != nil && t.InRedis(c.New.Key()) {
			change.Puts = append(change.Puts, c.New...)
		} else if c.Old != nil && before.InRedis(c.Old.Key()) {
			change.Removed = append(change.Removed, string(c.Member))
		}
	}
	return change
}

// bestKey returns the first key that an edit touches, or nil if it cannot tell.
// The member is cut off, since the table's record may outlast them.
func bestKey(e *Edit) (best []byte) {
	if e.Rederive {
		return nil
	}
	for _, c := range e.Rows {
		for _, r := range [...]row.Row{c.Old, c.New} {
			if r == nil {
				continue
			}
			if key := r.Key()[:len(r.Key())-len(r.Member())]; best == nil || bytes.Compare(key, best) < 0 {
				best = key
			}
		}
	}
	return bytes.Clone(best)
}

func (w *committer) dropLadder(l *record.Ladder) {
	if l.ID != 0 {
		w.garbage = append(w.garbage, garbage{kind: deadLadder, owner: l.ID})
	}
	*l = record.Ladder{}
}

// moveBorder sets the border below the best Hot rows, and adds the rows that
// cross it to change. It reports false if those are too many to list.
func (w *committer) moveBorder(t *record.Table, e *Edit, change *record.Change) bool {
	for _, c := range e.Rows {
		t.Indexed += count(c.New != nil && t.InRedis(c.New.Key())) - count(c.Old != nil && t.InRedis(c.Old.Key()))
	}
	want := min(e.Ref.Hot, t.Rows)
	excess := t.Indexed - want
	t.Indexed = want

	switch {
	case max(excess, -excess) > len(e.Rows)+stepRows:
		t.Border = nil
		for r := range row.All(w.Cold(t).AppendRows(nil, want, min(want+1, t.Rows))) {
			t.Border = r.Key()
		}
		return false
	case excess > 0:
		end := t.Border
		if end == nil {
			end = pastAllKeys
		}
		w.query(w.visitRows(func(r row.Row) {
			change.Removed, t.Border = append(change.Removed, string(r.Member())), bytes.Clone(r.Key())
		}), orderedRows+`AND k<? ORDER BY k DESC LIMIT ?`, t.Order.ID, end, excess)
	case excess < 0:
		start := t.Border
		t.Border = nil
		w.query(w.visitRows(func(r row.Row) {
			if excess++; excess <= 0 {
				change.Puts = append(change.Puts, r...)
			} else {
				t.Border = bytes.Clone(r.Key())
			}
		}), orderedRows+`AND k>=? ORDER BY k LIMIT ?`, t.Order.ID, start, 1-excess)
	default:
		return true
	}
	return w.Flush() == nil
}

// climb applies to a ladder the changes of the members that it covers, and
// extends an unfinished one by up to fill members.
func (w *committer) climb(table uint64, l *record.Ladder, changes []staging.RowChange, fill int, derive func(uint64, []staging.RowChange) []rung) {
	if l.ID == 0 {
		l.ID = w.newID()
		w.createRanges(l.ID)
	}
	if !l.Done {
		changes = slices.DeleteFunc(slices.Clone(changes), func(c staging.RowChange) bool {
			return bytes.Compare(storedMember(c.Member), l.Through) > 0
		})
		w.query(w.visitRows(func(r row.Row) {
			r = bytes.Clone(r)
			changes, l.Through = append(changes, staging.RowChange{New: r}), storedMember(r.Member())
			fill--
		}), `SELECT v FROM laurel_rows WHERE owner=? AND k>? ORDER BY k LIMIT ?`, table, l.Through, fill)
		if w.Flush() == nil && fill > 0 {
			l.Done, l.Through = true, nil
		}
	}
	w.writeRungs(l.ID, derive(l.ID, changes))
}

func (w *committer) orderRungs(ladder uint64, changes []staging.RowChange) []rung {
	rungs := make([]rung, 0, 2*len(changes))
	for _, c := range changes {
		moved := c.Old == nil || c.New == nil || !bytes.Equal(c.Old.Key(), c.New.Key())
		if c.Old != nil && moved {
			rungs = append(rungs, rung{entry{address{ladder, c.Old.Key()}, nil}, -1})
		}
		if c.New != nil {
			rest := slices.Concat(c.New[:row.HeaderLen], c.New.Value())
			rungs = append(rungs, rung{entry{address{ladder, c.New.Key()}, rest}, count(moved)})
		}
	}
	return rungs
}

// scoreRungs keeps with each score the number of rows that have it.
func (w *committer) scoreRungs(ladder uint64, changes []staging.RowChange) []rung {
	growth := make(map[string]int64, 2*len(changes))
	for _, c := range changes {
		if c.Old != nil {
			growth[string(c.Old.Score())]--
		}
		if c.New != nil {
			growth[string(c.New.Score())]++
		}
	}
	var scores []address
	for score, n := range growth {
		if n != 0 {
			scores = append(scores, address{ladder, []byte(score)})
		}
	}
	holders := make(map[string]int64, len(scores))
	w.matching(func(f fields) { holders[string(f[0])], _ = binary.Varint(f[1]) }, `SELECT k, v FROM laurel_rungs`, scores)
	w.fail(w.Flush())

	rungs := make([]rung, len(scores))
	for i, score := range scores {
		before := holders[string(score.key)]
		after := before + growth[string(score.key)]
		rungs[i] = rung{entry{address: score}, count(after > 0) - count(before > 0)}
		if after > 0 {
			rungs[i].value = binary.AppendVarint(nil, after)
		}
	}
	return rungs
}
