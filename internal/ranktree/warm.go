package ranktree

import (
	"math/bits"
	"runtime"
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

// warmer is the state of one batch.
type warmer struct {
	hashes [warmBatch]hash
	// refs holds for each member the row that it probably has, or 0.
	refs [warmBatch]ref
	// found holds the refs that are not 0.
	found [warmBatch]ref
}

// descent takes a batch of keys down a tree.
type descent struct {
	probes [warmBatch]probe
	ways   [warmBatch]path
	n      int
}

// findRows loads the rows that the members probably have, and returns those. A wrong guess only costs time.
func (w *warmer) findRows(t *indexed, members [][]byte) []ref {
	var buckets [warmBatch]*bucket
	var open [warmBatch]uint8
	for i, member := range members {
		h := hashOf(member)
		w.hashes[i], w.refs[i], open[i], buckets[i] = h, 0, uint8(i), t.members.segment(h).bucket(h, 0)
	}
	for tried, left := 1, len(members); left > 0 && tried <= 3; tried++ {
		var sum uint32
		for _, b := range buckets[:left] {
			sum += b.passed
		}
		keep(sum)
		tries := buckets[:left]
		left = 0
		for j, b := range tries {
			i := open[j]
			h := w.hashes[i]
			if m := b.matches(h.tag()); m != 0 {
				w.refs[i] = b.refs[bits.TrailingZeros32(m)]
			} else if b.passed > 0 {
				open[left], buckets[left] = i, t.members.segment(h).bucket(h, tried)
				left++
			}
		}
	}
	found := w.found[:0]
	for _, r := range w.refs[:len(members)] {
		if r != 0 {
			found = append(found, r)
		}
	}
	t.tree.rows.touch(found)
	return found
}

// findPlaces is findLeaves that also loads all that a search for each key reads.
func (d *descent) findPlaces(t *tree, n int, key func(int) []byte) {
	d.findLeaves(t, n, key)
	d.touchLeaves()
	d.touchRivals(&t.rows.memory)
}

// findLeaves finds the ways of n keys, a level at a time.
func (d *descent) findLeaves(t *tree, n int, key func(int) []byte) {
	d.n = n
	ways, height := d.ways[:n], 0
	for i := range ways {
		d.probes[i].set(key(i))
		ways[i].leaf = t.root
	}
	for level := t.root.branch; level != nil; level, height = level.children[0].branch, height+1 {
		var sum uint32
		if level.children[0].branch == nil {
			for i := range ways {
				sum += ways[i].leaf.touchHeads()
			}
		}
		for i := range ways {
			b := ways[i].leaf.branch
			ways[i].steps[height] = b.stepTo(b.route(&t.rows.memory, &d.probes[i]))
		}
		for i := range ways {
			s := &ways[i].steps[height]
			ways[i].leaf = s.branch.children[s.child]
			sum += s.branch.counts[0] + s.branch.counts[s.child/2] + s.branch.counts[s.child]
		}
		keep(sum)
	}
	for i := range ways {
		ways[i].height = height
	}
}

func (d *descent) touchRefs() {
	var sum uint32
	for i := range d.ways[:d.n] {
		sum += d.ways[i].leaf.touchRefs()
	}
	keep(sum)
}

func (d *descent) touchLeaves() {
	var sum uint32
	for i := range d.ways[:d.n] {
		sum += d.ways[i].leaf.touch()
	}
	keep(sum)
}

// touchRivals loads the rows that the probes' heads do not settle their order with.
func (d *descent) touchRivals(rows *memory) {
	var space [4 * warmBatch]ref
	rivals := space[:0]
	for i := range d.ways[:d.n] {
		leaf := d.ways[i].leaf
		from, to := leaf.narrow(&d.probes[i].window)
		if len(rivals)+to-from > len(space) {
			rows.touch(rivals)
			rivals = rivals[:0]
		}
		rivals = append(rivals, leaf.refs[from:to]...)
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
