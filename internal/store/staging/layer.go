package staging

import (
	"bytes"
	"slices"
	"sort"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// layer is a store.Sorted made of a base table and the changes to it: the
// base's rows, less every change's Old, plus every change's New.
//
// Most transactions only look members up, so the changes are put in order only
// when a read needs that. They are kept in order while such reads keep coming.
type layer struct {
	base     store.Sorted
	changes  []RowChange
	byMember memberIndex
	growth   int

	// removed and added hold the Old and New rows by key, while upkeep > 0.
	removed, added []row.Row
	upkeep         int
}

// upkeepWrites is how many writes after an ordered read keep the order up to
// date. Each moves O(changes) memory, so a long run of them is cheaper sorted anew.
const upkeepWrites = 32

func (l *layer) reset() {
	*l = layer{changes: truncated(l.changes), byMember: l.byMember.emptied(len(l.changes))}
}

// track returns the index of member's change, adding one that changes nothing if need be.
func (l *layer) track(member []byte) int {
	l.byMember.reserve(l.changes)
	slot := l.byMember.slot(l.changes, member)
	if *slot != 0 {
		return int(*slot) - 1
	}
	old := l.base.Get(member)
	*slot = uint32(len(l.changes)) + 1
	l.changes = append(l.changes, RowChange{Member: member, Old: old, New: old})
	if l.upkeep > 0 {
		l.removed, l.added = with(l.removed, old), with(l.added, old)
	}
	return len(l.changes) - 1
}

func (l *layer) set(i int, r row.Row) {
	before := l.changes[i].New
	l.changes[i].New = r
	if before != nil {
		l.growth--
	}
	if r != nil {
		l.growth++
	}
	if l.upkeep > 0 {
		l.upkeep--
		l.added = with(without(l.added, before), r)
	}
}

func (l *layer) order() {
	if l.upkeep == 0 {
		l.removed, l.added = l.removed[:0], l.added[:0]
		for _, c := range l.changes {
			if c.Old != nil {
				l.removed = append(l.removed, c.Old)
			}
			if c.New != nil {
				l.added = append(l.added, c.New)
			}
		}
		byKey := func(a, b row.Row) int { return bytes.Compare(a.Key(), b.Key()) }
		slices.SortFunc(l.removed, byKey)
		slices.SortFunc(l.added, byKey)
	}
	l.upkeep = upkeepWrites
}

func (l *layer) Len() int { return l.base.Len() + l.growth }

func (l *layer) Warm(members [][]byte, ranks bool) { l.base.Warm(members, ranks) }

func (l *layer) Get(member []byte) row.Row {
	if c := l.change(member); c != nil {
		return c.New
	}
	return l.base.Get(member)
}

func (l *layer) change(member []byte) *RowChange {
	if len(l.changes) > 0 {
		if n := *l.byMember.slot(l.changes, member); n != 0 {
			return &l.changes[n-1]
		}
	}
	return nil
}

func (l *layer) Position(member []byte) (row.Row, int) {
	r := l.Get(member)
	if r == nil {
		return nil, 0
	}
	return r, l.Before(r.Key())
}

func (l *layer) Before(key []byte) int {
	l.order()
	return l.base.Before(key) + l.shift(key)
}

// shift is how far the changes move a row with this key.
func (l *layer) shift(key []byte) int { return countBefore(l.added, key) - countBefore(l.removed, key) }

func (l *layer) ScoresBefore([]byte) int {
	panic("staging: a transaction cannot count distinct scores")
}

func (l *layer) AppendRows(dst []byte, from, to int) []byte {
	if len(l.changes) == 0 {
		return l.base.AppendRows(dst, from, to)
	}
	l.order()
	next, added := l.resume(from)
	var kept []byte // rows of the base that precede position next and are still to be merged
	for left := to - from; left > 0; {
		if end := min(next+left, l.base.Len()); len(kept) == 0 && next < end {
			kept, next = l.base.AppendRows(nil, next, end), end
		}
		switch {
		case len(added) > 0 && (len(kept) == 0 || bytes.Compare(added[0].Key(), row.First(kept).Key()) < 0):
			dst, added = append(dst, added[0]...), added[1:]
			left--
		case len(kept) == 0:
			return dst
		default:
			r := row.First(kept)
			if l.change(r.Member()) == nil {
				dst = append(dst, r...)
				left--
			}
			kept = kept[len(r):]
		}
	}
	return dst
}

// resume finds where a merge must start in the base and in the added rows to
// yield the row at a position first.
func (l *layer) resume(position int) (next int, added []row.Row) {
	var probe row.Row
	// through is the number of rows, after the changes, with keys up to that of the base's row i.
	through := func(i int) int {
		probe = l.base.AppendRows(probe[:0], i, i+1)
		if len(probe) == 0 {
			return position + 1
		}
		return i + 1 + l.shift(store.Key(probe.Key()).Next())
	}
	low := min(max(0, position-len(l.added)), l.base.Len())
	high := min(position+len(l.removed), l.base.Len())
	next = low + sort.Search(high-low, func(i int) bool { return through(low+i) > position })

	keptBefore := next - len(l.removed)
	if next < l.base.Len() {
		if probe = l.base.AppendRows(probe[:0], next, next+1); len(probe) > 0 {
			keptBefore = next - countBefore(l.removed, probe.Key())
		}
	}
	return next, l.added[min(max(0, position-keptBefore), len(l.added)):]
}

func countBefore(rows []row.Row, key []byte) int {
	return sort.Search(len(rows), func(i int) bool { return bytes.Compare(rows[i].Key(), key) >= 0 })
}

func with(rows []row.Row, r row.Row) []row.Row {
	if r == nil {
		return rows
	}
	return slices.Insert(rows, countBefore(rows, r.Key()), r)
}

func without(rows []row.Row, r row.Row) []row.Row {
	if r == nil {
		return rows
	}
	i := countBefore(rows, r.Key())
	return slices.Delete(rows, i, i+1)
}
