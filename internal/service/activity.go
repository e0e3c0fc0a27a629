package service

import (
	"cmp"
	"context"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/activity"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// FoldActivity moves the notes of who has played from the outbox into the bitmaps, giving way to other writes.
func (s *Service) FoldActivity(ctx context.Context) error {
	return activity.Fold(ctx, s.store, 2*time.Millisecond)
}

// Calendar is the time zone of check-ins and activity, with its present day.
type Calendar struct {
	Timezone string       `json:"timezone"`
	Today    activity.Day `json:"today"`
}

func (s *Service) calendar(r store.Reader) Calendar {
	return Calendar{Timezone: activity.Zone(r), Today: activity.DayAt(r, s.now())}
}

// Calendar returns the server's calendar.
func (s *Service) Calendar(ctx context.Context, c Caller) (calendar Calendar, err error) {
	err = s.oversee(ctx, c, access.Reader, func(r store.Reader) error {
		calendar = s.calendar(r)
		return nil
	})
	return calendar, err
}

// SetTimezone changes the zone in which days begin, on every node. Days that are recorded stay as they are.
func (s *Service) SetTimezone(ctx context.Context, c Caller, zone string) (calendar Calendar, err error) {
	err = s.administer(ctx, c, access.Admin, func(tx store.Tx) error {
		if err := activity.SetZone(tx, zone); err != nil {
			return err
		}
		s.audit(tx, c, "calendar.set", zone, "")
		calendar = s.calendar(tx)
		return nil
	})
	return calendar, err
}

// Dates are the first and last day of a question, such as 2027-01-31. To defaults to today, and From to To.
type Dates struct{ From, To string }

// days checks that c may read activity, and resolves some dates.
func (s *Service) days(ctx context.Context, c Caller, dates Dates) (days activity.Range, today activity.Day, err error) {
	calendar, err := s.Calendar(ctx, c)
	last := cmp.Or(dates.To, calendar.Today.String())
	to, toErr := activity.ParseDay("to", last)
	from, fromErr := activity.ParseDay("from", cmp.Or(dates.From, last))
	switch err = cmp.Or(err, toErr, fromErr); {
	case err != nil:
	case from > to:
		err = problem.New(problem.Invalid, "from is %s, which is after to, %s", from, to)
	case to-from >= limit.ActivityDays:
		err = problem.New(problem.Invalid, "from and to span %d days: the limit is %d", to-from+1, limit.ActivityDays)
	}
	return activity.Range{From: from, To: to}, calendar.Today, err
}

// ActiveDays returns the days among some dates on which a player was active.
func (s *Service) ActiveDays(ctx context.Context, c Caller, player []byte, dates Dates) (asked activity.Range, active []activity.Day, err error) {
	asked, _, err = s.days(ctx, c, dates)
	if err := cmp.Or(err, board.CheckID("player", player)); err != nil {
		return asked, nil, err
	}
	if err := activity.Fold(ctx, s.store, 0); err != nil {
		return asked, nil, err
	}
	err = s.store.View(ctx, func(r store.Reader) error {
		active = activity.DaysOf(r, player, asked)
		return nil
	})
	return asked, active, err
}

// Actives counts the distinct players of some dates and, unless by is empty, of each day, week or month among them.
func (s *Service) Actives(ctx context.Context, c Caller, dates Dates, by activity.Unit) (whole activity.Count, series []activity.Count, err error) {
	days, _, err := s.days(ctx, c, dates)
	if err := cmp.Or(err, cmp.Or(by, activity.Days).Check()); err != nil {
		return whole, nil, err
	}
	return s.activity.Counts(ctx, days, by)
}

// Retention carries out a study of the cohorts of some dates, which set its range.
// It goes by day unless it says otherwise, and has the usual points for its unit unless it names some.
func (s *Service) Retention(ctx context.Context, c Caller, dates Dates, study activity.Study) ([]activity.Cohort, error) {
	days, today, err := s.days(ctx, c, dates)
	study.Range, study.By = days, cmp.Or(study.By, activity.Days)
	switch {
	case len(study.After) > 0:
	case study.By == activity.Days:
		study.After = []int{1, 7, 30}
	default:
		study.After = []int{1, 2, 3}
	}
	err = cmp.Or(err, study.By.Check(), checkRange("the length of after", len(study.After), 1, limit.RetentionPoints))
	for _, after := range study.After {
		err = cmp.Or(err, checkRange("after", after, 1, limit.ActivityDays))
	}
	if err != nil {
		return nil, err
	}
	return s.activity.Retention(ctx, study, today)
}
