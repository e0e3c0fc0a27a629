package ranktree

import (
	"bytes"
	"slices"

	"github.com/laurel/laurel/internal/row"
)

// lookahead is how many of the members given to Warm a Reader remembers.
const lookahead = 2 * warmBatch

// Warm brings the rows of the first members into the processor's cache. A Reader does better, since it keeps the result.
func (t *Table) Warm(members [][]byte, _ bool) {
	if t.Len() < cachedRows || len(members) < 2 {
		return
	}
	var w warmer
	for batch := range slices.Chunk(members[:min(len(members), lookahead)], warmBatch) {
		w.findRows(t.large, batch)
	}
}

// Reader is a Table for one goroutine, between two writes. It answers for the
// members of the latest Warm, when they come in that order, without looking them up again.
type Reader struct {
	*Table
	refs      [lookahead]ref
	positions [lookahead]uint32
	ranked    bool
	next, n   int

	warmer  warmer
	descent descent
}

// Reset points r at a table.
func (r *Reader) Reset(t *Table) {
	if r.descent.n > 0 {
		r.descent = descent{} // lets go of the old table's nodes
	}
	r.Table, r.next, r.n = t, 0, 0
}

// Warm looks up members side by side and, with ranks, their positions too.
func (r *Reader) Warm(members [][]byte, ranks bool) {
	if r.next, r.n, r.ranked = 0, 0, ranks; r.large == nil || len(members) < 2 {
		return
	}
	tree, d := &r.large.tree, &r.descent
	for batch := range slices.Chunk(members[:min(len(members), lookahead)], warmBatch) {
		refs := r.warmer.findRows(r.large, batch)
		if copy(r.refs[r.n:], refs); ranks {
			d.findLeaves(tree, len(refs), func(i int) []byte { return tree.rows.key(refs[i]) })
			d.touchRefs()
			for i, ref := range refs {
				r.positions[r.n+i] = uint32(d.ways[i].position(ref))
			}
		}
		r.n += len(refs)
	}
}

// recall returns where member is among the remembered rows, and its row, or nil.
func (r *Reader) recall(member []byte) (int, row.Row) {
	// The latest may be asked for again, and a few may have been wrong guesses or passed over.
	for i := r.next; i < min(r.next+4, r.n); i++ {
		if found := r.large.tree.rows.row(r.refs[i]); bytes.Equal(found.Member(), member) {
			r.next = i
			return i, found
		}
	}
	return 0, nil
}

// Get is Table.Get.
func (r *Reader) Get(member []byte) row.Row {
	if _, found := r.recall(member); found != nil {
		return found
	}
	return r.Table.Get(member)
}

// Position is Table.Position.
func (r *Reader) Position(member []byte) (row.Row, int) {
	if i, found := r.recall(member); found != nil && r.ranked {
		return found, int(r.positions[i])
	}
	return r.Table.Position(member)
}

// position returns the number of rows before r, which is in the leaf that the path leads to.
func (way *path) position(r ref) int {
	before := way.leaf.indexOf(r)
	for _, s := range way.steps[:way.height] {
		before += s.branch.rowsBefore(int(s.child))
	}
	return before
}
