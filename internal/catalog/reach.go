package catalog

import (
	"fmt"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// Reach says how far into a period's closing a change is still taken.
type Reach uint8

// The reaches, each of which includes those before it.
const (
	// Timely ends at the period's deadline.
	Timely Reach = iota
	// Late ends when the period is sealed, which waits for the events that are on their way.
	Late
	// Amending ends when the period's review does.
	Amending
)

// CheckOpen refuses a timely change, at now, to a partition of b's period once that is closed.
func (b *Board) CheckOpen(r store.Reader, partition string, now int64) error {
	return b.CheckReach(r, partition, now, Timely)
}

// CheckReach is CheckOpen for a change of any reach.
func (b *Board) CheckReach(r store.Reader, partition string, now int64, reach Reach) error {
	if !b.Timed && partition == "" {
		return nil
	}
	live, isLive := b.Live(r)
	closedBy := func(seal *Seal) bool { return seal != nil && (reach < Amending || !seal.InReview) }
	switch {
	case b.Present(now) < b.Period.Start && b.Timeline == nil:
		return b.NotBegun()
	case now >= b.Deadline(b.Period) && (reach == Timely || !isLive && b.Period.End <= b.State(r).Unclosed),
		live.Sealed && (reach < Amending || closedBy(b.Seal(r, ""))),
		b.Timed && !isLive && (b.Period.End <= b.State(r).ForgottenUntil || b.Seal(r, "") != nil):
		return problem.New(problem.PeriodClosed, "%s is closed, and its standings are final", b.describePeriod())
	case live.PartitionSeals > 0 && closedBy(b.Seal(r, partition)):
		return problem.New(problem.PeriodClosed, "partition %q of %s is closed, and its standings are final", partition, b.describePeriod())
	}
	return nil
}

// NotBegun is the refusal of a write that is dated before b's period, which is its first.
func (b *Board) NotBegun() error {
	return problem.New(problem.PeriodClosed, "board %q takes no scores from before %s",
		b.ID, time.Unix(0, b.Period.Start).UTC().Format(time.RFC3339))
}

func (b *Board) describePeriod() string {
	if b.Period.ID == "" {
		return fmt.Sprintf("board %q", b.ID)
	}
	return fmt.Sprintf("period %s of board %q", b.Period.ID, b.ID)
}

// HeldKey starts the keys of the scores that are held for review in a partition of b's period.
func (b *Board) HeldKey(partition string) store.Key {
	return b.periodKey(store.Held).Part([]byte(partition))
}

// HasHeld reports whether a score is held in a partition of b's period, or for "" in any.
func (b *Board) HasHeld(r store.Reader, partition string) bool {
	if partition == "" {
		return hasKeys(r, b.periodKey(store.Held))
	}
	return hasKeys(r, b.HeldKey(partition))
}
