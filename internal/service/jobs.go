package service

import (
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/guard"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/privacy"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/snapshots"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/webhook"
)

func jobHandlers(archives *archive.Cache, writer func(store.Tx) *scores.Writer) map[string]jobs.Handler {
	return map[string]jobs.Handler{
		seasons.ClockJob:      seasons.Clock,
		seasons.SettleJob:     seasons.Settler(archives, scores.Reseat),
		seasons.ExpireJob:     seasons.Expirer,
		snapshots.ScheduleJob: snapshots.Scheduler,
		snapshots.TakeJob:     snapshots.Taker,
		scores.StepJob:        scores.Stepper(archives),
		scores.FillJob:        scores.Filler(archives, seasons.Reschedule),
		ban.EjectJob:          scores.Ejector(archives),
		ban.LiftJob:           scores.Lifter(archives),
		guard.SweepJob:        guard.Sweeper,
		guard.CountJob:        guard.Counter,
		privacy.EraseJob:      privacy.Eraser(archives, writer),
		privacy.PurgeJob:      privacy.Purger,
		webhook.LeaderJob:     webhook.LeaderWatcher,
		webhook.DeliverJob:    webhook.Deliverer,
	}
}

// RunDueJobs does all timed work that is due and returns, where Housekeep goes on doing so.
func (s *Service) RunDueJobs(ctx context.Context) error { return s.jobs.RunDue(ctx) }

// Jobs returns up to pageSize jobs in order of id, starting after the given
// one. If there are more, next is the id to continue after.
func (s *Service) Jobs(ctx context.Context, c Caller, after string, pageSize int) (all []*jobs.Job, next string, err error) {
	if err := checkPageSize(pageSize); err != nil {
		return nil, "", err
	}
	if len(after) > jobs.MaxIDLen {
		return nil, "", problem.ErrBadCursor
	}
	err = s.oversee(ctx, c, access.Admin, func(r store.Reader) error {
		all, next = cutPage(jobs.List(r, after, pageSize+1), pageSize, func(j *jobs.Job) string { return j.ID })
		return nil
	})
	return all, next, err
}

// RetryJob has a job that has gone wrong run again at once.
func (s *Service) RetryJob(ctx context.Context, c Caller, id string) error {
	return s.administer(ctx, c, access.Admin, func(tx store.Tx) error {
		s.audit(tx, c, "job.retry", id, "")
		return jobs.Retry(tx, id, s.now())
	})
}
