package ranktree

import (
	"iter"

	"github.com/laurel/laurel/internal/row"
)

// runs passes the rows at positions from <= p < to to visit, a leaf at a time,
// for as long as it returns true.
func (s subtree) runs(from, to int, visit func([]ref) bool) bool {
	if from >= to {
		return true
	}
	if s.branch == nil {
		return visit(s.refs[from:to])
	}
	for i := 0; to > 0; i++ {
		count := int(s.branch.counts[i])
		if from < count && !s.branch.children[i].runs(max(from, 0), min(to, count), visit) {
			return false
		}
		from, to = from-count, to-count
	}
	return true
}

// appendRows gathers the addresses from several leaves before it copies, so
// that the waits for the leaves overlap, and then those for the rows.
func (s subtree) appendRows(dst []byte, rows *memory, from, to int) []byte {
	var space [128]ref
	for ; from < to; from += len(space) {
		gathered := space[:0]
		s.runs(from, min(to, from+len(space)), func(refs []ref) bool {
			gathered = append(gathered, refs...)
			return true
		})
		rows.touch(gathered)
		dst = rows.appendAll(dst, gathered)
	}
	return dst
}

// appendAll copies a short row as a block of a fixed size, which takes no call.
// So it may overwrite spare capacity of dst beyond the rows.
func (m *memory) appendAll(dst []byte, refs []ref) []byte {
	const blockBytes = 48
	chunks := m.chunks
	for _, r := range refs {
		src := chunks[r/chunkUnits][r%chunkUnits*unitBytes:]
		size, end := row.Size(src), len(dst)
		if size > blockBytes || m.forked || len(src) < blockBytes || cap(dst)-end < blockBytes {
			dst = append(dst, src[:size]...)
			continue
		}
		block := [blockBytes]byte(src)
		*(*[blockBytes]byte)(dst[end : end+blockBytes]) = block
		dst = dst[:end+size]
	}
	return dst
}

// all yields the rows in key order.
func (t *tree) all() iter.Seq[row.Row] {
	return func(yield func(row.Row) bool) {
		t.root.runs(0, t.size, func(refs []ref) bool {
			t.rows.touch(refs)
			for _, r := range refs {
				if !yield(t.rows.row(r)) {
					return false
				}
			}
			return true
		})
	}
}
