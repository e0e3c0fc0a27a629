package seasons

import (
	"context"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// ExpireJob is the kind of job that forgets the closed periods beyond the number that a board retains.
const ExpireJob = "retain"

// Expirer handles ExpireJob.
var Expirer = catalog.Handler(1, expire)

const forgetsAtOnce = 100

// expiry is the job's payload.
type expiry struct {
	catalog.Owner
	// Before, if it is set, is the start of a period that is beyond retention. The job goes on from there.
	Before *int64 `json:"before,omitempty"`
}

func expireLater(tx store.Tx, b *catalog.Board, now int64) {
	if b.PeriodsKept > 0 {
		jobs.Put(tx, b.JobID(ExpireJob), b.ID, now, expiry{Owner: b.Owner()})
	}
}

// expire passes over a period that is in review, being settled or open on a derived board; the end of that queues this job again.
func expire(ctx context.Context, task catalog.Task, saved *expiry) error {
	return task.Update(ctx, func(tx store.Tx, b *catalog.Board) error {
		if task.Finish(tx); b.PeriodsKept == 0 {
			return nil
		}
		before, kept := int64(schedule.Never), b.PeriodsKept
		if saved.Before != nil {
			before, kept = *saved.Before, 0
		}
		old := b.SealedPeriods(tx, before, kept, forgetsAtOnce)
		for _, p := range old {
			if in := b.In(p); !jobs.Exists(tx, b.JobID(SettleJob, p.ID, "")) && !in.HasHeld(tx, "") && !stillFollowed(tx, &in, task.Now()) {
				in.ForgetPeriod(tx)
			}
		}
		if len(old) == forgetsAtOnce {
			task.Again(tx, task.Now(), expiry{saved.Owner, &old[len(old)-1].Start})
		}
		return nil
	})
}
