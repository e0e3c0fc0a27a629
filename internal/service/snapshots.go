package service

import (
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/snapshots"
	"github.com/laurel/laurel/internal/store"
)

// Snapshot describes a frozen copy of a board.
type Snapshot struct {
	ID string
	// Period is empty on a board without periods.
	Period string
	// TakenAt is in Unix nanoseconds.
	TakenAt int64
	Total   int
}

func describeSnapshot(b *catalog.Board, s *snapshots.Snapshot) Snapshot {
	return Snapshot{ID: s.ID, Period: b.PeriodName(s.Period.ID), TakenAt: s.At, Total: s.Total}
}

// Snapshots returns up to pageSize of a board's snapshots, newest first, and the
// cursor of the next page if there is one. A public board shows them to anyone.
func (s *Service) Snapshots(ctx context.Context, c Caller, boardID, cursor string, pageSize int) (all []Snapshot, next string, err error) {
	return listByAge(ctx, s, c, boardID, cursor, pageSize, aged[*snapshots.Snapshot, Snapshot]{
		list: func(r store.Reader, b *catalog.Board, before int64, limit int) []*snapshots.Snapshot {
			return snapshots.List(r, b, uint64(before), limit)
		},
		time: func(taken *snapshots.Snapshot) int64 { return int64(taken.Archive.Serial) },
		describe: func(_ store.Reader, b *catalog.Board, taken *snapshots.Snapshot) Snapshot {
			return describeSnapshot(b, taken)
		},
	})
}

// TakeSnapshot freezes a copy of a board's live tables, and returns once it can be read. An empty id is given a number.
func (s *Service) TakeSnapshot(ctx context.Context, c Caller, boardID, id string) (snapshot Snapshot, err error) {
	var job, given string
	err = s.edit(ctx, c, access.Admin, boardID, func(w *scores.Writer) (err error) {
		if w.Board.Seal(w.Tx, "") != nil {
			return problem.New(problem.PeriodClosed, "the present standings of board %q are final: read them as they are", boardID)
		}
		given, job, err = snapshots.Order(w.Tx, &w.Board, id, w.Now)
		s.audit(w.Tx, c, "snapshot.take", boardID, given)
		return err
	})
	if err == nil {
		err = s.jobs.Await(ctx, job)
	}
	if err != nil {
		return snapshot, err
	}
	err = s.inspect(ctx, c, access.Admin, boardID, func(r store.Reader, b *catalog.Board) error {
		taken, err := snapshots.Require(r, b, given)
		if err == nil {
			snapshot = describeSnapshot(b, taken)
		}
		return err
	})
	return snapshot, err
}

// DeleteSnapshot removes a snapshot.
func (s *Service) DeleteSnapshot(ctx context.Context, c Caller, boardID, id string) error {
	return s.edit(ctx, c, access.Admin, boardID, func(w *scores.Writer) error {
		taken, err := snapshots.Require(w.Tx, &w.Board, id)
		if err == nil {
			snapshots.Delete(w.Tx, &w.Board, taken)
			s.audit(w.Tx, c, "snapshot.delete", boardID, id)
		}
		return err
	})
}
