package activity

import (
	"bytes"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// Day is a date, as days since 1970-01-01. It has no time zone.
type Day int32

const secondsPerDay = 24 * 60 * 60

// dayOf returns the date that a clock in t's zone shows.
func dayOf(t time.Time) Day {
	year, month, day := t.Date()
	return Day(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// ParseDay reads a date; what names it in the error.
func ParseDay(what, text string) (Day, error) {
	t, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return 0, problem.New(problem.Invalid, "%s is %.40q: give a date such as 2027-01-31", what, text)
	}
	return dayOf(t), nil
}

// ParseMonth reads a month and returns its days.
func ParseMonth(text string) (Range, error) {
	t, err := time.Parse("2006-01", text)
	if err != nil {
		return Range{}, problem.New(problem.Invalid, "month is %.40q: give one such as 2027-01", text)
	}
	return Months.Around(dayOf(t), 0), nil
}

func (d Day) midnight() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

func (d Day) String() string { return d.midnight().Format(time.DateOnly) }

// MarshalText implements encoding.TextMarshaler.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// ordinalBias makes every date from the year 0 on positive. It is a multiple of every span.
const ordinalBias = 1 << 20

// Ordinal numbers the days in order with numbers that are not negative.
func (d Day) Ordinal() uint32 { return uint32(d + ordinalBias) }

// FromOrdinal is the inverse of Day.Ordinal.
func FromOrdinal(n uint32) Day { return Day(n) - ordinalBias }

// Range is the days From to To, both included.
type Range struct {
	From Day `json:"from"`
	To   Day `json:"to"`
}

// Holds reports whether d lies in r.
func (r Range) Holds(d Day) bool { return r.From <= d && d <= r.To }

// Unit divides the calendar.
type Unit string

// The units. Weeks start on Monday.
const (
	Days   Unit = "day"
	Weeks  Unit = "week"
	Months Unit = "month"
)

// Check refuses an unknown unit.
func (u Unit) Check() error {
	if u != Days && u != Weeks && u != Months {
		return problem.New(problem.Invalid, "by is %.40q: use day, week or month", string(u))
	}
	return nil
}

// Around returns the day, week or month that comes offset such units after the one that holds d.
func (u Unit) Around(d Day, offset int) Range {
	t := d.midnight()
	switch u {
	case Weeks:
		monday := d - Day(t.Weekday()+6)%7 + Day(7*offset)
		return Range{From: monday, To: monday + 6}
	case Months:
		first := time.Date(t.Year(), t.Month()+time.Month(offset), 1, 0, 0, 0, 0, time.UTC)
		return Range{From: dayOf(first), To: dayOf(first.AddDate(0, 1, -1))}
	default:
		return Range{From: d + Day(offset), To: d + Day(offset)}
	}
}

// Covering returns the whole days, weeks or months that share a day with r.
func (u Unit) Covering(r Range) (units []Range) {
	for next := u.Around(r.From, 0); next.From <= r.To; next = u.Around(next.From, 1) {
		units = append(units, next)
	}
	return units
}

// settings is the one resident record that Note reads: the epochs, then the name of the time zone.
type settings []byte

var (
	settingsKey     = store.Settings.Key().Text("activity")
	defaultSettings = append(make(settings, epochBytes), "UTC"...)
)

func settingsOf(r store.Reader) settings {
	if s := r.Get(settingsKey); s != nil {
		return s
	}
	return defaultSettings
}

func (s settings) zone() []byte { return s[epochBytes:] }

// Zone returns the name of the time zone in which days begin and end.
func Zone(r store.Reader) string { return string(settingsOf(r).zone()) }

// SetZone changes the time zone for all that happens from now on.
func SetZone(tx store.Tx, name string) error {
	if _, err := schedule.LoadZone(name); err != nil || name == "" {
		return problem.New(problem.Invalid, "timezone is %.80q: give an IANA name such as Asia/Shanghai", name)
	}
	tx.Put(settingsKey, append(bytes.Clone(settingsOf(tx)[:epochBytes]), name...))
	return nil
}

// DayAt returns the day of a time in Unix nanoseconds.
func DayAt(r store.Reader, at int64) Day { return settingsOf(r).dayAt(at) }

// quarter is the day of one quarter of an hour in a zone. Present-day zones change date only between quarters.
type quarter struct {
	zone     string
	location *time.Location
	index    int64
	day      Day
}

// lastQuarter spares nearly every write the calendar. It goes by its inputs, so it is never stale.
var lastQuarter atomic.Pointer[quarter]

func (s settings) dayAt(at int64) Day {
	const length = int64(15 * time.Minute)
	q := lastQuarter.Load()
	if q == nil || q.zone != string(s.zone()) {
		location, err := schedule.LoadZone(string(s.zone()))
		if err != nil {
			panic(fmt.Errorf("activity: the stored time zone: %w", err))
		}
		q = &quarter{zone: string(s.zone()), location: location, index: -1}
	} else if at >= 0 && at/length == q.index {
		return q.day
	}
	day := dayOf(time.Unix(0, at).In(q.location))
	if at >= 0 {
		lastQuarter.Store(&quarter{zone: q.zone, location: q.location, index: at / length, day: day})
	}
	return day
}
