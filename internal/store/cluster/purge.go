package cluster

import (
	"cmp"
	"context"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/cluster/truth"
)

// Purge implements store.Store. Deleted bytes linger in the keys that divide a
// cold tier, in garbage, in indexes that missed a commit, and in the log.
func (s *Store) Purge(ctx context.Context) error {
	for _, step := range []func(context.Context) error{s.realignTiers, s.reclaim, s.sweep, s.redactLog} {
		if err := step(ctx); err != nil {
			return s.unavailable("The purge", err)
		}
	}
	return nil
}

func (s *Store) realignTiers(ctx context.Context) (err error) {
	for t := range allTables(s.tablePages(ctx, &err)) {
		if t.Order.ID == 0 {
			continue
		}
		err := s.amend(ctx, store.TableRef{TableID: t.Name}, func(e *truth.Edit) bool {
			e.Realign = true
			return e.Table.Order.ID != 0
		})
		if err = cmp.Or(err, s.db.RealignRanges(ctx, t.Order.ID)); err != nil {
			return err
		}
	}
	return err
}

// redactLog empties the log up to a commit of its own, once no index needs that part any more.
func (s *Store) redactLog(ctx context.Context) error {
	var before uint64
	err := s.Update(ctx, func(tx store.Tx) error {
		before = s.mirror.newest().Seq + 1
		tx.Stamp(0)
		return nil
	})
	if err != nil {
		return err
	}
	session := s.db.Read(ctx)
	tables := session.LoggedTables()
	if err := session.Close(); err != nil {
		return err
	}
	for _, t := range tables {
		if err := s.catchUpIndex(ctx, t); err != nil {
			return err
		}
	}
	return s.db.RedactLog(ctx, before)
}

// catchUpIndex also waits for a rebuild, which holds older rows and would need the log.
func (s *Store) catchUpIndex(ctx context.Context, t *record.Table) error {
	state, err := s.lanes.ask(s.key(t.ID), nil).wait(ctx)
	if err != nil || state.Mark.Seq >= t.Mark.Seq {
		return err
	}
	repair := s.mend(store.TableRef{TableID: t.Name})
	if err := await(ctx, repair.done); err != nil {
		return err
	}
	return repair.err
}
