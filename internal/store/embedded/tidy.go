package embedded

import (
	"bytes"
	"context"

	"github.com/laurel/laurel/internal/ranktree"
	"github.com/laurel/laurel/internal/store/staging"
)

// tidyStep is how many tables or rows are tidied under one hold of a lock.
const tidyStep = 1024

// untidy is memory that waits to be given back. The writer lock guards it.
type untidy struct {
	bell     bell
	dropped  []*board
	wasteful []*table

	// missed holds the members written to compacting since its copy was begun.
	compacting *table
	missed     [][]byte
}

func (u *untidy) addDropped(b *board) {
	u.dropped = append(u.dropped, b)
	u.bell.ring()
}

func (u *untidy) noteWrites(t *table, rows []staging.RowChange) {
	switch {
	case t == u.compacting:
		for _, r := range rows {
			u.missed = append(u.missed, bytes.Clone(r.Member))
		}
	case t.wasteful || !t.tree.Wasteful():
	case t.tree.Len() <= smallRows:
		t.use(t.tree.Compacted())
	default:
		u.addWasteful(t)
	}
}

func (u *untidy) addWasteful(t *table) {
	t.wasteful, u.wasteful = true, append(u.wasteful, t)
	u.bell.ring()
}

func (s *Store) tidyTables(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.tables.untidy.bell:
			if s.sweep() || s.compactNext(ctx) {
				s.tables.untidy.bell.ring()
			}
		}
	}
}

// sweep removes some tables of dropped boards, and reports whether there were any.
func (s *Store) sweep() bool {
	s.lockBoth()
	defer s.unlockBoth()
	u, swept := &s.tables.untidy, 0
	for ; len(u.dropped) > 0; u.dropped = u.dropped[1:] {
		b := u.dropped[0]
		if b.whole != nil {
			s.tables.remove(b.whole)
			swept++
		}
		for _, t := range b.named {
			if swept >= tidyStep {
				break
			}
			s.tables.remove(t)
			swept++
		}
		if swept >= tidyStep {
			break
		}
		u.dropped[0] = nil
	}
	if swept > 0 {
		s.chores.checkpoint.ring()
	}
	return swept > 0
}

// compactNext copies a wasteful table while it is read and written, brings the
// copy up to date and swaps it in. It reports whether a table was waiting.
func (s *Store) compactNext(ctx context.Context) bool {
	u := &s.tables.untidy
	s.writer.Lock()
	if len(u.wasteful) == 0 {
		s.writer.Unlock()
		return false
	}
	t := u.wasteful[0]
	u.wasteful[0], u.wasteful, u.compacting = nil, u.wasteful[1:], t
	held, wantsScores := hold(t, nil), t.wantsScores
	t.wantsScores = false
	s.writer.Unlock()

	fresh, err := held.copy(ctx)
	held.release()
	if err == nil && (held.ref.Dense || wantsScores) {
		fresh.IndexScores()
	}
	for left := 0; err == nil; err = ctx.Err() {
		if left = s.catchUp(t, fresh, left); left == 0 {
			return true
		}
	}
	if ctx.Err() == nil {
		s.opts.Logger.Error("cannot compact a table", "table", t.id.String(), "error", err)
	}
	s.writer.Lock()
	defer s.writer.Unlock()
	u.compacting, u.missed = nil, nil
	return true
}

// catchUp gives fresh some of the writes that it missed, always more than came
// since the last call, and returns how many are left. With the last one it
// swaps fresh in.
func (s *Store) catchUp(t *table, fresh *ranktree.Table, leftBefore int) (left int) {
	s.writer.Lock()
	defer s.writer.Unlock()
	u := &s.tables.untidy
	step := tidyStep
	if leftBefore > 0 {
		step += 2 * (len(u.missed) - leftBefore)
	}
	left = max(0, len(u.missed)-step)
	for _, member := range u.missed[left:] {
		if r := t.tree.Get(member); r != nil {
			fresh.Put(r)
		} else {
			fresh.Delete(member)
		}
	}
	if u.missed = u.missed[:left]; left == 0 {
		s.mu.Lock()
		t.use(fresh)
		s.mu.Unlock()
		t.wasteful, u.compacting, u.missed = false, nil, nil
	}
	return left
}
