package scorefile

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // --timezone must work where the system has no zone files
)

// The ways to read a date that is all numbers.
const (
	dayFirst readings = 1 << iota
	monthFirst
	yearFirst
	anyOrder = dayFirst | monthFirst | yearFirst
)

var dateOrders = map[string]readings{"": anyOrder, "dmy": dayFirst, "mdy": monthFirst, "ymd": yearFirst}

// Layouts for what the replacers below leave of a day and of a time of day.
var (
	orderedLayouts = [...][]string{{"2 1 2006", "2 1 06"}, {"1 2 2006", "1 2 06"}, {"06 1 2"}}
	plainLayouts   = []string{
		"2006 1 2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2006 Jan 2", "2 Jan 06",
		"Mon 2 Jan 2006", "Mon Jan 2 2006", "Monday 2 January 2006", "Monday January 2 2006",
	}
	zonedLayouts = []string{"15:04:05Z07:00", "15:04:05Z0700", "15:04:05Z07", "15:04Z07:00", "15:04Z0700"}
	localLayouts = []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"}

	dayPunctuation   = strings.NewReplacer("-", " ", "/", " ", ".", " ", ",", " ", "年", " ", "月", " ", "日", " ", "년", " ", "월", " ", "일", " ")
	clockPunctuation = strings.NewReplacer(" ", "", "UTC+", "+", "UTC-", "-", "GMT+", "+", "GMT-", "-", "UTC", "Z", "GMT", "Z")
)

// rewrites bring rarer spellings into a form that the layouts read. Only text
// that holds one of the marks is worth matching.
var rewrites = []struct {
	marks   string
	pattern *regexp.Regexp
	usual   []byte
}{
	{"上前전", regexp.MustCompile(`(?:上午|午前|오전) ?([\d:]+)$`), []byte(" ${1}AM")},
	{"下後후", regexp.MustCompile(`(?:下午|午後|오후) ?([\d:]+)$`), []byte(" ${1}PM")},
	// JavaScript and Go name the zone after its offset.
	{"(+T", regexp.MustCompile(`([+-]\d{4}) (?:[A-Z]+|\(.*\))$`), []byte("$1")},
	{"sdh", regexp.MustCompile(`\b(\d\d?)(?:st|nd|rd|th)\b`), []byte("$1")},
}

// date is a spelling and what it means under each order.
type date struct {
	// days holds midnight UTC of the day, for each order that is valid.
	days [len(orderedLayouts)]time.Time
	// clock is the time of day less its offset, if it has one.
	clock    time.Duration
	hasClock bool
	zoned    bool

	ascii []byte
	// Neighbouring rows tend to share their day, so its reading is kept.
	dayText  []byte
	dayValid readings
}

// read returns the orders under which text is a date.
func (d *date) read(text []byte) readings {
	d.ascii = appendASCII(d.ascii[:0], text)
	for _, form := range rewrites {
		if bytes.ContainsAny(d.ascii, form.marks) {
			d.ascii = form.pattern.ReplaceAll(d.ascii, form.usual)
		}
	}
	day, clock := d.ascii, []byte(nil)
	if colon := bytes.IndexByte(day, ':'); colon >= 0 {
		start := len(bytes.TrimRight(day[:colon], "0123456789"))
		day, clock = bytes.TrimRight(day[:start], "Tt"), day[start:]
	}
	if !d.readClock(clock) {
		return 0
	}
	if !bytes.Equal(day, d.dayText) {
		d.dayText = append(d.dayText[:0], day...)
		d.dayValid = d.readDay(strings.TrimSpace(string(day)))
	}
	return d.dayValid
}

func (d *date) readDay(text string) (valid readings) {
	if len(text) == len(time.DateOnly) && text[4] == '-' && text[7] == '-' { // by far the commonest
		return d.readPlainDay([]string{time.DateOnly}, text)
	}
	text = strings.Join(strings.Fields(dayPunctuation.Replace(text)), " ")
	// Numbers that do not start with a whole year could be in any order.
	if first, _, _ := strings.Cut(text, " "); len(first) <= 2 {
		for i, layouts := range orderedLayouts {
			var ok bool
			if d.days[i], ok = parseAny(layouts, text); ok {
				valid |= 1 << i
			}
		}
	}
	if valid != 0 {
		return valid
	}
	return d.readPlainDay(plainLayouts, text)
}

func (d *date) readPlainDay(layouts []string, text string) readings {
	day, ok := parseAny(layouts, text)
	if !ok {
		return 0
	}
	d.days = [...]time.Time{day, day, day}
	return anyOrder
}

func (d *date) readClock(clock []byte) bool {
	d.clock, d.hasClock, d.zoned = 0, len(clock) > 0, false
	if !d.hasClock {
		return true
	}
	text := strings.ToUpper(string(clock))
	if strings.Contains(text, " ") || strings.Contains(text, "T") {
		text = clockPunctuation.Replace(text)
	}
	layouts := localLayouts
	if d.zoned = strings.ContainsAny(text, "Z+-"); d.zoned {
		layouts = zonedLayouts
	}
	t, ok := parseAny(layouts, text)
	d.clock = t.Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC))
	return ok
}

func parseAny(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// under returns the day, unless the orders disagree about it.
func (d *date) under(orders readings) (day time.Time, agreed bool) {
	found := false
	for i, candidate := range d.days {
		if orders&(1<<i) == 0 {
			continue
		}
		if found && !candidate.Equal(day) {
			return day, false
		}
		day, found = candidate, true
	}
	return day, true
}

// parseInstant reads the spellings that programs write: RFC 3339, and Unix
// time in seconds, with or without a fraction, or in milli-, micro- or
// nanoseconds. Unix time has ten digits of seconds from 2001 to 2286.
func parseInstant(text []byte) (t time.Time, ok bool) {
	const secondDigits = 10
	digits := leadingDigits(text)
	if digits < secondDigits {
		ok = len(text) >= len("2006-01-02T15:04:05Z") && text[10] == 'T' && t.UnmarshalText(text) == nil
		return t, ok
	}
	fraction := text[secondDigits:]
	if digits == secondDigits {
		fraction = bytes.TrimPrefix(fraction, []byte{'.'})
	} else if !slices.Contains([]int{3, 6, 9}, len(fraction)) {
		return t, false
	}
	if len(fraction) > 9 || leadingDigits(fraction) < len(fraction) {
		return t, false
	}
	seconds, _ := strconv.ParseInt(string(text[:secondDigits]), 10, 64) // ten digits
	nanos := int64(0)
	for i := range 9 {
		if nanos *= 10; i < len(fraction) {
			nanos += int64(fraction[i] - '0')
		}
	}
	return time.Unix(seconds, nanos), true
}

// zone places the times that carry no offset.
type zone struct {
	location *time.Location
	named    bool // by the user
	// repeatedHour is 1 or 2 to pick among the two times that a clock shows
	// alike when it is set back, or 0.
	repeatedHour int
}

var repeatedHours = map[string]int{"": 0, "first": 1, "second": 2}

var (
	errSkippedHour  = errors.New("the clocks skipped that time in the --timezone given")
	errRepeatedHour = errors.New("the clocks showed that time twice: choose with --repeated-hour first or --repeated-hour second")
)

// instant returns when the zone's clocks showed wall, which is given as if in
// UTC. A bare day means its first moment, whatever the clocks did.
func (z zone) instant(wall time.Time, bareDay bool) (time.Time, error) {
	if z.location == time.UTC {
		return wall, nil
	}
	offset := func(t time.Time) time.Duration {
		_, seconds := t.In(z.location).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offset(wall.Add(-24*time.Hour)), offset(wall.Add(24*time.Hour))
	first, second := wall.Add(-before), wall.Add(-after)
	firstShown, secondShown := offset(first) == before, offset(second) == after
	switch {
	case before == after, firstShown && !secondShown:
		return first, nil
	case secondShown && !firstShown:
		return second, nil
	case bareDay:
		return first, nil
	case !firstShown:
		return first, errSkippedHour
	case z.repeatedHour == 0:
		return first, errRepeatedHour
	case z.repeatedHour == 1:
		return first, nil
	}
	return second, nil
}
