package service

import (
	"cmp"
	"context"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/store"
)

// turnTo points a board at the period that a request names.
func turnTo(r store.Reader, b *catalog.Board, period string) error {
	p, err := moment.Period(r, b, period)
	if err == nil {
		*b = b.In(p)
	}
	return err
}

// Periods returns up to pageSize of a board's periods, newest first, and the
// cursor of the next page if there is one. A public board shows them to anyone.
func (s *Service) Periods(ctx context.Context, c Caller, boardID, cursor string, pageSize int) (periods []seasons.Status, next string, err error) {
	return listByAge(ctx, s, c, boardID, cursor, pageSize, aged[schedule.Period, seasons.Status]{
		list: seasons.Periods,
		time: func(p schedule.Period) int64 { return p.Start },
		describe: func(r store.Reader, b *catalog.Board, p schedule.Period) seasons.Status {
			return seasons.Describe(r, b, p, "", s.now())
		},
	})
}

// PeriodAt returns the period that holds a time, or else the nearest. The zero time is the present.
func (s *Service) PeriodAt(ctx context.Context, c Caller, boardID string, at time.Time) (status seasons.Status, err error) {
	if !at.IsZero() && (at.Before(time.Unix(0, schedule.Always)) || at.After(s.clock().Add(limit.ClockSkew))) {
		return status, problem.New(problem.Invalid, "at must lie between the year 1678 and %v from now, as a submission's does", limit.ClockSkew)
	}
	err = s.inspect(ctx, c, access.Reader, boardID, func(r store.Reader, b *catalog.Board) error {
		if !b.Timed {
			return problem.New(problem.NoPeriod, "board %q has no periods", boardID)
		}
		if !at.IsZero() {
			p, _ := b.PeriodAt(at.UnixNano())
			*b = b.In(p)
		}
		// A period that retention has forgotten has no seal to tell its state.
		if status = seasons.Describe(r, b, b.Period, "", s.now()); status.State == seasons.Ended && b.CheckOpen(r, "", s.now()) != nil {
			status.State = seasons.Closed
		}
		return nil
	})
	return status, err
}

// Close closes the period at an address, or only its partition if it names
// one, and returns once that is archived and paid, or in review. Closing again changes nothing.
// If ctx ends first, the closing goes on without the caller.
func (s *Service) Close(ctx context.Context, c Caller, at Address) (status seasons.Status, err error) {
	if err := s.awaitTopics(ctx, c, at); err != nil {
		return status, err
	}
	var job string
	var period schedule.Period
	err = s.edit(ctx, c, access.Admin, at.Board, func(w *scores.Writer) (err error) {
		if period, err = moment.Period(w.Tx, &w.Board, at.Period); at.Partition != "" {
			err = cmp.Or(err, w.Board.CheckPartition(at.Partition))
		}
		if err == nil {
			job, err = seasons.Close(w.Tx, &w.Board, period, at.Partition, w.Now)
			s.auditTable(w, c, "board.close", period.ID, at.Partition, "", "")
		}
		return err
	})
	if err == nil {
		err = s.jobs.Await(ctx, job)
	}
	if err != nil {
		return status, err
	}
	err = s.inspect(ctx, c, access.Admin, at.Board, func(r store.Reader, b *catalog.Board) error {
		status = seasons.Describe(r, b, period, at.Partition, s.now())
		return nil
	})
	if status.State != seasons.Review {
		status.State = seasons.Closed // even if retention has forgotten it already
	}
	return status, err
}
