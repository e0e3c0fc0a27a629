// Package checkin keeps the days on which each player checked in, as one compressed bitmap.
package checkin

import (
	"github.com/laurel/laurel/internal/activity"
	"github.com/laurel/laurel/internal/store"
)

func key(player []byte) store.Key { return append(store.Checkins.Key(), player...) }

// Add checks a player in on the day of at, in Unix nanoseconds, and reports whether that is their first time that day.
func Add(tx store.Tx, player []byte, at int64) (added bool) {
	activity.Note(tx, player, at)
	days := activity.DecodeBitmap(tx.Get(key(player)))
	if added = days.CheckedAdd(activity.DayAt(tx, at).Ordinal()); added {
		days.RunOptimize()
		tx.Put(key(player), activity.AppendBitmap(nil, days))
	}
	return added
}

// Calendar is a player's check-ins as of today.
type Calendar struct {
	Today    activity.Day `json:"today"`
	Timezone string       `json:"timezone"`
	// Days are those of one month.
	Days []activity.Day `json:"days"`
	// Streak is the run of days that today's check-in continues or has continued.
	Streak  int `json:"streak"`
	Longest int `json:"longest"`
	Total   int `json:"total"`
}

// Read returns a player's calendar at now, in Unix nanoseconds, with the days of a month.
func Read(r store.Reader, player []byte, month activity.Range, now int64) Calendar {
	all := Export(r, player)
	c := Calendar{Today: activity.DayAt(r, now), Timezone: activity.Zone(r), Days: []activity.Day{}, Total: len(all)}
	run := 0
	for i, day := range all {
		if run++; i > 0 && all[i-1] != day-1 {
			run = 1
		}
		c.Longest = max(c.Longest, run)
		if day >= c.Today-1 {
			c.Streak = max(c.Streak, run)
		}
		if month.Holds(day) {
			c.Days = append(c.Days, day)
		}
	}
	return c
}

// Export returns all the days on which a player checked in, in order.
func Export(r store.Reader, player []byte) []activity.Day {
	days := []activity.Day{}
	for _, ordinal := range activity.DecodeBitmap(r.Get(key(player))).ToArray() {
		days = append(days, activity.FromOrdinal(ordinal))
	}
	return days
}

// Erase removes a player's check-ins.
func Erase(tx store.Tx, player []byte) { tx.Delete(key(player)) }
