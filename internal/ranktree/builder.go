package ranktree

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/laurel/laurel/internal/row"
)

// Builder makes a table from rows in key order, several times faster than Put.
type Builder struct {
	expected int
	added    int
	last     row.Row
	small    list
	large    *indexed // nil while the rows fit the list
	loader   loader
}

// NewBuilder returns a builder for about so many rows.
func NewBuilder(rows int) *Builder { return &Builder{expected: rows} }

// Add appends a copy of r. It refuses a row that does not sort after the last
// one, or whose member was added before.
func (b *Builder) Add(r row.Row) error {
	switch {
	case b.last != nil && bytes.Compare(b.last.Key(), r.Key()) >= 0:
		return fmt.Errorf("row %d, of member %q, is out of order", b.added, r.Member())
	case b.holds(r.Member()):
		return fmt.Errorf("row %d repeats member %q", b.added, r.Member())
	case b.large != nil && !b.large.tree.rows.room(len(r)):
		return errors.New("the rows exceed the 16 GiB that a table holds")
	}
	b.add(r)
	return nil
}

func (b *Builder) holds(member []byte) bool {
	if b.large != nil {
		return b.large.find(member) != 0
	}
	r, _, _ := b.small.find(member)
	return r != nil
}

func (b *Builder) add(r row.Row) {
	b.added++
	if b.large == nil && b.small.fits(r) {
		// The rows of a table tend to be of one size, so this is often the only allocation.
		if b.small.rows == nil {
			b.small.grow(min(b.expected*len(r), listBytes))
		}
		b.last = b.small.insert(len(b.small.rows), r)
		return
	}
	if b.large == nil {
		b.startIndexed(b.small.rows)
	}
	b.load(r)
}

func (b *Builder) startIndexed(rows []byte) {
	b.large = new(indexed)
	b.large.members.reserve(b.expected)
	b.loader = newLoader(&b.large.tree)
	for r := range row.All(rows) {
		b.load(r)
	}
}

func (b *Builder) load(r row.Row) {
	added := b.loader.add(r)
	rows := &b.large.tree.rows.memory
	b.large.members.add(rows, hashOf(r.Member()), added)
	b.last = rows.row(added)
}

// Table returns the table. The builder must not be used again.
func (b *Builder) Table() *Table {
	if b.large == nil {
		return &Table{small: list{rows: b.small.rows, size: b.small.size}}
	}
	b.loader.finish()
	return &Table{large: b.large}
}

// loader fills an empty tree from the bottom up. It leaves a little room in
// each node, or the first writes would all have to split one.
type loader struct {
	tree   *tree
	leaves []subtree
}

func newLoader(t *tree) loader { return loader{tree: t, leaves: []subtree{t.newNode(false)}} }

// add appends a row that sorts after all the others.
func (l *loader) add(r row.Row) ref {
	if l.leaves[len(l.leaves)-1].n == roomyFill {
		l.leaves = append(l.leaves, l.tree.newNode(false))
	}
	leaf, added := l.leaves[len(l.leaves)-1], l.tree.rows.add(r)
	leaf.refs[leaf.n] = added
	leaf.n++
	l.tree.size++
	if leaf.n == roomyFill {
		leaf.redraw(&l.tree.rows.memory)
	}
	return added
}

func (l *loader) finish() {
	level, rows := l.leaves, &l.tree.rows.memory
	level[len(level)-1].redraw(rows)
	for len(level) > 1 {
		if left, right := level[len(level)-2], level[len(level)-1]; right.n < minFill {
			share(rows, left, right, (left.n+right.n)/2)
		}
		var parents []subtree
		for i, child := range level {
			if i%roomyFill == 0 {
				parents = append(parents, l.tree.newNode(true))
			}
			parent := parents[len(parents)-1].branch
			parent.adopt(rows, parent.n, child)
		}
		level = parents
	}
	l.tree.root = level[0]
}
