package embedded

import (
	"context"
	"slices"
	"sync"

	"github.com/cockroachdb/pebble/v2"

	"github.com/laurel/laurel/internal/pace"
	"github.com/laurel/laurel/internal/store"
)

// A scan takes about this many rows, or pairs, at a time.
const runRows = 1024

// snapshot implements store.Snapshot, and is what a checkpoint is written from.
//
// Opening one touches no table. Each is taken when the scan reaches it or just
// before its first change after the moment, whichever comes first. The scan
// works under Store.mu's read lock and preserve under its write lock.
type snapshot struct {
	store    *Store
	moment   uint64 // on the tables' clock
	stamp    int64
	released bool
	passing  int // the size of the table that Rows is at

	selection selection
	preserved []heldTable

	reading sync.Mutex // keeps pairs open while it is read
	pairs   *pebble.Iterator
}

// Snapshot implements store.Store.
func (s *Store) Snapshot(_ context.Context, tables ...store.TableID) (store.Snapshot, error) {
	if len(tables) == 1 && tables[0].Partition == store.AllPartitions {
		return s.snapshotPartitions(tables[0])
	}
	named := newNamedTables(tables)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errClosed
	}
	if len(tables) > 0 {
		for id := range named.boards {
			named.boards[id] = s.tables.boards[id]
		}
		return s.openSnapshot(named), nil
	}
	pairs, err := s.keyed.NewIter(&pebble.IterOptions{LowerBound: keyedStart})
	if err != nil {
		return nil, unreadable(err)
	}
	snap := s.openSnapshot(s.tables.every())
	snap.pairs = pairs
	return snap, nil
}

func (s *Store) snapshotPartitions(of store.TableID) (store.Snapshot, error) {
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		return nil, errClosed
	}
	partitions := s.tables.everyPartition(of)
	snap := s.openSnapshot(partitions)
	s.mu.Unlock()
	slices.Sort(partitions.order)
	return snap, nil
}

func (s *Store) openSnapshot(of selection) *snapshot {
	snap := &snapshot{store: s, moment: s.tables.clock, stamp: s.stamp, selection: of}
	s.tables.clock++ // so that even a sweep counts as a later change
	s.tables.snapshots = append(s.tables.snapshots, snap)
	return snap
}

// asAtMoment reports whether t was there at the moment and has not changed since.
func (s *snapshot) asAtMoment(t *table) bool {
	return t.changed <= s.moment && (t.board.dropped == 0 || t.board.dropped > s.moment)
}

func (s *snapshot) preserve(t *table) {
	if s.asAtMoment(t) && s.selection.claim(t) {
		s.preserved = append(s.preserved, hold(t, nil))
	}
}

// take returns a table that has not been taken yet.
func (s *snapshot) take(buffer []byte) (h heldTable, ok bool, err error) {
	s.store.mu.RLock()
	defer s.store.mu.RUnlock()
	if s.released {
		return h, false, errClosed
	}
	if last := len(s.preserved) - 1; last >= 0 {
		h, s.preserved[last], s.preserved = s.preserved[last], heldTable{}, s.preserved[:last]
		return h, true, nil
	}
	for t, more := s.selection.next(); more; t, more = s.selection.next() {
		if t != nil && s.asAtMoment(t) {
			return hold(t, buffer), true, nil
		}
	}
	return h, false, nil
}

func (s *snapshot) scan(visit func(*heldTable) error) (err error) {
	var h heldTable
	for ok := true; ok && err == nil; {
		if h, ok, err = s.take(h.rows); ok {
			err = visit(&h)
			h.release()
		}
	}
	return err
}

func (s *snapshot) Stamp() int64 { return s.stamp }

func (s *snapshot) Len() int { return s.passing }

func (s *snapshot) Rows(ctx context.Context, visit func(store.TableID, []byte) error) error {
	return s.scan(func(t *heldTable) error {
		s.passing = t.size
		return t.eachRun(ctx, func(rows []byte) error { return visit(t.ref.TableID, rows) })
	})
}

func (s *snapshot) Pairs(ctx context.Context, visit func(store.Pair) error) error {
	if s.pairs == nil {
		return nil
	}
	var run []store.Pair
	var pacer pace.Pacer
	for move := s.pairs.First; ; move = s.pairs.Next {
		pacer.Step()
		var err error
		if run, err = s.takePairs(run[:0], move); err != nil {
			return err
		}
		for _, p := range run {
			if err := visit(p); err != nil {
				return err
			}
		}
		if err := ctx.Err(); err != nil || len(run) < runRows {
			return err
		}
	}
}

// takePairs copies a run of pairs, so that visiting them does not hold up Store.Close.
func (s *snapshot) takePairs(run []store.Pair, move func() bool) ([]store.Pair, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	if s.released {
		return nil, errClosed
	}
	for ; len(run) < runRows && move(); move = s.pairs.Next {
		value, err := s.pairs.ValueAndErr()
		if err != nil {
			return nil, unreadable(err)
		}
		run = append(run, clonePair(store.Pair{Key: s.pairs.Key(), Value: value}))
	}
	if err := s.pairs.Error(); err != nil {
		return nil, unreadable(err)
	}
	return run, nil
}

func (s *snapshot) Close() error {
	s.store.mu.Lock()
	defer s.store.mu.Unlock()
	return s.release()
}

func (s *snapshot) release() error {
	s.reading.Lock()
	defer s.reading.Unlock()
	if s.released {
		return nil
	}
	s.released = true
	tables := s.store.tables
	tables.snapshots = slices.DeleteFunc(tables.snapshots, func(open *snapshot) bool { return open == s })
	for _, h := range s.preserved {
		h.release()
	}
	s.preserved = nil
	if s.pairs == nil {
		return nil
	}
	return s.pairs.Close()
}
