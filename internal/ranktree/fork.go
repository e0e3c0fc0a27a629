package ranktree

// Fork is one moment of a table. It may be read without a lock while the table
// is written. Until it is released, the table reuses no dead space.
type Fork struct {
	source *tree
	root   subtree
	rows   chunks
	size   int
}

// Fork holds the present moment, in constant time. It counts as a read of t.
func (t *Table) Fork() *Fork {
	t.tree.epoch.Add(1)
	t.tree.forks.Add(1)
	return &Fork{source: &t.tree, root: t.tree.root, rows: t.tree.rows.chunks, size: t.Len()}
}

// Len returns the number of rows.
func (f *Fork) Len() int { return f.size }

// AppendRows adds the rows at positions from <= p < to, which exist, to dst.
func (f *Fork) AppendRows(dst []byte, from, to int) []byte {
	return f.root.appendRows(dst, f.rows, from, to)
}

// Release ends the use of f. It needs no lock, and a second call does nothing.
func (f *Fork) Release() {
	if f.source != nil {
		f.source.forks.Add(-1)
		*f = Fork{}
	}
}
