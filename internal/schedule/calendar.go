package schedule

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// calendar is a schedule of hours, days, weeks, months, quarters or years.
type calendar struct {
	unit      string
	weekStart time.Weekday
	dayStart  time.Duration
}

var (
	units    = []string{"hour", "day", "week", "month", "quarter", "year"}
	weekdays = []string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}
)

func newCalendar(spec Spec) (*calendar, error) {
	c := &calendar{unit: spec.Every, weekStart: time.Monday}
	if !slices.Contains(units, c.unit) {
		return nil, fmt.Errorf("every is %.40q: use one of %s, %s", c.unit, strings.Join(units, ", "), Manual)
	}
	if name := strings.ToLower(spec.WeekStart); name != "" {
		day := slices.IndexFunc(weekdays, func(day string) bool { return name == day || name == day[:3] })
		if day < 0 {
			return nil, fmt.Errorf("week_start is %.40q: use a day such as monday", spec.WeekStart)
		}
		c.weekStart = time.Weekday(day)
	}
	if spec.DayStart != "" {
		clock, err := time.Parse("15:04", spec.DayStart)
		if err != nil {
			return nil, fmt.Errorf(`day_start is %.40q: write it like "05:00"`, spec.DayStart)
		}
		c.dayStart = time.Duration(clock.Hour()*60+clock.Minute()) * time.Minute
	}
	return c, nil
}

func (c *calendar) periodAt(t int64, zone *time.Location) Period {
	boundary := func(day time.Time) int64 { return nanos(firstInstant(day.Add(c.dayStart), zone)) }
	first := c.floor(wallAt(time.Unix(0, t), zone).Add(-c.dayStart))
	// A clock that was set back can show an earlier period than the one that has begun.
	for boundary(c.following(first)) <= t {
		first = c.following(first)
	}
	return Period{ID: c.name(first), Start: boundary(first), End: boundary(c.following(first))}
}

func (c *calendar) floor(wall time.Time) time.Time {
	year, month, day := wall.Date()
	switch c.unit {
	case "hour":
		return wall.Truncate(time.Hour)
	case "week":
		day -= int(wall.Weekday()-c.weekStart+7) % 7
	case "month":
		day = 1
	case "quarter":
		month, day = month-(month-1)%3, 1
	case "year":
		month, day = time.January, 1
	}
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func (c *calendar) following(first time.Time) time.Time {
	switch c.unit {
	case "hour":
		return first.Add(time.Hour)
	case "day":
		return first.AddDate(0, 0, 1)
	case "week":
		return first.AddDate(0, 0, 7)
	case "month":
		return first.AddDate(0, 1, 0)
	case "quarter":
		return first.AddDate(0, 3, 0)
	}
	return first.AddDate(1, 0, 0)
}

func (c *calendar) name(first time.Time) string {
	switch c.unit {
	case "hour":
		return first.Format("2006-01-02T15")
	case "day":
		return first.Format(time.DateOnly)
	case "week":
		// A week that starts on another day than Monday takes the ISO week of its middle.
		year, week := first.AddDate(0, 0, 3).ISOWeek()
		return fmt.Sprintf("%d-W%02d", year, week)
	case "month":
		return first.Format("2006-01")
	case "quarter":
		return fmt.Sprintf("%d-Q%d", first.Year(), (first.Month()+2)/3)
	}
	return first.Format("2006")
}
