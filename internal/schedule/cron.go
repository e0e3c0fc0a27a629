package schedule

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/gdgvda/cron"
)

// crontab is a cron expression, evaluated on wall time.
type crontab struct{ firings *cron.DefaultSchedule }

// weekdayNumber matches a day's number, but not the number of a step or of an nth weekday.
var weekdayNumber = regexp.MustCompile(`(^|[,-])(\d+)`)

func newCrontab(text string) (*crontab, error) {
	expression, err := namedWeekdays(strings.Fields(text))
	if err != nil {
		return nil, fmt.Errorf("cron %.80q: %w", text, err)
	}
	parser, err := cron.NewDefaultParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow)
	if err != nil {
		return nil, err
	}
	firings, err := parser.Parse(expression)
	if err != nil {
		return nil, fmt.Errorf("cron %.80q: %w", text, err)
	}
	c := &crontab{firings.WithLocation(time.UTC)}
	if c.after(0, time.UTC) == Never {
		return nil, fmt.Errorf("cron %.80q never fires", text)
	}
	return c, nil
}

// namedWeekdays joins the fields with days of the week as names, since dialects number them differently.
func namedWeekdays(fields []string) (expression string, err error) {
	if len(fields) == 7 && fields[6] == "*" {
		fields = fields[:6] // Quartz's year
	}
	if len(fields) != 5 && len(fields) != 6 || strings.Contains(fields[0], "=") {
		return "", fmt.Errorf("write five fields, or Quartz's six with the seconds first")
	}
	last := len(fields) - 1
	quartz := len(fields) == 6
	ambiguous := quartz && fields[3] != "?"
	if !quartz && strings.HasSuffix(fields[last], "-7") {
		fields[last] = strings.TrimSuffix(fields[last], "7") + "6,0"
	}
	fields[last] = weekdayNumber.ReplaceAllStringFunc(fields[last], func(match string) string {
		digits := strings.TrimLeft(match, ",-")
		day := int(digits[0] - '0')
		if quartz {
			day--
		}
		if len(digits) > 1 || digits > "7" || day < 0 || ambiguous {
			err = fmt.Errorf("the day of the week %s is unclear: write its name, such as MON", digits)
			return match
		}
		return strings.TrimSuffix(match, digits) + weekdays[day%7][:3]
	})
	return strings.Join(fields, " "), err
}

// after returns the first firing later than t, or Never.
func (c *crontab) after(t int64, zone *time.Location) int64 {
	for wall := wallAt(time.Unix(0, t), zone); ; {
		if wall = c.firings.Next(wall); wall.IsZero() {
			return Never
		}
		if firing := nanos(firstInstant(wall, zone)); firing > t {
			return firing
		}
	}
}

// upTo returns the last firing that is not later than t, or t if there is none for years.
func (c *crontab) upTo(t int64, zone *time.Location) int64 {
	for back := time.Second; back < maxDuration; back *= 2 {
		last := c.after(t-int64(back), zone)
		if last > t {
			continue
		}
		for next := last; next <= t; next = c.after(next, zone) {
			last = next
		}
		return last
	}
	return t
}
