package ranktree

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/laurel/laurel/internal/row"
)

// indexed is the form of a table that has outgrown a list. The tree and the
// index hold the same addresses. A write never changes a stored row: it adds
// one and discards the old.
type indexed struct {
	tree    tree
	members index
	// retired holds rows that have left the table, but that a fork may still read.
	retired   []ref
	favourite favourite

	scores      atomic.Pointer[scoreSet] // nil until they are asked for
	countScores sync.Once
}

// find returns member's row, or 0.
func (t *indexed) find(member []byte) ref {
	if b, slot := t.members.find(&t.tree.rows.memory, hashOf(member), member); b != nil {
		return b.refs[slot]
	}
	return 0
}

func (t *indexed) put(r row.Row) {
	h := hashOf(r.Member())

	// The bucket and the new leaf do not depend on each other, so both are
	// asked for before either is needed.
	passed := t.members.segment(h).bucket(h, 0).passed
	var p probe
	var way path
	p.set(r.Key())
	t.tree.seek(&way, &p)
	keep(passed)
	t.putAt(r, h, &way, &p, nil)
}

// putAt is put given the way to r's key, and perhaps one that once led to the old row.
func (t *indexed) putAt(r row.Row, h hash, way *path, p *probe, oldWay *path) {
	t.favourite.forget()
	rows := &t.tree.rows
	added := rows.add(r)
	if scores := t.scores.Load(); scores != nil {
		scores.add(r.Score())
	}
	b, slot := t.members.find(&rows.memory, h, r.Member())
	if b == nil {
		t.members.add(&rows.memory, h, added)
		t.tree.insert(way, p, added)
		return
	}

	old := b.refs[slot]
	b.refs[slot] = added
	if bytes.Equal(rows.key(old), p.key) {
		t.tree.replace(way, old, added)
	} else {
		t.tree.insert(way, p, added)
		if oldWay != nil && t.tree.holds(oldWay) && oldWay.leaf.holdsRow(old) {
			t.tree.remove(oldWay, old)
		} else {
			t.unlink(way, old)
		}
	}
	t.discard(old)
}

func (t *indexed) delete(member []byte) {
	h := hashOf(member)
	if b, slot := t.members.find(&t.tree.rows.memory, h, member); b != nil {
		t.favourite.forget()
		old := b.refs[slot]
		t.members.segment(h).remove(h, b, slot)
		t.unlink(new(path), old)
		t.discard(old)
	}
}

// unlink takes r out of the tree, with way as scratch space.
func (t *indexed) unlink(way *path, r ref) {
	var p probe
	p.set(t.tree.rows.key(r))
	t.tree.seek(way, &p)
	t.tree.remove(way, r)
}

// discard gives up a row that neither the tree nor the index holds any more.
func (t *indexed) discard(r ref) {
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
func (t *indexed) recycleRetired() {
	rest := max(len(t.retired)-32, 0)
	t.tree.rows.touch(t.retired[rest:])
	for _, r := range t.retired[rest:] {
		t.tree.rows.recycle(r)
	}
	if t.retired = t.retired[:rest]; rest == 0 {
		t.retired = nil
	}
}
