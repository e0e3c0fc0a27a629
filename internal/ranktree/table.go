// Package ranktree keeps a ranked table in memory: rows in key order, found by
// member, key or position in O(log n), however many of them share a score.
//
// Each row is stored once, in an arena. A counted B+ tree orders the rows'
// addresses, and a hash index leads from a member to its address.
package ranktree

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/laurel/laurel/internal/row"
)

// Table is a ranked table. It takes one writer or many readers at a time, and
// the caller locks. Only Put and Delete are writes. A row that it returns is
// valid until the next write, and is not to be changed.
type Table struct {
	tree    tree
	members index // without a directory until the first row comes
	// retired holds rows that have left the table, but that a fork may still read.
	retired []ref

	scores      atomic.Pointer[scoreSet]
	indexScores sync.Once
}

// New returns an empty table.
func New() *Table { return &Table{} }

// Len returns the number of rows.
func (t *Table) Len() int { return t.tree.size }

// Get returns member's row, or nil.
func (t *Table) Get(member []byte) row.Row {
	if r := t.find(member); r != 0 {
		return t.tree.rows.row(r)
	}
	return nil
}

// Position returns member's row, or nil, and the number of rows before it.
func (t *Table) Position(member []byte) (row.Row, int) {
	if r := t.find(member); r != 0 {
		return t.tree.rows.row(r), t.tree.position(r)
	}
	return nil, 0
}

func (t *Table) find(member []byte) ref {
	if t.Len() == 0 {
		return 0
	}
	if b, slot := t.members.find(t.tree.rows.chunks, hashOf(member), member); b != nil {
		return b.refs[slot]
	}
	return 0
}

// Before returns the number of rows whose keys sort before key, which may be any bytes.
func (t *Table) Before(key []byte) int { return t.tree.before(key) }

// AppendRows adds the rows at positions from <= p < to, which exist, to dst.
func (t *Table) AppendRows(dst []byte, from, to int) []byte {
	return t.tree.root.appendRows(dst, t.tree.rows.chunks, from, to)
}

// Put stores a copy of r in place of its member's row, if there is one. The
// table must have Room for it.
func (t *Table) Put(r row.Row) {
	if t.members.directory == nil {
		t.members.reserve(1)
	}
	rows, h := &t.tree.rows, hashOf(r.Member())

	// The bucket and the new leaf do not depend on each other, so both are
	// asked for before either is needed.
	passed := t.members.segment(h).bucket(h, 0).passed
	var p probe
	var way path
	p.set(r.Key())
	t.tree.seek(&way, &p)
	keep(passed + way.leaf.touch())

	added := rows.add(r)
	if scores := t.scores.Load(); scores != nil {
		scores.add(r.Score())
	}
	b, slot := t.members.find(rows.chunks, h, r.Member())
	if b == nil {
		t.members.add(rows.chunks, h, added)
		t.tree.insert(&way, &p, added)
		return
	}

	old := b.refs[slot]
	b.refs[slot] = added
	if bytes.Equal(rows.key(old), p.key) {
		t.tree.replace(&way, old, added)
	} else {
		t.tree.insert(&way, &p, added)
		t.unlink(&way, old)
	}
	t.discard(old)
}

// Delete removes member's row, if there is one.
func (t *Table) Delete(member []byte) {
	if t.Len() == 0 {
		return
	}
	h := hashOf(member)
	if b, slot := t.members.find(t.tree.rows.chunks, h, member); b != nil {
		old := b.refs[slot]
		t.members.segment(h).remove(h, b, slot)
		t.unlink(new(path), old)
		t.discard(old)
	}
}

// unlink takes r out of the tree, with way as scratch space.
func (t *Table) unlink(way *path, r ref) {
	var p probe
	p.set(t.tree.rows.key(r))
	t.tree.seek(way, &p)
	keep(way.leaf.touch())
	t.tree.remove(way, r)
}

// discard gives up a row that neither the tree nor the index holds any more.
func (t *Table) discard(r ref) {
	rows := &t.tree.rows
	if scores := t.scores.Load(); scores != nil {
		scores.remove(rows.row(r).Score())
	}
	rows.retire(r)
	if t.tree.forks.Load() > 0 {
		t.retired = append(t.retired, r)
		return
	}
	if len(t.retired) > 0 {
		t.recycleRetired()
	}
	rows.recycle(r)
}

// recycleRetired frees some of the rows that were kept for forks. It leaves the
// rest to later writes, so that none of them stalls.
func (t *Table) recycleRetired() {
	rest := max(len(t.retired)-32, 0)
	t.tree.rows.touch(t.retired[rest:])
	for _, r := range t.retired[rest:] {
		t.tree.rows.recycle(r)
	}
	if t.retired = t.retired[:rest]; rest == 0 {
		t.retired = nil
	}
}

// Room reports whether rows of so many bytes in all are sure to fit. A table
// addresses 16 GiB of rows.
func (t *Table) Room(size int) bool { return t.tree.rows.room(size) }

// Wasteful reports whether dead rows take more memory than live ones, and enough to matter.
func (t *Table) Wasteful() bool {
	const negligibleBytes = 4 << 10
	return t.tree.rows.dead() > max(t.tree.rows.live, negligibleBytes)
}

// Compacted returns a copy without dead space, in O(n). It only reads t.
func (t *Table) Compacted() *Table {
	b := NewBuilder(t.Len())
	for r := range t.tree.all() {
		b.add(r, hashOf(r.Member()))
	}
	compacted := b.Table()
	if t.ScoresIndexed() {
		compacted.IndexScores()
	}
	return compacted
}
