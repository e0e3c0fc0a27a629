package ranktree

import "sync/atomic"

const (
	// A node with fewer entries than minFill is mended, unless it is the root.
	minFill = fanout * 3 / 7
	// roomyFill is the most that a node holds and still has room to offer. Two
	// nodes are merged, and a node is loaded, up to here.
	roomyFill = fanout - 6
	// maxHeight is more branches than lie above a leaf when every ref is in use.
	maxHeight = 8
)

// tree is a counted B+ tree of the rows in its arena, in key order.
//
// A branch knows each child's exact first row and size. Nodes do not point to
// their neighbours, so a fork can share them: while one is open, a node from
// an earlier epoch is copied before it is changed.
type tree struct {
	rows  arena
	root  subtree
	size  int
	epoch atomic.Uint64
	forks atomic.Int64 // how many are open
}

// path leads from the root to a leaf, through nodes that may be changed.
type path struct {
	steps  [maxHeight]step
	height int
	leaf   subtree
}

type step struct {
	branch  *branch
	child   int32
	version uint32
}

func (b *branch) stepTo(child int) step { return step{b, int32(child), b.version} }

// holds reports whether a path that was found before other writes is still the one that seek would find.
func (t *tree) holds(way *path) bool {
	at := t.root
	for _, s := range way.steps[:way.height] {
		if at.branch != s.branch || s.branch.version != s.version {
			return false
		}
		at = s.branch.children[s.child]
	}
	// Under a fork, seek has copies to make.
	return at == way.leaf && t.forks.Load() == 0
}

// descend returns the leaf where p's key belongs, and the number of rows before that leaf.
func (t *tree) descend(p *probe) (leaf *node, before int) {
	s := t.root
	for b := s.branch; b != nil; b = s.branch {
		i := b.route(&t.rows.memory, p)
		s = b.children[i]
		keep(s.touch()) // all its lines at once, and ahead of the sum
		before += b.rowsBefore(i)
	}
	return s.node, before
}

// before returns the number of rows that sort before key.
func (t *tree) before(key []byte) int {
	var p probe
	p.set(key)
	leaf, before := t.descend(&p)
	i, _ := leaf.search(&t.rows.memory, &p)
	return before + i
}

// position returns the number of rows before r.
func (t *tree) position(r ref) int {
	var p probe
	p.set(t.rows.key(r))
	leaf, before := t.descend(&p)
	return before + leaf.indexOf(r)
}

// seek fills way with the path to the leaf where p's key belongs.
func (t *tree) seek(way *path, p *probe) {
	s := t.own(&t.root)
	for way.height = 0; s.branch != nil; way.height++ {
		i := s.branch.route(&t.rows.memory, p)
		way.steps[way.height] = s.branch.stepTo(i)
		s = t.own(&s.branch.children[i])
		keep(s.touch())
	}
	way.leaf = s
}

// own returns the node at s, after replacing it with a copy if a fork may be reading it.
func (t *tree) own(s *subtree) subtree {
	if t.forks.Load() > 0 {
		t.unshare(s)
	}
	return *s
}

func (t *tree) unshare(s *subtree) {
	epoch := t.epoch.Load()
	switch {
	case s.epoch == epoch:
		return
	case s.branch != nil:
		*s = new(*s.branch).subtree()
	default:
		s.node = new(*s.node)
	}
	s.epoch = epoch
}

func (t *tree) newNode(isBranch bool) subtree {
	if isBranch {
		return (&branch{node: node{epoch: t.epoch.Load()}}).subtree()
	}
	return subtree{node: &node{epoch: t.epoch.Load()}}
}

// insert adds r, whose key is p's and not yet in the tree, to the leaf that way leads to.
func (t *tree) insert(way *path, p *probe, r ref) {
	for way.leaf.n == fanout {
		t.makeRoom(way.steps[:way.height])
		t.seek(way, p)
	}
	i, _ := way.leaf.search(&t.rows.memory, p)
	way.leaf.open(i)
	way.leaf.set(&t.rows.memory, i, r, &p.window)
	for _, s := range way.steps[:way.height] {
		s.branch.counts[s.child]++
	}
	t.size++
	if i == 0 {
		t.passFirstUp(way)
	}
}

// replace puts r in the place of old, which has the same key.
func (t *tree) replace(way *path, old, r ref) {
	i := way.leaf.indexOf(old)
	way.leaf.refs[i] = r
	if i == 0 {
		t.passFirstUp(way)
	}
}

// remove takes r out of the leaf that way leads to.
func (t *tree) remove(way *path, r ref) {
	i := way.leaf.indexOf(r)
	way.leaf.remove(i)
	for _, s := range way.steps[:way.height] {
		s.branch.counts[s.child]--
	}
	t.size--
	if i == 0 {
		t.passFirstUp(way)
	}
	for level, n := way.height-1, way.leaf.n; level >= 0 && n < minFill; level-- {
		s := way.steps[level]
		t.mend(s.branch, int(s.child))
		n = s.branch.n
	}
	if b := t.root.branch; b != nil && b.n == 1 {
		t.root = b.children[0]
	}
}

// passFirstUp tells the branches above a leaf about its new first row.
func (t *tree) passFirstUp(way *path) {
	for level := way.height - 1; level >= 0; level-- {
		s := way.steps[level]
		s.branch.noteFirst(&t.rows.memory, int(s.child))
		if s.child > 0 {
			return
		}
	}
}

// makeRoom takes one step towards relieving the full node that steps lead to,
// after which they are out of date. Spilling into a neighbour comes before
// splitting: it keeps nodes well filled whatever the order of the inserts.
func (t *tree) makeRoom(steps []step) {
	if len(steps) == 0 {
		root := t.newNode(true)
		root.branch.adopt(&t.rows.memory, 0, t.root)
		t.root = root
		t.split(root.branch, 0)
		return
	}
	parent, i := steps[len(steps)-1].branch, int(steps[len(steps)-1].child)
	switch pair, entries := parent.emptierPair(i); {
	case entries <= fanout+roomyFill:
		t.level(parent, pair)
	case parent.n < fanout:
		t.split(parent, i)
	default:
		t.makeRoom(steps[:len(steps)-1])
	}
}

// mend merges a child that has too few entries with a neighbour, or takes some of the neighbour's.
func (t *tree) mend(parent *branch, i int) {
	pair, entries := parent.emptierPair(i)
	if entries > roomyFill {
		t.level(parent, pair)
		return
	}
	share(&t.rows.memory, t.own(&parent.children[pair]), t.own(&parent.children[pair+1]), entries)
	parent.counts[pair] += parent.counts[pair+1]
	parent.subtree().remove(pair + 1)
}

// emptierPair pairs child i with its emptier neighbour. It returns the left one
// of the two, and the entries of both together.
func (b *branch) emptierPair(i int) (left, entries int) {
	left = i
	if i == b.n-1 || i > 0 && b.children[i-1].n < b.children[i+1].n {
		left--
	}
	return left, b.children[left].n + b.children[left+1].n
}

// level evens out children i and i+1.
func (t *tree) level(parent *branch, i int) {
	left, right := t.own(&parent.children[i]), t.own(&parent.children[i+1])
	share(&t.rows.memory, left, right, (left.n+right.n)/2)
	parent.counts[i] = uint32(left.size())
	parent.note(&t.rows.memory, i+1)
}

// split moves half of child i, which may be changed, into a new child after it.
func (t *tree) split(parent *branch, i int) {
	left := parent.children[i]
	right := t.newNode(left.branch != nil)
	share(&t.rows.memory, left, right, left.n/2)
	parent.counts[i] = uint32(left.size())
	parent.adopt(&t.rows.memory, i+1, right)
}
