package embedded

import (
	"bytes"
	"errors"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store/staging"
)

// A group is cut short at this size, which bounds how long readers wait for it to be published.
const maxGroupBytes = 1 << 20

// A transaction must fit into one Pebble batch, with room to spare on 32-bit systems.
const maxCommitBytes = 1 << 30

// committer is the memory that one commit leaves for the next.
type committer struct {
	batch  staging.Batch
	base   base
	disk   *pebble.Batch
	key    []byte
	record []byte
}

// commitGroup settles the first requests of group.
func (s *Store) commitGroup(group []*staging.Request) (settled int) {
	s.writer.Lock()
	defer s.writer.Unlock()
	err := s.writable()
	if err == nil {
		var c *staging.Commit
		if c, group, err = s.decide(group); err == nil && !c.Empty() {
			start := time.Now()
			err = s.commit(c)
			s.queue.SetLinger(lingerAfter(time.Since(start), s.committer.batch.Bytes()))
		}
	}
	if err != nil {
		// This replaces refusals too: they may rest on writes that did not happen.
		for _, r := range group {
			r.Err = err
		}
	}
	return len(group)
}

// lingerAfter says how long to wait for the writers of a commit to come back. Without
// that they split into two groups that take turns, which a slow disk makes costly.
func lingerAfter(took time.Duration, bytes int) time.Duration {
	const slowSync, longest, smallCommit = 2 * time.Millisecond, 5 * time.Millisecond, 64 << 10
	if took < slowSync || bytes > smallCommit {
		return 0
	}
	return min(took/8, longest)
}

// decide runs as many of the requests as one commit can take, and returns those.
func (s *Store) decide(group []*staging.Request) (*staging.Commit, []*staging.Request, error) {
	batch, base := &s.committer.batch, &s.committer.base
	for {
		base.store = s
		batch.Reset(base, s.stamp)
		for i, r := range group {
			if r.Err = batch.Run(r.Write); batch.Bytes() >= maxGroupBytes {
				group = group[:i+1]
				break
			}
		}
		s.blocks.commitReads.Add(base.reads)
		if err := base.finish(); err != nil {
			return nil, group, err
		}
		c := batch.Commit()
		err := s.tables.checkRoom(c)
		if batch.Bytes() > maxCommitBytes {
			err = problem.New(problem.TooLarge, "one transaction may write %d MiB: split it", maxCommitBytes>>20)
		}
		if err == nil || len(group) == 1 {
			return c, group, err
		}
		group = group[:len(group)/2] // closes in on the request that does not fit
	}
}

func (s *Store) commit(c *staging.Commit) error {
	if err := s.write(c); err != nil {
		s.db.fence.close(err)
		return s.writable()
	}
	s.committer.batch.Committed()
	s.publish(c)
	if s.journal.overgrown(s.opts.minJournalBytes) {
		s.chores.checkpoint.ring()
	}
	return nil
}

func (s *Store) write(c *staging.Commit) error {
	w := &s.committer
	w.key = appendJournalKey(w.key[:0], s.journal.last+1)
	record := appendRecord(w.record[:0], c)
	if cap(record) <= 4*maxGroupBytes {
		w.record = record
	}
	err := errors.Join(w.disk.Set(w.key, record, nil), w.disk.Merge(tallyKey, oneCommit, nil))
	for _, p := range c.Pairs {
		if p.Value == nil {
			err = errors.Join(err, w.disk.Delete(p.Key, nil))
		} else {
			err = errors.Join(err, w.disk.Set(p.Key, p.Value, nil))
		}
	}
	for _, r := range c.Discards {
		if bytes.Compare(r.From, r.To) < 0 {
			err = errors.Join(err, w.disk.DeleteRange(r.From, r.To, nil))
		}
	}
	if err != nil {
		return err
	}
	if err := s.db.commit(w.disk); err != nil {
		return err
	}
	s.journal.add(record)
	return s.head.set(s.journal.last)
}

func (s *Store) publish(c *staging.Commit) {
	keyed := s.keyed
	if len(c.Pairs)+len(c.Discards) > 0 {
		keyed = s.db.NewSnapshot()
	}

	s.filterKeys(c.Pairs)
	s.tables.prepare(c)

	s.mu.Lock()
	s.tables.apply(c)
	for _, p := range c.Pairs {
		switch {
		case !p.Key.Space().Resident():
			s.hot.update(p)
		case p.Value == nil:
			delete(s.resident, string(p.Key))
		default:
			s.resident[string(p.Key)] = bytes.Clone(p.Value)
		}
	}
	s.stamp = c.Stamp
	keyed, s.keyed = s.keyed, keyed
	s.mu.Unlock()

	if keyed != s.keyed {
		_ = keyed.Close() // never fails
	}
}
