package client

import "encoding/json"

// Schedule is a series of boundaries, given by one of Every, Cron and Length.
type Schedule struct {
	// Every is hour, day, week, month, quarter, year or manual.
	Every string `json:"every,omitempty"`
	Cron  string `json:"cron,omitempty"`
	// Length is a duration such as 90m or 14d.
	Length string `json:"length,omitempty"`
	// Start is the first boundary of Cron or Length. Without an offset it is in Timezone.
	Start string `json:"start,omitempty"`
	// WeekStart is a day such as monday, and DayStart a time such as 05:00.
	WeekStart string `json:"week_start,omitempty"`
	DayStart  string `json:"day_start,omitempty"`
	Timezone  string `json:"timezone,omitempty"`
}

// PeriodRule makes a board start afresh on a schedule.
type PeriodRule struct {
	Schedule
	// Grace is how long after its end a period takes late scores.
	Grace string `json:"grace,omitempty"`
	// Retain is how many closed periods are kept. The default is all.
	Retain int `json:"retain,omitempty"`
	// Closing is auto or manual.
	Closing string `json:"closing,omitempty"`
}

// SnapshotRule takes snapshots on a schedule, and limits how many are kept.
type SnapshotRule struct {
	Schedule
	Retain int `json:"retain,omitempty"`
}

// Window makes a board count only the last Length, which moves on by Step.
type Window struct {
	Length string `json:"length"`
	Step   string `json:"step"`
}

// RewardRule grants something to Ranks, such as "1" or "4-10", or else to the top Percent.
type RewardRule struct {
	Ranks   Number          `json:"ranks,omitempty"`
	Percent Number          `json:"percent,omitempty"`
	Grant   json.RawMessage `json:"grant"`
}
