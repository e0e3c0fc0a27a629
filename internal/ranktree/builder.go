package ranktree

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/laurel/laurel/internal/row"
)

// Builder makes a table from rows in key order, several times faster than Put.
type Builder struct {
	table  *Table
	loader loader
	last   ref
}

// NewBuilder returns a builder for about so many rows.
func NewBuilder(rows int) *Builder {
	t := New()
	t.members.reserve(rows)
	return &Builder{table: t, loader: loader{tree: &t.tree}}
}

// Add appends a copy of r. It refuses a row that does not sort after the last
// one, or whose member was added before.
func (b *Builder) Add(r row.Row) error {
	t, h := b.table, hashOf(r.Member())
	if b.last != 0 && bytes.Compare(t.tree.rows.key(b.last), r.Key()) >= 0 {
		return fmt.Errorf("row %d, of member %q, is out of order", t.Len(), r.Member())
	}
	if held, _ := t.members.find(t.tree.rows.chunks, h, r.Member()); held != nil {
		return fmt.Errorf("row %d repeats member %q", t.Len(), r.Member())
	}
	if !t.Room(len(r)) {
		return errors.New("the rows exceed the 16 GiB that a table holds")
	}
	b.add(r, h)
	return nil
}

func (b *Builder) add(r row.Row, h hash) {
	b.last = b.loader.add(r)
	b.table.members.add(b.table.tree.rows.chunks, h, b.last)
}

// Table returns the table. The builder must not be used again.
func (b *Builder) Table() *Table {
	b.loader.finish()
	return b.table
}

// loader fills an empty tree from the bottom up. It leaves a little room in
// each node, or the first writes would all have to split one.
type loader struct {
	tree   *tree
	leaves []subtree
}

// add appends a row that sorts after all the others.
func (l *loader) add(r row.Row) ref {
	if l.tree.size%roomyFill == 0 {
		l.leaves = append(l.leaves, l.tree.newNode(false))
	}
	leaf, added := l.leaves[len(l.leaves)-1], l.tree.rows.add(r)
	leaf.refs[leaf.n] = added
	leaf.n++
	l.tree.size++
	if leaf.n == roomyFill {
		leaf.redraw(l.tree.rows.chunks)
	}
	return added
}

func (l *loader) finish() {
	level, rows := l.leaves, l.tree.rows.chunks
	if len(level) == 0 {
		return
	}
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
