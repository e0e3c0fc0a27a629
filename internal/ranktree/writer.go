package ranktree

import (
	"slices"

	"github.com/laurel/laurel/internal/row"
)

// Writer is the memory for writing rows in batches.
type Writer struct {
	warmer                   warmer
	members                  [warmBatch][]byte
	leaving, arriving, tally descent
}

// PutAll is Put for each of rows, in order. It finds the places of a batch side
// by side, and finds one again only if an earlier row of the batch has moved it.
func (w *Writer) PutAll(t *Table, rows []row.Row) {
	for batch := range slices.Chunk(rows, warmBatch) {
		if t.Len() >= cachedRows && len(batch) > 1 {
			w.putBatch(t.large, batch)
			continue
		}
		for _, r := range batch {
			t.Put(r)
		}
	}
	if w.arriving.n > 0 {
		*w = Writer{} // lets go of the table's nodes
	}
}

func (w *Writer) putBatch(t *indexed, batch []row.Row) {
	tree := &t.tree
	for i, r := range batch {
		w.members[i] = r.Member()
	}
	old := w.warmer.findRows(t, w.members[:len(batch)])
	w.leaving.findLeaves(tree, len(old), func(i int) []byte { return tree.rows.key(old[i]) })
	w.leaving.touchLeaves()
	w.arriving.findPlaces(tree, len(batch), func(i int) []byte { return batch[i].Key() })
	if scores := t.scores.Load(); scores != nil && scores.size >= cachedRows {
		w.tally.findPlaces(&scores.tree, len(old), func(i int) []byte { return tree.rows.row(old[i]).Score() })
		w.tally.findPlaces(&scores.tree, len(batch), func(i int) []byte { return batch[i].Score() })
	}

	oldWays := w.leaving.ways[:]
	for i, r := range batch {
		var oldWay *path
		if w.warmer.refs[i] != 0 {
			oldWay, oldWays = &oldWays[0], oldWays[1:]
		}
		way, p := &w.arriving.ways[i], &w.arriving.probes[i]
		if !tree.holds(way) {
			tree.seek(way, p)
		}
		t.putAt(r, w.warmer.hashes[i], way, p, oldWay)
	}
}

// DeleteAll is Delete for each of members, whose rows it finds side by side.
func (w *Writer) DeleteAll(t *Table, members [][]byte) {
	for batch := range slices.Chunk(members, warmBatch) {
		if t.Len() >= cachedRows && len(batch) > 1 {
			w.warmer.findRows(t.large, batch)
		}
		for _, member := range batch {
			t.Delete(member)
		}
	}
}
