// Package schedule divides time into periods, by the calendar, by cron or by
// a fixed length. Times are Unix nanoseconds, and are always passed in.
package schedule

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"
	_ "time/tzdata" // so that a host without zone files has every zone
)

// The ends of time.
const (
	Always = math.MinInt64
	Never  = math.MaxInt64
)

// Manual is the Spec.Every of periods that end only when an operator says so.
const Manual = "manual"

// Spec is a schedule as users write it.
type Spec struct {
	Every     string `json:"every,omitempty"`
	Cron      string `json:"cron,omitempty"`
	Length    string `json:"length,omitempty"`
	Start     string `json:"start,omitempty"`
	WeekStart string `json:"week_start,omitempty"`
	DayStart  string `json:"day_start,omitempty"`
	Timezone  string `json:"timezone,omitempty"`
}

// Schedule is a checked Spec: an endless series of boundaries.
type Schedule struct {
	zone *time.Location
	// At most one of these is set, and none on a manual schedule.
	calendar *calendar
	cron     *crontab
	length   time.Duration

	// start is the beginning of period 1, or Always if the Spec names none.
	start int64
}

// Compile checks a Spec.
func Compile(spec Spec) (s *Schedule, err error) {
	s = &Schedule{start: Always}
	if s.zone, err = LoadZone(spec.Timezone); err != nil {
		return nil, fmt.Errorf("timezone %.64q is unknown: use a name such as UTC or Asia/Shanghai", spec.Timezone)
	}
	switch only := (Spec{Timezone: spec.Timezone, Start: spec.Start}); {
	case spec.Every != "" && spec.Cron+spec.Length != "", spec.Cron != "" && spec.Length != "", spec == only:
		return nil, errors.New("give exactly one of every, cron and length")
	case spec.Every != "" && spec.Start != "":
		return nil, errors.New("start goes with length or cron, not with every")
	case spec.WeekStart != "" && spec.Every != "week":
		return nil, errors.New("week_start goes only with every: week")
	case spec.DayStart != "" && (spec.Every == "" || spec.Every == Manual || spec.Every == "hour"):
		return nil, errors.New("day_start goes only with every: day, week, month, quarter or year")
	case spec.Every == Manual:
	case spec.Every != "":
		s.calendar, err = newCalendar(spec)
	case spec.Cron != "":
		s.cron, err = newCrontab(spec.Cron)
	default:
		s.length, err = ParseDuration("length", spec.Length, time.Second)
	}
	if err == nil && spec.Start != "" {
		s.start, err = ParseTime("start", spec.Start, s.zone)
	}
	return s, err
}

// Next returns the first boundary after t, or Never. A schedule by length
// without a start counts from origin.
func (s *Schedule) Next(t, origin int64) int64 {
	switch {
	case s.calendar != nil:
		return s.calendar.periodAt(t, s.zone).End
	case t < s.start:
		return s.start
	case s.cron != nil:
		return s.cron.after(t, s.zone)
	case s.length > 0:
		if s.start != Always {
			origin = s.start
		}
		return origin + (floorDiv(t-origin, int64(s.length))+1)*int64(s.length)
	}
	return Never
}

// Label names the moment t: by its calendar period, or else by the second.
func (s *Schedule) Label(t int64) string {
	if s.calendar != nil {
		return s.calendar.periodAt(t, s.zone).ID
	}
	return time.Unix(0, t).In(s.zone).Format("2006-01-02T150405")
}

func floorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// maxDuration keeps sums of times and durations within 64 bits.
const maxDuration = 20 * 366 * 24 * time.Hour

var weeksAndDays = regexp.MustCompile(`^(?:(\d{1,4})w)?(?:(\d{1,4})d)?(.*)$`)

// ParseDuration reads a duration such as 90s, 1h30m, 7d or 2w. A day is 24 hours.
func ParseDuration(key, text string, least time.Duration) (d time.Duration, err error) {
	parts := weeksAndDays.FindStringSubmatch(text)
	if parts == nil {
		parts = []string{text, "", "", text}
	}
	if parts[3] != "" || text == "" {
		d, err = time.ParseDuration(parts[3])
	}
	weeks, _ := strconv.Atoi(parts[1])
	days, _ := strconv.Atoi(parts[2])
	switch total := d + time.Duration(7*weeks+days)*24*time.Hour; {
	case err != nil || d < 0:
		return 0, fmt.Errorf("%s %.40q is not a duration: write it like 30s, 5m, 1h30m or 7d", key, text)
	case d > maxDuration || total > maxDuration:
		return 0, fmt.Errorf("%s %s is over 20 years", key, text)
	case total < least:
		return 0, fmt.Errorf("%s %s is under %v", key, text, least)
	default:
		return total, nil
	}
}

// ParseTime reads an RFC 3339 time. With a zone, it also reads a date or a time without an offset.
func ParseTime(key, text string, zone *time.Location) (int64, error) {
	t, err := time.Parse(time.RFC3339, text)
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05", time.DateTime} {
		if wall, wallErr := time.Parse(layout, text); wallErr == nil && zone != nil {
			t, err = firstInstant(wall, zone), nil
		}
	}
	switch {
	case err != nil:
		return 0, fmt.Errorf("%s %.40q is not a time: write it like 2027-01-04T05:00:00+08:00", key, text)
	case t.Year() < 1900 || t.Year() > 2150:
		return 0, fmt.Errorf("%s %s is outside the years 1900 to 2150", key, text)
	}
	return t.UnixNano(), nil
}
