// Package ranktree keeps a ranked table in memory: rows in key order, found by
// member, key or position in O(log n), however many of them share a score.
//
// A table of a few dozen rows is a plain list. Beyond that each row is stored
// once, in an arena; a counted B+ tree orders the rows' addresses, and a hash
// index leads from a member to its address.
package ranktree

import (
	"sync/atomic"

	"github.com/laurel/laurel/internal/row"
)

// Table is a ranked table. It takes one writer or many readers at a time, and
// the caller locks. Only Put, Delete and the methods of Writer are writes. A row that it returns is
// valid until the next write, and is not to be changed.
type Table struct {
	small list
	large *indexed // nil while the rows fit the list
	dense atomic.Bool
}

// New returns an empty table.
func New() *Table { return &Table{} }

// Len returns the number of rows.
func (t *Table) Len() int {
	if t.large == nil {
		return t.small.size
	}
	return t.large.tree.size
}

// Get returns member's row, or nil.
func (t *Table) Get(member []byte) row.Row {
	if t.large == nil {
		r, _, _ := t.small.find(member)
		return r
	}
	if r := t.large.find(member); r != 0 {
		return t.large.tree.rows.row(r)
	}
	return nil
}

// Position returns member's row, or nil, and the number of rows before it.
func (t *Table) Position(member []byte) (row.Row, int) {
	if t.large == nil {
		r, position, _ := t.small.find(member)
		return r, position
	}
	if r := t.large.find(member); r != 0 {
		return t.large.tree.rows.row(r), t.large.tree.position(r)
	}
	return nil, 0
}

// Before returns the number of rows whose keys sort before key, which may be any bytes.
func (t *Table) Before(key []byte) int {
	if t.large == nil {
		position, _ := t.small.before(key)
		return position
	}
	return t.large.tree.before(key)
}

// ScoresBefore returns the number of distinct scores that sort before score.
// It calls IndexScores if nobody has.
func (t *Table) ScoresBefore(score []byte) int {
	if !t.ScoresIndexed() {
		t.IndexScores()
	}
	if t.large == nil {
		return t.small.scoresBefore(score)
	}
	return t.large.distinctScores().before(score)
}

// IndexScores starts to keep count of the distinct scores, which makes writes
// slower. The first call takes O(n). It counts as a read of t.
func (t *Table) IndexScores() {
	if t.large != nil {
		t.large.distinctScores()
	}
	t.dense.Store(true)
}

// ScoresIndexed reports whether IndexScores has done its work.
func (t *Table) ScoresIndexed() bool { return t.dense.Load() }

// AppendRows adds the rows at positions from <= p < to, which exist, to dst.
func (t *Table) AppendRows(dst []byte, from, to int) []byte {
	if t.large == nil {
		return append(dst, between(t.small.rows, from, to)...)
	}
	return t.large.appendRows(dst, from, to)
}

// Put stores a copy of r in place of its member's row, if there is one. The
// table must have Room for it.
func (t *Table) Put(r row.Row) {
	if t.large == nil {
		if t.small.put(r) {
			return
		}
		t.outgrowList()
	}
	t.large.put(r)
}

func (t *Table) outgrowList() {
	b := NewBuilder(t.small.size + 1)
	b.startIndexed(t.small.rows)
	t.small, t.large = list{}, b.Table().large
	if t.ScoresIndexed() {
		t.IndexScores()
	}
}

// Delete removes member's row, if there is one.
func (t *Table) Delete(member []byte) {
	if t.large == nil {
		t.small.delete(member)
	} else {
		t.large.delete(member)
	}
}

// Room reports whether rows of so many bytes in all are sure to fit. A table
// addresses 16 GiB of rows.
func (t *Table) Room(bytes int) bool {
	if t.large == nil {
		return new(arena).room(len(t.small.rows) + bytes)
	}
	return t.large.tree.rows.room(bytes)
}

// Wasteful reports whether dead rows take more memory than live ones, and more than a list may.
func (t *Table) Wasteful() bool {
	return t.large != nil && t.large.tree.rows.dead() > max(t.large.tree.rows.live, listBytes)
}

// Compacted returns a copy without dead space, in O(n). It counts as a read of t.
func (t *Table) Compacted() *Table {
	b := NewBuilder(t.Len())
	rows := row.All(t.small.rows)
	if t.large != nil {
		rows = t.large.tree.all()
	}
	for r := range rows {
		b.add(r)
	}
	compacted := b.Table()
	if t.ScoresIndexed() {
		compacted.IndexScores()
	}
	return compacted
}
