// Package seasons closes periods: it seals them, archives them, pays their
// rewards and in the end forgets them.
//
// Sealing is one transaction, after which no write is taken, so a write that
// races it is either in the archive or refused. The rest is a job whose every
// step can be repeated.
package seasons

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/intake"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// ClockJob is the kind of job that seals a board's periods as their deadlines pass.
const ClockJob = "periods"

// Clock handles ClockJob.
var Clock = catalog.Handler(2, sealDue)

// sealsAtOnce bounds one transaction when many periods are overdue.
const sealsAtOnce = 200

// Begin starts the clock of a board that has just been created.
func Begin(tx store.Tx, b *catalog.Board, now int64) {
	if b.Timeline != nil {
		b.UpdateState(tx, func(s *catalog.State) { s.Unclosed = now })
	}
}

// Reschedule has the board's deadlines and retention looked at anew, after a change to its definition.
func Reschedule(tx store.Tx, b *catalog.Board, now int64) {
	if b.Timed {
		wake(tx, b, now)
		expireLater(tx, b, now)
	}
}

// sealDue seals the first overdue periods, and comes again at the next deadline.
// A board with a feed also waits for the events that Kafka held by then.
func sealDue(ctx context.Context, task catalog.Task, owner *catalog.Owner) error {
	now := task.Now()
	return task.Update(ctx, func(tx store.Tx, b *catalog.Board) error {
		if task.Finish(tx); b.Source != nil {
			more, err := sealDerived(tx, b, now)
			if more {
				task.Again(tx, now, owner)
			}
			return err
		}
		unclosed := b.State(tx).Unclosed
		for i, p := range inTurn(tx, b, now) {
			if due := b.Deadline(p); due > now || i == sealsAtOnce {
				if due != schedule.Never {
					task.Again(tx, due, owner)
				}
				break
			}
			if earlierUnsettled(tx, b, p.Start) {
				break // its settling wakes the clock
			}
			if ban.Overdue(tx, b.Deadline(p)) || ban.Ejecting(tx, b.ID, b.Deadline(p)) {
				task.Again(tx, now+int64(time.Second), owner)
				break
			}
			if due := b.Deadline(p); len(b.Feeds) > 0 && intake.Behind(tx, due) != nil {
				// The longer Kafka has stalled, the less often it is worth a look.
				task.Again(tx, now+min(max((now-due)/20, int64(time.Second/2)), int64(30*time.Second)), owner)
				break
			}
			in := b.In(p)
			if _, err := seal(tx, &in, "", now); err != nil {
				return err
			}
			unclosed = max(unclosed, p.End)
		}
		if b.Timeline != nil && unclosed != b.State(tx).Unclosed {
			b.UpdateState(tx, func(s *catalog.State) { s.Unclosed = unclosed })
		}
		return nil
	})
}

// inTurn returns the next periods to close, oldest first: those that have entries
// and each one since the board's creation. It stops after one that is not overdue,
// or when it has more than sealsAtOnce.
func inTurn(r store.Reader, b *catalog.Board, now int64) []schedule.Period {
	open := b.OpenStarts(r)
	periods := b.PeriodsAt(open[:min(len(open), sealsAtOnce+1)])
	next := b.State(r).Unclosed
	for range sealsAtOnce + 1 {
		p, _ := b.PeriodAt(next)
		if periods = append(periods, p); b.Deadline(p) > now || b.Timeline == nil {
			break
		}
		next = p.End
	}
	slices.SortFunc(periods, func(a, b schedule.Period) int { return cmp.Compare(a.Start, b.Start) })
	return slices.Compact(periods)
}
