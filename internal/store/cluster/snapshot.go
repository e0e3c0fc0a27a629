package cluster

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/cluster/truth"
)

// maxSnapshots bounds the connections that slow readers hold. Without it they
// could take all that MySQL allows, and leave none for writes.
const maxSnapshots = 16

var errSnapshots = problem.New(problem.Unavailable, "this node is busy with %d exports or backups: try again when one has ended", maxSnapshots)

// snapshot is an open MySQL transaction. Redis has no part in it.
type snapshot struct {
	store   *Store
	session *truth.Session
	cancel  context.CancelFunc
	leave   func()
	stamp   int64
	whole   bool
	tables  []*record.Table
	passing int // the size of the table that Rows is at
}

// Snapshot implements store.Store.
func (s *Store) Snapshot(ctx context.Context, tables ...store.TableID) (store.Snapshot, error) {
	turn, stop := context.WithTimeout(ctx, patience)
	defer stop()
	select {
	case s.snapshots <- struct{}{}:
	case <-turn.Done():
		return nil, errSnapshots
	}
	// The transaction outlives this call, but each call's context can end it.
	life, cancel := context.WithCancel(s.life)
	defer context.AfterFunc(ctx, cancel)()
	snap := &snapshot{store: s, session: s.db.Snapshot(life), cancel: cancel, whole: len(tables) == 0}
	snap.leave = sync.OnceFunc(func() { <-s.snapshots })
	found := make(map[store.TableID]bool)
	snap.session.Tables(tables, func(t *record.Table) {
		if !found[t.Name] {
			found[t.Name], snap.tables = true, append(snap.tables, t)
		}
	})
	snap.stamp = snap.session.Head().Stamp
	if err := snap.session.Err(); err != nil {
		_ = snap.Close()
		return nil, s.unavailable("MySQL", err)
	}
	if len(tables) == 1 {
		slices.SortFunc(snap.tables, func(a, b *record.Table) int { return cmp.Compare(a.Name.Partition, b.Name.Partition) })
	}
	return snap, nil
}

func (s *snapshot) Stamp() int64 { return s.stamp }

func (s *snapshot) Len() int { return s.passing }

func (s *snapshot) Rows(ctx context.Context, visit func(store.TableID, []byte) error) error {
	defer context.AfterFunc(ctx, s.cancel)()
	tables := slices.Values(s.tables)
	if s.whole {
		tables = allTables(s.session.TablesAfter)
	}
	for t := range tables {
		s.passing = t.Rows
		if err := s.session.SortedRows(t, func(rows []byte) error { return visit(t.Name, rows) }); err != nil {
			return s.result(ctx, err)
		}
	}
	return s.result(ctx, nil)
}

func (s *snapshot) Pairs(ctx context.Context, visit func(store.Pair) error) error {
	if !s.whole {
		return nil
	}
	defer context.AfterFunc(ctx, s.cancel)()
	return s.result(ctx, s.session.AllPairs(visit))
}

// result tells a failure of MySQL from the visitor's own error.
func (s *snapshot) result(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return cmp.Or(s.store.unavailable("MySQL", s.session.Err()), err)
}

// Close has nothing to report: the snapshot wrote nothing, and failed reads have said so.
func (s *snapshot) Close() error {
	_ = s.session.Close()
	s.cancel()
	s.leave()
	return nil
}

// allTables yields the tables with rows, given a way to page through them.
func allTables(page func(after uint64) []*record.Table) iter.Seq[*record.Table] {
	return func(yield func(*record.Table) bool) {
		for tables := page(0); len(tables) > 0; tables = page(tables[len(tables)-1].ID) {
			for _, t := range tables {
				if !yield(t) {
					return
				}
			}
		}
	}
}
