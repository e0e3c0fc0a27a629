package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

const (
	pollInterval = 250 * time.Millisecond
	awaitPoll    = 10 * time.Millisecond
	maxBackoff   = 5 * time.Minute
	// failedKept is how long a job that has used up its attempts can be retried.
	failedKept = 30 * 24 * time.Hour
)

// Handler does one kind of job.
type Handler struct {
	// Run ends by calling Finish or Again in its last transaction. If it returns
	// an error, or its node dies, it runs again and must carry on from what is stored.
	Run func(context.Context, *Attempt) error
	// Workers is how many such jobs one node runs at a time.
	Workers int
	// Backoff lists the waits after each failure; one more makes the job Failed.
	// Without it the job is tried for ever, at waits that double up to five minutes.
	Backoff []time.Duration
}

// Runner runs jobs. Any number may share a store.
type Runner struct {
	store    store.Store
	now      func() int64
	log      *slog.Logger
	handlers map[string]Handler
	kinds    []string
}

// NewRunner returns a runner with a handler for each kind.
func NewRunner(st store.Store, now func() int64, log *slog.Logger, handlers map[string]Handler) *Runner {
	return &Runner{store: st, now: now, log: log, handlers: handlers, kinds: slices.Sorted(maps.Keys(handlers))}
}

// Serve runs jobs as they fall due, until ctx ends and those under way have stopped.
func (r *Runner) Serve(ctx context.Context) {
	var workers sync.WaitGroup
	defer workers.Wait()
	busy := make(map[string]chan struct{})
	for kind, handler := range r.handlers {
		busy[kind] = make(chan struct{}, handler.Workers)
	}
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		// A store that is down says so itself, and is asked again at the next tick.
		due, _ := r.dueKinds(ctx)
		for _, kind := range due {
			// Only this goroutine takes slots, so these sends do not block.
			for range cap(busy[kind]) - len(busy[kind]) {
				busy[kind] <- struct{}{}
				workers.Go(func() {
					_ = r.drain(ctx, kind)
					<-busy[kind]
				})
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// RunDue runs jobs, one at a time, until none is due.
func (r *Runner) RunDue(ctx context.Context) error {
	for {
		due, err := r.dueKinds(ctx)
		if err != nil || len(due) == 0 {
			return err
		}
		for _, kind := range due {
			if err := r.drain(ctx, kind); err != nil {
				return err
			}
		}
	}
}

// Await returns when a job is gone, and runs it if nobody else does. It
// returns early if the job has gone wrong or ctx ends; the job stays queued.
func (r *Runner) Await(ctx context.Context, id string) error {
	for {
		var job *Job
		err := r.store.View(ctx, func(reader store.Reader) error {
			job = Get(reader, id)
			return nil
		})
		switch {
		case err != nil || job == nil:
			return err
		case job.Due <= r.now():
			_, err = r.attempt(ctx, func(tx store.Tx) *Job { return Get(tx, id) })
		case job.Failures > 0 && job.Lease == 0:
			return problem.New(problem.Unavailable, "job %q has failed and will be tried again: %s", id, job.Error)
		default:
			select {
			case <-ctx.Done():
				err = problem.New(problem.Unavailable, "the wait for job %q was given up, and the job goes on", id)
			case <-time.After(awaitPoll):
			}
		}
		if err != nil {
			return err
		}
	}
}

// dueKinds returns the kinds of which a job may be due.
func (r *Runner) dueKinds(ctx context.Context) (kinds []string, err error) {
	now := r.now()
	err = r.store.View(ctx, func(reader store.Reader) error {
		kinds = slices.DeleteFunc(slices.Clone(r.kinds), func(kind string) bool { return !lineOf(kind).mayBeDue(reader, now) })
		return nil
	})
	return kinds, err
}

func (r *Runner) drain(ctx context.Context, kind string) error {
	for {
		if found, err := r.attempt(ctx, lineOf(kind).first); !found || err != nil {
			return err
		}
	}
}

// attempt runs the job that choose returns, and reports whether there was one
// and it was due. The job's own failure is recorded with it, and is not an error here.
func (r *Runner) attempt(ctx context.Context, choose func(store.Tx) *Job) (found bool, err error) {
	var a *Attempt
	var late time.Duration
	err = r.store.Update(ctx, func(tx store.Tx) error {
		job, now := choose(tx), r.now()
		if a, found = nil, job != nil && job.Due <= now; found && job.Failed {
			replace(tx, job, nil)
		} else if found {
			a, late = &Attempt{Job: *job, runner: r}, time.Duration(now-max(job.Due, job.Queued))
			a.Lease, a.Due = tx.Stamp(now), now+int64(leaseLength)
			replace(tx, job, &a.Job)
		}
		return ctx.Err()
	})
	if err != nil || a == nil {
		return found, err
	}
	cause := r.run(ctx, a)
	failed := cause != nil && !errors.Is(cause, errLeaseLost)
	metrics.JobRan(a.Kind(), late, failed)
	if failed {
		return true, r.giveBack(ctx, a, cause)
	}
	return true, nil
}

// giveBack ends the lease of an attempt that went wrong. One that ctx interrupted does not count as a failure.
func (r *Runner) giveBack(ctx context.Context, a *Attempt, cause error) error {
	failed := ctx.Err() == nil
	if failed {
		r.log.Warn("a job failed", "job", a.ID, "board", a.Board, "error", cause)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaseRenew)
	defer cancel()
	err := a.edit(ctx, func(j *Job) {
		if j.Lease, j.Due = 0, r.now(); failed {
			r.handlers[j.Kind()].backOff(j, cause)
		}
	})
	if errors.Is(err, errLeaseLost) {
		return nil
	}
	return err
}

func (r *Runner) run(ctx context.Context, a *Attempt) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	var keeper sync.WaitGroup
	keeper.Go(func() { a.keepLease(ctx) })
	defer func() {
		if cause := recover(); cause != nil {
			r.log.Error("a job panicked", "job", a.ID, "stack", string(debug.Stack()))
			err = fmt.Errorf("panic: %v", cause)
		}
		cancel()
		keeper.Wait()
	}()
	return r.handlers[a.Kind()].Run(ctx, a)
}

func (h Handler) backOff(j *Job, cause error) {
	switch {
	case h.Backoff == nil:
		j.Due += int64(min(time.Second<<min(j.Failures, 10), maxBackoff))
	case j.Failures < len(h.Backoff):
		j.Due += int64(h.Backoff[j.Failures])
	default:
		j.Failed, j.Due = true, j.Due+int64(failedKept)
	}
	j.Failures++
	j.Error = fmt.Sprintf("%.500s", cause)
}
