package seasons

import (
	"cmp"
	"slices"

	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// Close seals a period by hand, or one partition of it, unless that has been
// done. The board points at its present period. It returns the job to wait for.
func Close(tx store.Tx, b *catalog.Board, p schedule.Period, partition string, now int64) (jobID string, err error) {
	present := b.Present(now)
	switch {
	case b.Window != nil:
		return "", problem.New(problem.Conflict, "board %q is a rolling window, which never closes: take a snapshot", b.ID)
	case partition == "" && !b.Timed:
		return "", problem.New(problem.NoPeriod, "board %q has no periods: give it closes_at to end it", b.ID)
	case p.Start > present:
		return "", problem.New(problem.Conflict, "period %s has not begun", b.PeriodName(p.ID))
	case partition != "" && (b.Source != nil || b.League != nil):
		return "", problem.New(problem.Conflict, "the partitions of a league or a derived board close only with their period")
	case b.CheckFilled(tx) != nil:
		return "", b.CheckFilled(tx)
	case ban.Ejecting(tx, b.ID, now):
		return "", problem.New(problem.Unavailable, "a ban or an erasure has yet to reach board %q: try again shortly", b.ID)
	case b.Source != nil && unsettledSource(tx, b, p, now) != "":
		return "", problem.New(problem.Conflict, "board %q closes after its sources: close %q first", b.ID, unsettledSource(tx, b, p, now))
	case earlierUnsettled(tx, b, p.Start):
		return "", problem.New(problem.Conflict, "a league's periods close in order, since each decides the divisions of the next: close the earlier ones first")
	case partition == "" && b.Timeline != nil && p.End == schedule.Never:
		if b.Rules, err = b.WithEras(b.Timeline.Advance(present)); err != nil {
			return "", err
		}
		p, _ = b.PeriodAt(present)
		b.UpdateState(tx, func(s *catalog.State) { s.Unclosed = p.End })
		if err := cmp.Or(b.Save(tx), b.ShareSchedule(tx)); err != nil {
			return "", err
		}
	}
	in := b.In(p)
	if partition != "" && in.Seal(tx, "") != nil && in.Seal(tx, partition) == nil {
		partition = "" // it was closed with its period
	}
	return seal(tx, &in, partition, now)
}

// seal stops writes to b's period, or to one partition of it, and queues the rest of the closing.
func seal(tx store.Tx, b *catalog.Board, partition string, now int64) (jobID string, err error) {
	jobID = b.JobID(SettleJob, b.Period.ID, partition)
	live, isLive := b.Live(tx)
	if b.Seal(tx, partition) != nil || !isLive && b.Period.End <= b.State(tx).ForgottenUntil {
		return jobID, nil
	}
	frozen, err := b.Freeze(b.Shelf(), now)
	if err != nil {
		return "", err
	}
	held := b.HasHeld(tx, partition)
	if partition == "" && !isLive && !held {
		// With nothing to archive it needs no job, so a long downtime is caught up with in few commits.
		blank := &catalog.Seal{Frozen: frozen, Blank: true}
		blank.Archive.Serial = uint64(tx.Stamp(now))
		noteLatest(tx, b, blank)
		return jobID, conclude(tx, b, blank, 0, now)
	}
	b.SaveSeal(tx, &catalog.Seal{Frozen: frozen, Partition: partition, Partial: partition == "" && live.PartitionSeals > 0, InReview: held})
	if partition == "" {
		live.Sealed = true
	} else {
		live.PartitionSeals++
	}
	b.SaveLive(tx, live)
	if !held {
		settleLater(tx, b, partition, now)
	}
	return jobID, nil
}

// Resume goes on with the closing of a partition of b's period, and of the period, if no held score keeps it in review any more.
func Resume(tx store.Tx, b *catalog.Board, partition string, now int64) {
	for _, sealed := range slices.Compact([]string{partition, ""}) {
		if seal := b.Seal(tx, sealed); seal != nil && seal.InReview && !b.HasHeld(tx, sealed) {
			seal.InReview = false
			b.SaveSeal(tx, seal)
			settleLater(tx, b, sealed, now)
		}
	}
}

func settleLater(tx store.Tx, b *catalog.Board, partition string, now int64) {
	// As of the period's end, so that overdue periods settle in their order.
	jobs.PutBackdated(tx, b.JobID(SettleJob, b.Period.ID, partition), b.ID, b.Period.End, now,
		settlement{Owner: b.Owner(), Period: b.Period, Partition: partition})
}

// Unpaid returns a job that is about to issue rewards of b's, or "". One that has gone wrong does not count.
func Unpaid(r store.Reader, b *catalog.Board) (jobID string) {
	if len(b.Rewards) == 0 {
		return ""
	}
	if job := jobs.First(r, b.JobID(SettleJob, "")); job != nil && job.Failures == 0 {
		return job.ID
	}
	return ""
}
