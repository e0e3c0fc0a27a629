package service

import (
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

const maxPreviewedPeriods = 100

// PreviewSchedule returns the present period and those after it, as they would be if
// a board were given spec now. Without a boardID, it is a new board.
func (s *Service) PreviewSchedule(ctx context.Context, c Caller, boardID string, spec schedule.Spec, count int) ([]schedule.Period, error) {
	if err := c.Require(access.Reader); err != nil {
		return nil, err
	}
	if count < 1 || count > maxPreviewedPeriods {
		return nil, problem.New(problem.Invalid, "limit is %d: ask for 1 to %d periods", count, maxPreviewedPeriods)
	}
	now := s.now()
	eras, err := schedule.Begin(spec, now)
	if err != nil {
		return nil, problem.New(problem.Invalid, "%v", err)
	}
	if boardID != "" {
		err = s.inspect(ctx, c, access.Reader, boardID, func(r store.Reader, b *catalog.Board) (err error) {
			if b.Timeline != nil {
				eras, err = changedEras(r, b, spec, now)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	timeline, err := schedule.NewTimeline(eras)
	if err != nil {
		return nil, err
	}
	var periods []schedule.Period
	for at := now; len(periods) < count && at != schedule.Never; {
		period, _ := timeline.At(at)
		periods, at = append(periods, period), period.End
	}
	return periods, nil
}
