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

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// ClockJob is the kind of job that seals a board's periods as their deadlines pass.
const ClockJob = "periods"

// Clock handles ClockJob.
var Clock = catalog.Handler(2, sealDue)

// sealsAtOnce bounds one transaction when many periods are overdue.
const sealsAtOnce = 50

// Begin starts the clock of a board that has just been created.
func Begin(tx store.Tx, b *catalog.Board, now int64) {
	if b.Timeline != nil {
		b.UpdateState(tx, func(s *catalog.State) { s.Unclosed = now })
	}
}

// Reschedule has the board's deadlines and retention looked at anew, after a change to its definition.
func Reschedule(tx store.Tx, b *catalog.Board, now int64) {
	if b.Timed {
		jobs.Put(tx, b.JobID(ClockJob), b.ID, now, b.Owner())
		expireLater(tx, b, now)
	}
}

// sealDue seals, oldest first, the overdue periods that have entries and every
// overdue period since the board's creation.
func sealDue(ctx context.Context, task catalog.Task, owner *catalog.Owner) error {
	return task.Update(ctx, func(tx store.Tx, b *catalog.Board) error {
		now, unclosed := task.Now(), b.State(tx).Unclosed
		candidates := b.OpenPeriods(tx)
		for range sealsAtOnce + 1 {
			p, _ := b.PeriodAt(unclosed)
			if candidates = append(candidates, p); b.Deadline(p) > now || b.Timeline == nil {
				break
			}
			unclosed = p.End
		}
		slices.SortFunc(candidates, func(a, b schedule.Period) int { return cmp.Compare(a.Start, b.Start) })

		task.Finish(tx)
		for i, p := range slices.Compact(candidates) {
			if due := b.Deadline(p); due > now || i == sealsAtOnce {
				if due != schedule.Never {
					task.Again(tx, due, owner)
				}
				break
			}
			in := b.In(p)
			if _, err := seal(tx, &in, "", now); err != nil {
				return err
			}
			if b.Timeline != nil {
				b.UpdateState(tx, func(s *catalog.State) { s.Unclosed = max(s.Unclosed, p.End) })
			}
		}
		return nil
	})
}
