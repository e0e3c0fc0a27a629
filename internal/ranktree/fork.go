package ranktree

// Fork is one moment of a table. It may be read without a lock while the table
// is written. Until it is released, the table reuses no dead space.
type Fork struct {
	size   int
	listed []byte // the rows of a list
	source *tree  // nil for a list
	root   subtree
	rows   memory
}

// Fork holds the present moment, in constant time. It counts as a read of t.
func (t *Table) Fork() *Fork {
	if t.large == nil {
		t.small.forked.Store(true)
		return &Fork{size: t.Len(), listed: t.small.rows}
	}
	return t.large.tree.fork()
}

func (t *tree) fork() *Fork {
	t.epoch.Add(1)
	t.forks.Add(1)
	rows := t.rows.memory
	rows.forked = true
	return &Fork{size: t.size, source: t, root: t.root, rows: rows}
}

// Len returns the number of rows.
func (f *Fork) Len() int { return f.size }

// AppendRows adds the rows at positions from <= p < to, which exist, to dst.
func (f *Fork) AppendRows(dst []byte, from, to int) []byte {
	if f.source == nil {
		return append(dst, between(f.listed, from, to)...)
	}
	return f.root.appendRows(dst, &f.rows, from, to)
}

// Release ends the use of f. It needs no lock, and a second call does nothing.
func (f *Fork) Release() {
	if f.source != nil {
		f.source.forks.Add(-1)
	}
	*f = Fork{}
}
