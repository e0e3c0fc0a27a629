package seasons

import (
	"cmp"
	"slices"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// State is how far a period has come.
type State string

// The states, in their order.
const (
	Upcoming State = "upcoming"
	Open     State = "open"
	// Ended is past its end, and still takes scores that are dated within it.
	Ended State = "ended"
	// Review takes no more scores, and waits for those that are held to be approved or discarded.
	Review  State = "review"
	Closing State = "closing"
	Closed  State = "closed"
)

// Status describes a period, or a partition that was closed on its own.
type Status struct {
	// Period has the id that users know.
	schedule.Period
	State State
	// ClosedAt and Total are set once it is Closed. Total leaves out partitions that were closed before.
	ClosedAt int64
	Total    int
}

// Periods returns the first periods that start before a moment, newest first: the
// present one, those with entries and the sealed ones. The board points at its present period.
func Periods(r store.Reader, b *catalog.Board, before int64, limit int) []schedule.Period {
	if !b.Timed {
		return nil
	}
	open := b.OpenStarts(r)
	end, _ := slices.BinarySearch(open, before)
	periods := slices.Concat(b.PeriodsAt(open[max(end-limit, 0):end]), b.SealedPeriods(r, before, 0, limit), []schedule.Period{b.Period})
	periods = slices.DeleteFunc(periods, func(p schedule.Period) bool { return p.Start >= before })
	slices.SortFunc(periods, func(a, b schedule.Period) int { return cmp.Compare(b.Start, a.Start) })
	periods = slices.CompactFunc(periods, func(a, b schedule.Period) bool { return a.ID == b.ID })
	return periods[:min(limit, len(periods))]
}

// Describe returns the status of a period, or of one of its partitions.
func Describe(r store.Reader, present *catalog.Board, p schedule.Period, partition string, now int64) Status {
	b := present.In(p)
	status := Status{Period: p, State: Open}
	seal := cmp.Or(b.Seal(r, partition), b.Seal(r, ""))
	switch {
	case seal != nil && seal.Settled:
		status = Status{Period: seal.Period, State: Closed, ClosedAt: seal.At, Total: seal.Total}
	case seal != nil && seal.InReview:
		status.State = Review
	case seal != nil || now >= b.Deadline(p):
		status.State = Closing
	case now >= p.End:
		status.State = Ended
	case b.Present(now) < p.Start:
		status.State = Upcoming
	}
	status.ID = b.PeriodName(p.ID)
	return status
}
