package ranktree

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/laurel/laurel/internal/row"
)

// checkStep is how many rows Check takes before it lets writers in.
const checkStep = 4096

// Check verifies, in O(n log n), that the table's structures are sound and agree with each
// other, and returns the first fault. The caller holds writers, which keeps out writes and
// other checks. Check lets go of it between the steps of a large table, and reads may go on throughout.
func (t *Table) Check(writers sync.Locker) error {
	if t.large == nil {
		return t.small.check()
	}
	c := checker{t.large, writers}
	if err := c.walk(&c.tree, c.checkIndexed); err != nil {
		return err
	}
	if err := c.checkSegments(); err != nil {
		return fmt.Errorf("member index: %w", err)
	}
	if scores := c.scores.Load(); scores != nil {
		if err := c.walk(&scores.tree, c.checkTallies); err != nil {
			return fmt.Errorf("distinct scores: %w", err)
		}
	}
	return c.checkSpace()
}

func (l *list) check() error {
	var rebuilt Builder
	for r := range row.All(l.rows) {
		if err := rebuilt.Add(r); err != nil {
			return err
		}
	}
	if rebuilt.added != l.size {
		return fmt.Errorf("the list holds %d rows but counts %d", rebuilt.added, l.size)
	}
	return nil
}

// checker checks a table that may change between its steps. Each step checks what holds at its own moment.
type checker struct {
	*indexed
	writers sync.Locker
}

// unlocked runs work while writers may write, unless the table is too small to keep them long.
func (c checker) unlocked(work func()) {
	if c.tree.size > checkStep {
		c.writers.Unlock()
		defer c.writers.Lock()
	}
	work()
}

func (c checker) pause() { c.unlocked(func() {}) }

// walk checks a tree's nodes and order a step at a time, and passes each step's positions and rows to
// more. A step starts with the last row of the one before, so that every pair of neighbours is seen.
func (c checker) walk(t *tree, more func(from int, refs []ref) error) error {
	var refs []ref
	for from := 0; ; {
		to := min(from+checkStep, t.size)
		if _, err := t.root.check(&t.rows.memory, 0, from, to); err != nil {
			return err
		}
		if size := t.root.size(); size != t.size {
			return fmt.Errorf("the tree holds %d rows but counts %d", size, t.size)
		}
		refs = refs[:0]
		t.root.runs(from, to, func(run []ref) bool {
			refs = append(refs, run...)
			return true
		})
		var last []byte
		for _, r := range refs {
			if bytes.Compare(last, t.rows.key(r)) >= 0 {
				return fmt.Errorf("member %q is out of order", t.rows.member(r))
			}
			last = t.rows.key(r)
		}
		if err := more(from, refs); err != nil || to == t.size {
			return err
		}
		if t.before(last) != to-1 {
			return fmt.Errorf("the row at position %d is not found there", to-1)
		}
		last = bytes.Clone(last)
		c.pause()
		from = t.before(last)
	}
}

// check verifies the nodes of s that hold the positions from <= p < to, and returns its height.
func (s subtree) check(rows *memory, fewest, from, to int) (height int, err error) {
	if s.branch != nil {
		fewest = max(fewest, 2)
	}
	if s.n < fewest || s.n > fanout {
		return 0, fmt.Errorf("a node has %d entries", s.n)
	}
	if err = s.checkHeads(rows); err != nil || s.branch == nil {
		return 0, err
	}
	for i, child := range s.branch.children[:s.n] {
		count := int(s.branch.counts[i])
		if from, to = from-count, to-count; from >= 0 || to+count <= 0 {
			continue
		}
		below, err := child.check(rows, minFill, from+count, to+count)
		switch {
		case err != nil:
			return 0, err
		case height > 0 && below+1 != height:
			return 0, errors.New("leaves lie at different depths")
		case child.refs[0] != s.refs[i]:
			return 0, errors.New("a branch names the wrong row as a child's first")
		case child.size() != count:
			return 0, fmt.Errorf("a branch counts %d rows in a child of %d", count, child.size())
		}
		height = below + 1
	}
	return height, nil
}

func (n *node) checkHeads(rows *memory) error {
	rows.touch(n.refs[:n.n])
	var w window
	for i, r := range n.refs[:n.n] {
		if w.set(rows.key(r)); !n.covers(&w) || n.head(&w) != n.heads[i] {
			return fmt.Errorf("member %q does not match its head", rows.member(r))
		}
	}
	if slices.ContainsFunc(n.heads[n.n:], func(head uint32) bool { return head != noHead }) {
		return errors.New("a node has a head without a row")
	}
	return nil
}

func (c checker) checkIndexed(_ int, refs []ref) error {
	for _, r := range refs {
		if member := c.tree.rows.member(r); c.find(member) != r {
			return fmt.Errorf("member index: member %q does not lead to its row", member)
		}
	}
	return nil
}

// checkSegments leaves out those that are split off meanwhile.
func (c checker) checkSegments() error {
	segments, held := slices.Compact(slices.Clone(c.members.directory)), 0
	for _, s := range segments {
		held += int(s.members)
	}
	if held != c.tree.size {
		return fmt.Errorf("%d members for %d rows", held, c.tree.size)
	}
	for _, s := range segments {
		if err := s.check(&c.tree.rows.memory); err != nil {
			return err
		}
		c.pause()
	}
	return nil
}

// check verifies the counts of a segment by taking each member off a copy of them.
func (s *segment) check(rows *memory) error {
	rest := segment{buckets: slices.Clone(s.buckets), members: s.members}
	for i := range rest.buckets {
		b := &rest.buckets[i]
		for slot, tag := range b.tags {
			if tag != 0 {
				rest.remove(hashOf(rows.member(b.refs[slot])), b, slot)
			}
		}
	}
	if rest.members != 0 || slices.ContainsFunc(rest.buckets, func(b bucket) bool { return b.passed != 0 }) {
		return errors.New("a segment's counts do not match its members")
	}
	return nil
}

// checkTallies verifies that each of some tallies spans just the rows that have its score.
func (c checker) checkTallies(from int, tallies []ref) error {
	scores, position := c.scores.Load(), 0
	if from > 0 && len(tallies) > 0 {
		position = c.tree.before(scores.rows.key(tallies[0]))
	} else if from > 0 {
		return nil // the rest were removed meanwhile
	}
	hasScore := func(p int, tally ref) bool {
		return p < c.tree.size && c.tree.root.runs(p, p+1, func(run []ref) bool {
			return bytes.Equal(c.tree.rows.row(run[0]).Score(), scores.rows.key(tally))
		})
	}
	mismatch := errors.New("the tallies do not match the rows")
	for _, tally := range tallies {
		count := int(scores.count(tally))
		if count == 0 || !hasScore(position, tally) || count > 1 && !hasScore(position+count-1, tally) {
			return mismatch
		}
		position += count
	}
	if from+len(tallies) == scores.size && position != c.tree.size {
		return mismatch
	}
	return nil
}

// checkSpace verifies the arena's count, and that no space is given out twice:
// live, retired and vacant rows all start at different addresses.
func (c checker) checkSpace() (err error) {
	fork := c.tree.fork()
	defer fork.Release()
	// While a fork is open no row becomes vacant, so the lists can be kept from writers and handed back as they are.
	rows, retired := c.tree.rows, c.retired
	rows.memory, c.tree.rows.vacant = fork.rows, nil
	c.unlocked(func() { err = rows.checkSpace(fork, retired) })
	c.tree.rows.vacant = rows.vacant
	return err
}

func (a *arena) checkSpace(fork *Fork, retired []ref) error {
	taken := make([]uint64, (a.live+a.dead())/unitBytes/64+1)
	claim := func(r ref) bool {
		if int(r/64) >= len(taken) || taken[r/64]&(1<<(r%64)) != 0 {
			return false
		}
		taken[r/64] |= 1 << (r % 64)
		return true
	}
	claimAll := func(refs []ref) bool {
		return !slices.ContainsFunc(refs, func(r ref) bool { return !claim(r) })
	}
	live := 0
	sound := claimAll(retired) && fork.root.runs(0, fork.size, func(refs []ref) bool {
		for _, r := range refs {
			live += units(row.Size(a.from(r))) * unitBytes
		}
		return claimAll(refs)
	})
	for _, r := range a.vacant {
		for ; sound && r != 0; r = a.nextVacant(r) {
			sound = claim(r)
		}
	}
	switch {
	case !sound:
		return errors.New("the arena gives out a row's space twice")
	case live != a.live:
		return fmt.Errorf("the rows take %d bytes but the arena counts %d", live, a.live)
	}
	return nil
}
