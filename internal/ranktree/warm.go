package ranktree

import (
	"math/bits"
	"runtime"
	"slices"

	"github.com/laurel/laurel/internal/row"
)

// A look-up in a large table is a chain of cache misses: bucket, row, branch,
// leaf. The processor can wait for dozens of misses at once, but only if they
// are independent and close together in the code. So warming takes a batch of
// look-ups through each link in turn, in short loops that do nothing but load.

const (
	warmBatch = 32
	// cachedRows is the size below which a table is not worth warming.
	cachedRows = 4096
)

// Warm brings into the cache what Get will read for these members and, with
// ranks, what Position will.
func (t *Table) Warm(members [][]byte, ranks bool) {
	if t.Len() < cachedRows || len(members) < 2 {
		return
	}
	var w warmer
	tree := &t.large.tree
	for batch := range slices.Chunk(members, warmBatch) {
		refs := w.findRows(t.large, batch)
		if ranks {
			w.findLeaves(tree, len(refs), func(i int) []byte { return tree.rows.key(refs[i]) })
			w.touchRefs()
		}
	}
}

// WarmWrites brings into the cache what Put will read and change for these
// rows. It counts as a read of t. It works best for up to a hundred rows at a
// time: many more push each other out again.
func (t *Table) WarmWrites(rows []row.Row) {
	if t.Len() < cachedRows || len(rows) < 2 {
		return
	}
	var w warmer
	var members [warmBatch][]byte
	tree, scores := &t.large.tree, t.large.scores.Load()
	for batch := range slices.Chunk(rows, warmBatch) {
		for i, r := range batch {
			members[i] = r.Member()
		}
		old := w.findRows(t.large, members[:len(batch)])
		w.findLeaves(tree, len(old), func(i int) []byte { return tree.rows.key(old[i]) })
		w.touchLeaves()
		w.findPlaces(tree, len(batch), func(i int) []byte { return batch[i].Key() })
		if scores != nil && scores.size >= cachedRows {
			w.findPlaces(&scores.tree, len(old), func(i int) []byte { return tree.rows.row(old[i]).Score() })
			w.findPlaces(&scores.tree, len(batch), func(i int) []byte { return batch[i].Score() })
		}
	}
}

// warmer is the state of one batch.
type warmer struct {
	refs   [warmBatch]ref
	probes [warmBatch]probe
	nodes  [warmBatch]subtree
	n      int // probes and nodes in use
}

// findRows loads the rows that the members probably have. A wrong guess only costs time.
func (w *warmer) findRows(t *indexed, members [][]byte) []ref {
	var hashes [warmBatch]hash
	var buckets [warmBatch]*bucket
	for i, member := range members {
		h := hashOf(member)
		hashes[i], buckets[i] = h, t.members.segment(h).bucket(h, 0)
	}
	refs := w.refs[:0]
	for tried, open := 1, len(members); open > 0 && tried <= 3; tried++ {
		var sum uint32
		for _, b := range buckets[:open] {
			sum += b.passed
		}
		keep(sum)
		tries := buckets[:open]
		open = 0
		for i, b := range tries {
			h := hashes[i]
			if m := b.matches(h.tag()); m != 0 {
				refs = append(refs, b.refs[bits.TrailingZeros32(m)])
			} else if b.passed > 0 {
				hashes[open], buckets[open] = h, t.members.segment(h).bucket(h, tried)
				open++
			}
		}
	}
	t.tree.rows.touch(refs)
	return refs
}

// findPlaces loads all that a search for each of n keys reads.
func (w *warmer) findPlaces(t *tree, n int, key func(int) []byte) {
	w.findLeaves(t, n, key)
	w.touchLeaves()
	w.touchRivals(&t.rows.memory)
}

// findLeaves takes n keys down the tree, a level at a time.
func (w *warmer) findLeaves(t *tree, n int, key func(int) []byte) {
	w.n = n
	nodes := w.nodes[:n]
	for i := range nodes {
		w.probes[i].set(key(i))
		nodes[i] = t.root
	}
	var children [warmBatch]int
	for level := t.root.branch; level != nil; level = level.children[0].branch {
		var sum uint32
		if level.children[0].branch == nil {
			for _, s := range nodes {
				sum += s.touchHeads()
			}
		}
		for i, s := range nodes {
			children[i] = s.branch.route(&t.rows.memory, &w.probes[i])
		}
		for i, s := range nodes {
			nodes[i] = s.branch.children[children[i]]
			sum += s.branch.counts[0] + s.branch.counts[children[i]/2] + s.branch.counts[children[i]]
		}
		keep(sum)
	}
}

func (w *warmer) touchRefs() {
	var sum uint32
	for _, s := range w.nodes[:w.n] {
		sum += s.touchRefs()
	}
	keep(sum)
}

func (w *warmer) touchLeaves() {
	var sum uint32
	for _, s := range w.nodes[:w.n] {
		sum += s.touch()
	}
	keep(sum)
}

// touchRivals loads the rows that the probes' heads do not settle their order with.
func (w *warmer) touchRivals(rows *memory) {
	var space [4 * warmBatch]ref
	rivals := space[:0]
	for i, s := range w.nodes[:w.n] {
		from, to := s.narrow(&w.probes[i].window)
		if len(rivals)+to-from > len(space) {
			rows.touch(rivals)
			rivals = rivals[:0]
		}
		rivals = append(rivals, s.refs[from:to]...)
	}
	rows.touch(rivals)
}

// touchHeads, touchRefs and touch load a word from each cache line of a node's parts.
func (n *node) touchHeads() uint32 {
	return n.fixed + n.heads[2] + n.heads[18] + n.heads[34] + n.heads[50]
}

func (n *node) touchRefs() uint32 { return uint32(n.refs[0] + n.refs[10] + n.refs[26] + n.refs[42]) }

func (n *node) touch() uint32 { return n.touchHeads() + n.touchRefs() }

// touch loads the cache lines that the rows start in and, often, end in.
func (m *memory) touch(refs []ref) {
	var sum byte
	chunks, reach := m.chunks, uint(m.reach)
	for _, r := range refs {
		chunk, at := chunks[r/chunkUnits], uint(r%chunkUnits*unitBytes)
		sum += chunk[at+reach] + chunk[at]
	}
	keep(uint32(sum))
}

// keep stops the compiler from dropping the loads that its argument came from.
func keep(sum uint32) { runtime.KeepAlive(sum) }
