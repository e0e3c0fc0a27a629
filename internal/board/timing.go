package board

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/schedule"
)

// PeriodDefinition makes a board start afresh on a schedule.
type PeriodDefinition struct {
	schedule.Spec
	Grace   string  `json:"grace,omitempty"`
	Retain  int     `json:"retain,omitempty"`
	Closing Closing `json:"closing,omitempty"`
}

// Closing says who closes a period that has ended.
type Closing string

// The ways of closing.
const (
	Automatic Closing = "auto"
	ByHand    Closing = "manual"
)

// WindowDefinition makes a board count only the recent past.
type WindowDefinition struct {
	Length string `json:"length"`
	Step   string `json:"step"`
}

// SnapshotDefinition schedules frozen copies of a board, and limits how many are kept.
type SnapshotDefinition struct {
	schedule.Spec
	Retain int `json:"retain,omitempty"`
}

// Timing is what a definition says about time, ready for use.
type Timing struct {
	// Timed is set on a board whose writes depend on the clock: it has periods, or opens or closes.
	Timed bool
	// Timeline and the Eras behind it are set on a stored board with periods.
	Timeline *schedule.Timeline
	Eras     []schedule.Era
	// Lifetime is the one period of a board without periods. Its ID is empty.
	Lifetime schedule.Period

	grace        time.Duration
	closesByHand bool

	// A limit of 0 keeps all.
	PeriodsKept, SnapshotsKept int
	SnapshotSchedule           *schedule.Schedule

	WindowStep  time.Duration
	WindowSteps int64
}

// eventID is what users call the Lifetime of a board that opens or closes.
const eventID = "1"

func (r *Rules) compileTiming() error {
	r.Timed = r.Period != nil || r.OpensAt != "" || r.ClosesAt != ""
	switch {
	case r.Period != nil && r.OpensAt+r.ClosesAt != "":
		return invalid("period cannot go with opens_at or closes_at: a board either repeats or runs once")
	case r.History < 0 || r.History > limit.History:
		return invalid("history is %d: keep up to %d submissions a member", r.History, limit.History)
	}
	return cmp.Or(
		within("", r.compileLifetime()),
		within("period: ", r.compilePeriod()),
		within("snapshots: ", r.compileSnapshots()),
		within("window: ", r.compileWindow()),
	)
}

func within(place string, err error) error {
	if err == nil {
		return nil
	}
	return invalid("%s%v", place, err)
}

func (r *Rules) compileLifetime() (err error) {
	r.Lifetime = schedule.Period{Start: schedule.Always, End: schedule.Never}
	if r.OpensAt != "" {
		r.Lifetime.Start, err = schedule.ParseTime("opens_at", r.OpensAt, nil)
	}
	if r.ClosesAt != "" && err == nil {
		r.Lifetime.End, err = schedule.ParseTime("closes_at", r.ClosesAt, nil)
	}
	if err == nil && r.Lifetime.End <= r.Lifetime.Start {
		return fmt.Errorf("closes_at %s is not after opens_at %s", r.ClosesAt, r.OpensAt)
	}
	return err
}

func (r *Rules) compilePeriod() (err error) {
	if r.Period == nil {
		return nil
	}
	def := *r.Period
	def.Timezone, def.Grace = cmp.Or(def.Timezone, "UTC"), cmp.Or(def.Grace, "1m")
	if _, err := schedule.Compile(def.Spec); err != nil {
		return err
	}
	r.grace, err = schedule.ParseDuration("grace", def.Grace, 0)
	err = cmp.Or(err, choose("closing", &def.Closing, Automatic, ByHand), checkRetain(def.Retain))
	r.Period, r.PeriodsKept, r.closesByHand = &def, def.Retain, def.Closing == ByHand
	return err
}

func checkRetain(n int) error {
	if n < 0 || n > math.MaxInt32 {
		return fmt.Errorf("retain is %d: give how many to keep, or leave it out to keep all", n)
	}
	return nil
}

func (r *Rules) compileSnapshots() (err error) {
	if r.Snapshots == nil {
		return nil
	}
	r.SnapshotsKept = r.Snapshots.Retain
	if spec := r.Snapshots.Spec; spec != (schedule.Spec{}) {
		if r.Period != nil {
			spec.Timezone = cmp.Or(spec.Timezone, r.Period.Timezone)
		}
		r.SnapshotSchedule, err = schedule.Compile(spec)
	}
	return cmp.Or(err, checkRetain(r.SnapshotsKept))
}

func (r *Rules) compileWindow() error {
	if r.Window == nil {
		return nil
	}
	length, lengthErr := schedule.ParseDuration("length", r.Window.Length, time.Second)
	step, stepErr := schedule.ParseDuration("step", r.Window.Step, time.Second)
	switch {
	case lengthErr != nil || stepErr != nil:
		return cmp.Or(lengthErr, stepErr)
	case length%step != 0:
		return fmt.Errorf("length %s is not a whole number of steps of %s", r.Window.Length, r.Window.Step)
	case length/step > limit.WindowSteps:
		return fmt.Errorf("length %s has %d steps: the limit is %d, so take longer ones", r.Window.Length, length/step, limit.WindowSteps)
	case r.Operator == Set || slices.ContainsFunc(r.Fields, func(f FieldDefinition) bool { return f.Operator != "" }):
		return fmt.Errorf("the board needs operator add or best, and its fields none of their own")
	case r.Timed || r.Keep > 0 || len(r.Rewards) > 0:
		return fmt.Errorf("a rolling board cannot have period, opens_at, closes_at, keep or rewards")
	}
	r.WindowStep, r.WindowSteps = step, int64(length/step)
	return nil
}

// WithEras returns r with the history of its schedule.
func (r *Rules) WithEras(eras []schedule.Era) (*Rules, error) {
	dated := *r
	var err error
	dated.Eras = eras
	dated.Timeline, err = schedule.NewTimeline(eras)
	return &dated, err
}

// PeriodAt returns the period that holds a moment. If there is none, it returns the nearest and false.
func (t *Timing) PeriodAt(moment int64) (schedule.Period, bool) {
	if t.Timeline != nil {
		return t.Timeline.At(moment)
	}
	return t.Lifetime, t.Lifetime.Start <= moment && moment < t.Lifetime.End
}

// Present returns the moment that an undated request at now belongs to.
func (t *Timing) Present(now int64) int64 {
	if t.Timeline != nil {
		return t.Timeline.Present(now)
	}
	return now
}

// Deadline returns when a period stops taking writes by itself, or schedule.Never.
func (t *Timing) Deadline(p schedule.Period) int64 {
	if t.closesByHand || p.End == schedule.Never {
		return schedule.Never
	}
	return p.End + int64(t.grace)
}

// PeriodName returns a period's id as users know it, which is empty on a board that is not Timed.
func (t *Timing) PeriodName(id string) string {
	if t.Timed {
		return cmp.Or(id, eventID)
	}
	return id
}
