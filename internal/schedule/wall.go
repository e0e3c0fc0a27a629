package schedule

import "time"

// Calendars and cron work on wall time, the reading of a local clock held as
// if it were UTC. It has no gaps or repeats; those are dealt with here.

func wallAt(t time.Time, zone *time.Location) time.Time {
	_, offset := t.In(zone).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// firstInstant returns the first moment at which the clock shows wall or later.
// So a boundary in a skipped hour falls at the jump, and one in a repeated hour counts once.
func firstInstant(wall time.Time, zone *time.Location) time.Time {
	// No offset reaches a day, so the search starts before the answer and walks the zone's rules.
	for from := wall.Add(-24 * time.Hour).In(zone); ; {
		_, offset := from.Zone()
		_, until := from.ZoneBounds()
		t := wall.Add(-time.Duration(offset) * time.Second)
		if t.Before(from) {
			return from
		}
		if !until.After(from) || t.Before(until) {
			return t
		}
		from = until
	}
}

// nanos is UnixNano that saturates.
func nanos(t time.Time) int64 {
	return int64(t.Sub(time.Unix(0, 0)))
}
