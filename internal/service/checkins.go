package service

import (
	"context"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/activity"
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/checkin"
	"github.com/laurel/laurel/internal/store"
)

// CheckIn checks a player in on the day of at, or today if that is nil. It returns
// their calendar with that day's month, and whether the day is new to it.
func (s *Service) CheckIn(ctx context.Context, c Caller, player []byte, at *time.Time) (calendar checkin.Calendar, added bool, err error) {
	if err := board.CheckID("player", player); err != nil {
		return calendar, false, err
	}
	if at != nil {
		if err := board.CheckTime(*at, s.now()); err != nil {
			return calendar, false, err
		}
	}
	err = s.administer(ctx, c, access.Writer, func(tx store.Tx) error {
		now := s.now()
		when, dated := now, int64(ban.Undated)
		if at != nil {
			when, dated = at.UnixNano(), at.UnixNano()
		}
		added = checkin.Add(tx, player, when)
		calendar = checkin.Read(tx, player, activity.Months.Around(activity.DayAt(tx, when), 0), now)
		return ban.Check(tx, player, dated)
	})
	return calendar, added, err
}

// Checkins returns a player's calendar with the days of a month such as 2027-01, or of this one if that is empty.
func (s *Service) Checkins(ctx context.Context, c Caller, player []byte, month string) (calendar checkin.Calendar, err error) {
	if err := board.CheckID("player", player); err != nil {
		return calendar, err
	}
	err = s.oversee(ctx, c, access.Reader, func(r store.Reader) (err error) {
		now := s.now()
		days := activity.Months.Around(activity.DayAt(r, now), 0)
		if month != "" {
			days, err = activity.ParseMonth(month)
		}
		calendar = checkin.Read(r, player, days, now)
		return err
	})
	return calendar, err
}
