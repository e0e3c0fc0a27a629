package cluster

import (
	"context"
	"errors"
	"math/bits"
	"strings"
	"sync"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/index"
	"github.com/laurel/laurel/internal/store/cluster/record"
)

const (
	// smallRows is the size of an index that is built in a few milliseconds.
	smallRows = 2000
	// buildsPerSize is how many indexes of about one size a node builds at once.
	buildsPerSize = 3
	maxBuilds     = 4
	retryPause    = 100 * time.Millisecond
)

var errRebuilding = problem.New(problem.Unavailable, "the board's index is being rebuilt: try again shortly")

// menders keeps a node to one repair of a table at a time.
type menders struct {
	mu      sync.Mutex
	running map[store.TableID]*mending
	// turns has a semaphore for each size of index, so that a small one never
	// waits for a large one.
	turns map[int]chan struct{}
}

// mending is the repair of one index. As an error, it says that a transaction
// can be tried again when the repair is done.
type mending struct {
	ref store.TableRef
	// slow is closed if the repair will take more than a moment, or the write lock.
	slow     chan struct{}
	markSlow func()
	done     chan struct{}
	err      error
}

func (m *mending) Error() string { return errRebuilding.Error() }

func (m *mending) wait(ctx context.Context, deadline time.Time) error {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	if ctx.Err() != nil || await(ctx, m.done) != nil {
		return errRebuilding
	}
	return m.err
}

func ownName(name store.TableID) store.TableID {
	name.Period, name.Partition = strings.Clone(name.Period), strings.Clone(name.Partition)
	return name
}

func newMending(ref store.TableRef) *mending {
	ref.TableID = ownName(ref.TableID)
	m := &mending{ref: ref, slow: make(chan struct{}), done: make(chan struct{})}
	m.markSlow = sync.OnceFunc(func() { close(m.slow) })
	return m
}

// mend starts to bring a table's index up to date, or joins the repair that is
// under way. That one may aim too low, so callers look again when it is done.
func (s *Store) mend(ref store.TableRef) *mending {
	all := &s.menders
	all.mu.Lock()
	defer all.mu.Unlock()
	if m := all.running[ref.TableID]; m != nil {
		return m
	}
	m := newMending(ref)
	if !s.spawn(func() { s.runMending(m) }) {
		m.err = errClosed
		close(m.done)
		return m
	}
	if all.running == nil {
		all.running = make(map[store.TableID]*mending)
	}
	all.running[m.ref.TableID] = m
	return m
}

func (s *Store) runMending(m *mending) {
	if m.err = s.unavailable("Repairing the index", s.repairIndex(s.life, m)); m.err != nil {
		// Until it is forgotten, the failure answers for those who would try again at once.
		close(m.done)
		pause(s.life, retryPause)
	} else {
		defer close(m.done)
	}
	s.menders.mu.Lock()
	defer s.menders.mu.Unlock()
	delete(s.menders.running, m.ref.TableID)
}

func (s *Store) repairIndex(ctx context.Context, m *mending) error {
	for builds := 0; builds < maxBuilds; {
		session := s.db.Read(ctx)
		table := session.Table(m.ref.TableID)
		if err := session.Close(); err != nil || table.ID == 0 {
			return err
		}
		key := s.key(table.ID)
		state, err := s.replay(ctx, key, table.Mark)
		if err != nil {
			return err
		}
		lineage := ours
		if state.Mark != table.Mark {
			if lineage, err = s.lineage(ctx, state.Mark); err != nil {
				return err
			}
		}

		built := true
		switch {
		case lineage == foreign:
			m.markSlow()
			err = s.leaveSpace(ctx, key.Space)
		case lineage == ours && state.Mark.Seq >= table.Mark.Seq && (state.Dense || !m.ref.Dense):
			return nil
		default:
			built, err = s.rebuild(ctx, m, table, m.ref.Dense || state.Dense)
		}
		if err != nil {
			return err
		}
		if built {
			builds++
		} else if !pause(ctx, retryPause) {
			return ctx.Err()
		}
	}
	return errors.New("the index does not last in Redis: it may be short of memory")
}

// replay applies logged changes until the index reaches target or none fits.
func (s *Store) replay(ctx context.Context, key index.Key, target record.Mark) (index.State, error) {
	state, err := s.lanes.ask(key, nil).wait(ctx)
	for err == nil && state.Mark.Seq > 0 && state.Mark.Seq < target.Seq {
		session := s.db.Read(ctx)
		changes := session.Changes(key.Table, state.Mark.Seq)
		if err := session.Close(); err != nil || len(changes) == 0 || changes[0].Prev != state.Mark {
			return state, err
		}
		stepCtx, cancel := context.WithTimeout(ctx, patience)
		state, err = s.redis.Step(stepCtx, key, false, changes, nil)
		cancel()
	}
	return state, err
}

// lineage is what the log says about a mark found in Redis.
type lineage int

const (
	ours lineage = iota
	foreign
	forgotten
)

func (s *Store) lineage(ctx context.Context, mark record.Mark) (lineage, error) {
	if mark == (record.Mark{}) {
		return forgotten, nil
	}
	session := s.db.Read(ctx)
	head, logged := session.Head(), session.MarkAt(mark.Seq)
	switch err := session.Close(); {
	case err != nil:
		return forgotten, err
	case logged == mark:
		return ours, nil
	case logged.Seq != 0 || mark.Seq > head.Seq:
		return foreign, nil
	}
	return forgotten, nil
}

// leaveSpace moves all nodes to new Redis keys. This database was restored or
// is a copy, and the other history may still be using the old ones.
func (s *Store) leaveSpace(ctx context.Context, space uint64) error {
	s.log.Warn("Redis holds commits that MySQL does not know, as after a restore: rebuilding under new keys")
	err := s.queue.Submit(ctx, func(store.Tx) error {
		s.writer.base.leaveSpace = s.writer.base.leaveSpace || s.space() == space
		return nil
	})
	if err != nil {
		return err
	}
	return s.redis.Announce(ctx, s.space())
}

// rebuild reports false if another node is at it already.
func (s *Store) rebuild(ctx context.Context, m *mending, table *record.Table, dense bool) (bool, error) {
	large := table.Indexed > smallRows
	if large {
		m.markSlow()
	}
	turn := s.menders.turn(table.Indexed)
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return false, ctx.Err()
	}
	if large {
		release, err := s.redis.Claim(ctx, s.key(table.ID))
		if release == nil {
			return false, err
		}
		defer release()
	}

	start, session := time.Now(), s.db.Snapshot(ctx)
	defer session.Close()
	if table = session.Table(table.Name); table.ID == 0 {
		return true, session.Err()
	}
	err := s.redis.Build(ctx, s.key(table.ID), table, dense, func(visit func([]byte) error) error {
		return session.IndexedRows(table, visit)
	})
	if large && err == nil {
		s.log.Info("built an index in Redis", "table", table.Name.String(), "rows", table.Indexed, "took", time.Since(start))
	}
	return true, err
}

func (all *menders) turn(rows int) chan struct{} {
	all.mu.Lock()
	defer all.mu.Unlock()
	size := bits.Len(uint(rows/smallRows)) / 2
	if all.turns == nil {
		all.turns = make(map[int]chan struct{})
	}
	if all.turns[size] == nil {
		all.turns[size] = make(chan struct{}, buildsPerSize)
	}
	return all.turns[size]
}

func (all *menders) busy(name store.TableID) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.running[name] != nil
}
