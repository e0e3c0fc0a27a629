package seasons

import (
	"context"
	"slices"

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

func expireLater(tx store.Tx, b *catalog.Board, now int64) {
	if b.PeriodsKept > 0 {
		jobs.Put(tx, b.JobID(ExpireJob), b.ID, now, b.Owner())
	}
}

// expire passes over a period that is still being settled; the end of that queues this job again.
func expire(ctx context.Context, task catalog.Task, owner *catalog.Owner) error {
	return task.Update(ctx, func(tx store.Tx, b *catalog.Board) error {
		task.Finish(tx)
		if b.PeriodsKept == 0 {
			return nil
		}
		old := slices.DeleteFunc(b.SealedPeriods(tx, schedule.Never, b.PeriodsKept, forgetsAtOnce), func(p schedule.Period) bool {
			return jobs.Exists(tx, b.JobID(SettleJob, p.ID, ""))
		})
		for _, p := range old {
			in := b.In(p)
			in.ForgetPeriod(tx)
		}
		if len(old) > 0 {
			task.Again(tx, task.Now(), owner)
		}
		return nil
	})
}
