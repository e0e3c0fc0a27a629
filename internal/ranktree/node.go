package ranktree

import (
	"bytes"
	"math"
	"slices"
)

const (
	// fanout makes a leaf fill 512 bytes, which is eight cache lines.
	fanout = 56
	// noHead follows the last head of a node, so a search need not know its size.
	noHead = math.MaxUint32
)

// node is a sorted run of rows. On its own it is a leaf, and free of pointers.
type node struct {
	outline
	version uint32 // counts the changes to the node's entries
	epoch   uint64 // the tree's epoch when the node was made
	n       int
	heads   [fanout]uint32
	refs    [fanout]ref
}

// branch is a node whose rows are the first rows of its children.
type branch struct {
	node
	counts   [fanout]uint32 // rows below each child
	children [fanout]subtree
}

// subtree points to a leaf, or to a branch and the node within it.
type subtree struct {
	*node
	branch *branch
}

// below returns the number of heads that are less than bound. It looks at every
// eighth head and then at the seven in between, with no branch to mispredict
// and no cache miss waiting for another.
func (n *node) below(bound uint64) int {
	less := func(head uint32) int { return int((uint64(head) - bound) >> 63) }
	h := &n.heads
	i := 8 * (less(h[7]) + less(h[15]) + less(h[23]) + less(h[31]) + less(h[39]) + less(h[47]))
	g := (*[8]uint32)(h[i:])
	return i + less(g[0]) + less(g[1]) + less(g[2]) + less(g[3]) + less(g[4]) + less(g[5]) + less(g[6]) + less(g[7])
}

// narrow returns the entries from <= i < to whose heads cannot tell them from
// w. Those before from sort before it, and the others after it.
func (n *node) narrow(w *window) (from, to int) {
	if !n.covers(w) {
		from = min(n.below(n.bound(w)), n.n)
		return from, from
	}
	head := uint64(n.head(w))
	from = n.below(head)
	if from == n.n || uint64(n.heads[from]) != head {
		return from, from
	}
	return from, min(n.below(head+1), n.n)
}

// settle searches the entries that narrow left. It returns the number of the
// node's keys before key, and whether the next one equals it.
func (n *node) settle(rows *memory, key []byte, from, to int) (i int, found bool) {
	for from < to {
		middle := int(uint(from+to) / 2)
		switch order := bytes.Compare(rows.key(n.refs[middle]), key); {
		case order < 0:
			from = middle + 1
		case order > 0:
			to = middle
		default:
			return middle, true
		}
	}
	return from, false
}

// search is narrow and settle for a leaf, whose rows are rarely in the cache.
func (n *node) search(rows *memory, p *probe) (i int, found bool) {
	from, to := n.narrow(&p.window)
	if to-from > 1 {
		rows.touch(n.refs[from:to])
	}
	return n.settle(rows, p.key, from, to)
}

// indexOf returns the entry that holds r.
func (n *node) indexOf(r ref) int { return slices.Index(n.refs[:], r) }

func (n *node) holdsRow(r ref) bool { return slices.Contains(n.refs[:n.n], r) }

// set makes r, whose key starts with w, the row of entry i.
func (n *node) set(rows *memory, i int, r ref, w *window) {
	n.refs[i] = r
	n.version++
	if n.n == 1 || !n.covers(w) {
		n.redraw(rows)
		return
	}
	n.heads[i] = n.head(w)
}

// redraw derives the outline and the heads from the rows.
func (n *node) redraw(rows *memory) {
	var windows [fanout]window
	refs := n.refs[:n.n]
	n.version++
	rows.touch(refs)
	for i, r := range refs {
		windows[i].set(rows.key(r))
	}
	var varying uint32
	for i := range refs {
		varying |= windows[i].differences(&windows[0])
	}
	n.draw(&windows[0], varying)
	for i := range refs {
		n.heads[i] = n.head(&windows[i])
	}
	for i := n.n; i < fanout; i++ {
		n.heads[i] = noHead
	}
}

// open makes a gap at entry i, which the caller fills.
func (s subtree) open(i int) {
	copy(s.heads[i+1:], s.heads[i:s.n])
	copy(s.refs[i+1:], s.refs[i:s.n])
	if b := s.branch; b != nil {
		copy(b.counts[i+1:], b.counts[i:s.n])
		copy(b.children[i+1:], b.children[i:s.n])
	}
	s.n++
}

// remove takes out entry i.
func (s subtree) remove(i int) {
	copy(s.heads[i:], s.heads[i+1:s.n])
	copy(s.refs[i:], s.refs[i+1:s.n])
	if b := s.branch; b != nil {
		copy(b.counts[i:], b.counts[i+1:s.n])
		copy(b.children[i:], b.children[i+1:s.n])
		b.children[s.n-1] = subtree{}
	}
	s.n--
	s.version++
	s.heads[s.n] = noHead
}

// size returns the number of rows in s.
func (s subtree) size() int {
	if s.branch == nil {
		return s.n
	}
	return s.branch.rowsBefore(s.n)
}

// route returns the child that holds p's key, or would hold it.
func (b *branch) route(rows *memory, p *probe) int {
	i, to := b.narrow(&p.window)
	if i < to {
		var found bool
		if i, found = b.settle(rows, p.key, i, to); found {
			return i
		}
	}
	return max(i-1, 0)
}

// rowsBefore returns the number of rows below the first i children.
func (b *branch) rowsBefore(i int) int {
	var sum uint32
	counts := b.counts[:i]
	for ; len(counts) >= 4; counts = counts[4:] {
		sum += counts[0] + counts[1] + counts[2] + counts[3]
	}
	for _, count := range counts {
		sum += count
	}
	return int(sum)
}

// noteFirst records the first row of child i.
func (b *branch) noteFirst(rows *memory, i int) {
	first := b.children[i].refs[0]
	var w window
	w.set(rows.key(first))
	b.set(rows, i, first, &w)
}

// note records the size and the first row of child i.
func (b *branch) note(rows *memory, i int) {
	b.counts[i] = uint32(b.children[i].size())
	b.noteFirst(rows, i)
}

// adopt adds a child at entry i.
func (b *branch) adopt(rows *memory, i int, child subtree) {
	b.subtree().open(i)
	b.children[i] = child
	b.note(rows, i)
}

func (b *branch) subtree() subtree { return subtree{&b.node, b} }

// share moves entries between neighbours until left has keep of them.
func share(rows *memory, left, right subtree, keep int) {
	slide(left.refs[:left.n], right.refs[:right.n], keep)
	if l, r := left.branch, right.branch; l != nil {
		slide(l.counts[:l.n], r.counts[:r.n], keep)
		slide(l.children[:l.n], r.children[:r.n], keep)
	}
	left.n, right.n = keep, left.n+right.n-keep
	left.redraw(rows)
	right.redraw(rows)
}

// slide is share for one pair of arrays. It clears the places that fall empty.
func slide[T any](left, right []T, keep int) {
	if moved := keep - len(left); moved >= 0 {
		copy(left[len(left):keep], right)
		clear(right[copy(right, right[moved:]):])
		return
	}
	surplus := left[keep:]
	copy(right[len(surplus):cap(right)], right)
	copy(right[:len(surplus)], surplus)
	clear(surplus)
}
