package schedule

import (
	"errors"
	"slices"
	"sort"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// Period is the times Start <= t < End.
type Period struct {
	ID    string `json:"id"`
	Start int64  `json:"start"`
	End   int64  `json:"end"`
}

// Era is a stretch of a board's life under one Spec. It lasts until the next Era.
type Era struct {
	Spec Spec `json:"spec"`
	// The first period runs From until the first boundary after Through.
	From    int64 `json:"from"`
	Through int64 `json:"through"`
	// Number is the id of the first period, unless the calendar names it.
	Number int `json:"number"`
}

// Timeline gives each moment its period. A change of schedule adds an Era and
// leaves the past as it was. It is safe for concurrent use.
type Timeline struct {
	eras []*era
	// cut is when an operator last ended a period.
	cut              int64
	recent, previous atomic.Pointer[Period]
}

type era struct {
	Era
	*Schedule
	mu sync.Mutex
	// marks[i] starts the era's period i×markStride. Cron's periods can only be counted one by one.
	marks []int64
}

const (
	markStride = 64
	// maxBacklog bounds the cron periods that may lie between a start and the board's creation.
	maxBacklog = 100_000
)

// NewTimeline compiles stored eras.
func NewTimeline(eras []Era) (*Timeline, error) {
	t := &Timeline{cut: Always}
	for _, stored := range eras {
		s, err := Compile(stored.Spec)
		if err != nil {
			return nil, err
		}
		if n := len(t.eras); n > 0 && t.eras[n-1].Spec.Every == Manual {
			t.cut = stored.From
		}
		t.eras = append(t.eras, &era{Era: stored, Schedule: s, marks: []int64{stored.From}})
	}
	return t, nil
}

// Begin returns the eras of a board that is created at now.
func Begin(spec Spec, now int64) ([]Era, error) {
	s, err := Compile(spec)
	if err != nil {
		return nil, err
	}
	from := s.start
	switch {
	case from == Always && s.cron != nil:
		from = s.cron.upTo(now, s.zone)
	case from == Always && s.length > 0:
		from = now - now%1e9
	case s.cron != nil:
		for t, n := from, 0; t < now; t, n = s.Next(t, from), n+1 {
			if n > maxBacklog {
				return nil, errors.New("start lies over 100,000 periods back: move it nearer")
			}
		}
	}
	return []Era{{Spec: spec, From: from, Through: from, Number: 1}}, nil
}

// At returns the period that holds a moment. If that is before the first period, it returns the first and false.
func (t *Timeline) At(moment int64) (Period, bool) {
	if p := t.recent.Load(); p != nil && p.Start <= moment && moment < p.End {
		return *p, true
	}
	p, _ := t.find(moment)
	t.recent.Store(&p)
	return p, p.Start <= moment
}

// Before returns the period before p, if there is one.
func (t *Timeline) Before(p Period) (Period, bool) {
	if known := t.previous.Load(); known != nil && known.End == p.Start {
		return *known, true
	}
	previous, _ := t.find(p.Start - 1)
	t.previous.Store(&previous)
	return previous, previous.End == p.Start
}

// find also returns the number that the next numbered period after this one would get.
func (t *Timeline) find(moment int64) (p Period, nextNumber int) {
	i := max(0, sort.Search(len(t.eras), func(i int) bool { return t.eras[i].From > moment })-1)
	p, nextNumber = t.eras[i].periodAt(max(moment, t.eras[i].Through))
	if i+1 < len(t.eras) {
		p.End = min(p.End, t.eras[i+1].From)
	}
	return p, nextNumber
}

func (e *era) periodAt(moment int64) (p Period, nextNumber int) {
	index := 0
	switch {
	case e.calendar != nil:
		if p = e.calendar.periodAt(moment, e.zone); p.Start <= e.Through {
			p.Start = e.From
		}
		return p, e.Number
	case e.cron != nil:
		p, index = e.count(moment)
	default:
		p = Period{Start: e.From, End: e.Next(e.From, e.From)}
		if length := int64(e.length); moment >= p.End && length > 0 {
			index = int((moment-p.End)/length) + 1
			p.End += int64(index) * length
			p.Start = p.End - length
		}
	}
	p.ID = strconv.Itoa(e.Number + index)
	return p, e.Number + index + 1
}

func (e *era) count(moment int64) (p Period, index int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	mark := sort.Search(len(e.marks), func(i int) bool { return e.marks[i] > moment }) - 1
	for p.End, index = e.marks[mark], mark*markStride; ; index++ {
		if p.Start = p.End; index == len(e.marks)*markStride {
			e.marks = append(e.marks, p.Start)
		}
		if p.End = e.Next(p.Start, e.From); moment < p.End || p.End == Never {
			return p, index
		}
	}
}

// Present corrects a clock that is behind the one by which a period was ended by hand.
func (t *Timeline) Present(now int64) int64 { return max(now, t.cut) }

// Change returns the eras under which spec takes over after the period that
// holds now. A manual period ends at now.
// The new schedule's first period runs on past every id that is already used.
func (t *Timeline) Change(spec Spec, now int64, used func(id string) bool) ([]Era, error) {
	var eras []Era
	for _, e := range t.eras {
		if e.From <= now {
			eras = append(eras, e.Era)
		}
	}
	if len(eras) == 0 {
		return Begin(spec, now)
	}
	begun, err := NewTimeline(eras)
	if err != nil {
		return nil, err
	}
	current, number := begun.find(now)
	if eras[len(eras)-1].Spec == spec {
		return eras, nil
	}
	s, err := Compile(spec)
	if err != nil {
		return nil, err
	}
	next := Era{Spec: spec, From: current.End, Number: number}
	if current.End == Never {
		next.From = now + 1
	}
	next.Through = next.From
	// Zones and starts of day can set a calendar back by up to this much.
	const overlap = int64(50 * time.Hour)
	for t := next.From; s.calendar != nil && t < next.From+overlap; {
		p := s.calendar.periodAt(t, s.zone)
		if t = p.End; p.ID == current.ID || used(p.ID) {
			next.Through = p.End
		}
	}
	return append(eras, next), nil
}

// Advance returns the eras under which the manual period that holds now has ended there.
func (t *Timeline) Advance(now int64) []Era {
	var eras []Era
	for _, e := range t.eras {
		eras = append(eras, e.Era)
	}
	last := eras[len(eras)-1]
	from := max(now, last.From) + 1
	// Of a run of manual periods only the previous one is ever looked up by time.
	if n := len(eras); n > 1 && !slices.ContainsFunc(eras, func(e Era) bool { return e.Spec.Every != Manual }) {
		eras = eras[n-1:]
	}
	return append(eras, Era{Spec: last.Spec, From: from, Through: from, Number: last.Number + 1})
}
