package ranktree

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/laurel/laurel/internal/row"
)

// Check verifies, in O(n), that the table's structures are sound and agree with
// each other. It returns the first fault.
func (t *Table) Check() error {
	if t.large == nil {
		return t.small.check()
	}
	return t.large.check()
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

func (t *indexed) check() error {
	if err := t.tree.check(); err != nil {
		return err
	}
	if err := t.checkMembers(); err != nil {
		return fmt.Errorf("member index: %w", err)
	}
	if scores := t.scores.Load(); scores != nil {
		if err := scores.checkAgainst(&t.tree); err != nil {
			return fmt.Errorf("distinct scores: %w", err)
		}
	}
	return t.checkSpace()
}

func (t *tree) check() error {
	if _, err := t.root.check(&t.rows.memory, 0); err != nil {
		return err
	}
	if size := t.root.size(); size != t.size {
		return fmt.Errorf("the tree holds %d rows but counts %d", size, t.size)
	}
	var last []byte
	live := 0
	for r := range t.all() {
		if bytes.Compare(last, r.Key()) >= 0 {
			return fmt.Errorf("member %q is out of order", r.Member())
		}
		last = r.Key()
		live += units(len(r)) * unitBytes
	}
	if live != t.rows.live {
		return fmt.Errorf("the rows take %d bytes but the arena counts %d", live, t.rows.live)
	}
	return nil
}

// check verifies the nodes of s, and returns its height.
func (s subtree) check(rows *memory, fewest int) (height int, err error) {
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
		below, err := child.check(rows, minFill)
		switch {
		case err != nil:
			return 0, err
		case i > 0 && below+1 != height:
			return 0, errors.New("leaves lie at different depths")
		case child.refs[0] != s.refs[i]:
			return 0, errors.New("a branch names the wrong row as a child's first")
		case child.size() != int(s.branch.counts[i]):
			return 0, fmt.Errorf("a branch counts %d rows in a child of %d", s.branch.counts[i], child.size())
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

func (t *indexed) checkMembers() error {
	held := 0
	for i, s := range t.members.directory {
		if i > 0 && s == t.members.directory[i-1] {
			continue
		}
		if err := s.check(&t.tree.rows.memory); err != nil {
			return err
		}
		held += int(s.members)
	}
	if held != t.tree.size {
		return fmt.Errorf("%d members for %d rows", held, t.tree.size)
	}
	for r := range t.tree.all() {
		if found := t.find(r.Member()); found == 0 || &t.tree.rows.from(found)[0] != &r[0] {
			return fmt.Errorf("member %q does not lead to its row", r.Member())
		}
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

func (s *scoreSet) checkAgainst(table *tree) error {
	if err := s.check(); err != nil {
		return err
	}
	want := scoresOf(table)
	if !bytes.Equal(s.root.appendRows(nil, &s.rows.memory, 0, s.size), want.root.appendRows(nil, &want.rows.memory, 0, want.size)) {
		return errors.New("the tallies do not match the rows")
	}
	return nil
}

// checkSpace verifies that no space is given out twice: live, retired and
// vacant rows all start at different addresses.
func (t *indexed) checkSpace() error {
	rows := &t.tree.rows
	taken := make([]uint64, (rows.live+rows.dead())/unitBytes/64+1)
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
	sound := t.tree.root.runs(0, t.tree.size, claimAll) && claimAll(t.retired)
	for _, r := range rows.vacant {
		for ; sound && r != 0; r = rows.nextVacant(r) {
			sound = claim(r)
		}
	}
	if !sound {
		return errors.New("the arena gives out a row's space twice")
	}
	return nil
}
