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

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

const (
	pollInterval = 250 * time.Millisecond
	awaitPoll    = 10 * time.Millisecond
	maxBackoff   = 5 * time.Minute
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
		due, _ := r.due(ctx, r.kinds...)
		for _, id := range due {
			kind := (&Job{ID: id}).Kind()
			select {
			case busy[kind] <- struct{}{}:
				workers.Go(func() {
					_, _ = r.drain(ctx, kind)
					<-busy[kind]
				})
			default:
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
		total := 0
		for _, kind := range r.kinds {
			ran, err := r.drain(ctx, kind)
			if total += ran; err != nil {
				return err
			}
		}
		if total == 0 {
			return nil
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
			_, err = r.attempt(ctx, func(store.Tx) []string { return []string{id} })
		case job.Failures > 0 && job.Lease == 0:
			return problem.New(problem.Unavailable, "job %q has failed and will be tried again: %s", id, job.Error)
		default:
			time.Sleep(awaitPoll)
		}
		if err != nil {
			return err
		}
	}
}

// due returns the ids of the first due jobs of each kind, as many as it has workers.
func (r *Runner) due(ctx context.Context, kinds ...string) (ids []string, err error) {
	err = r.store.View(ctx, func(reader store.Reader) error {
		ids = nil
		for _, kind := range kinds {
			ids = append(ids, r.line(reader, kind, r.handlers[kind].Workers)...)
		}
		return nil
	})
	return ids, err
}

func (r *Runner) line(reader store.Reader, kind string, limit int) (ids []string) {
	end := lineKey(kind).Uint(uint64(r.now()) + 1)
	for _, pair := range reader.Scan(lineKey(kind), end, limit) {
		ids = append(ids, string(pair.Key[len(end):]))
	}
	return ids
}

func (r *Runner) drain(ctx context.Context, kind string) (ran int, err error) {
	for ; ; ran++ {
		claimed, err := r.attempt(ctx, func(tx store.Tx) []string { return r.line(tx, kind, 1) })
		if !claimed || err != nil {
			return ran, err
		}
	}
}

// attempt leases the job that choose names, if it is due, and runs it. The
// job's own failure is recorded with it, and is not an error here.
func (r *Runner) attempt(ctx context.Context, choose func(store.Tx) []string) (claimed bool, err error) {
	var a *Attempt
	err = r.store.Update(ctx, func(tx store.Tx) error {
		a = nil
		for _, id := range choose(tx) {
			if job := Get(tx, id); job != nil && job.Due <= r.now() {
				a = &Attempt{Job: *job, runner: r}
				a.Lease, a.Due = tx.Stamp(r.now()), r.now()+int64(leaseLength)
				replace(tx, job, &a.Job)
			}
		}
		return ctx.Err()
	})
	if err != nil || a == nil {
		return false, err
	}
	cause := r.run(ctx, a)
	if cause == nil || errors.Is(cause, errLeaseLost) {
		return true, nil
	}

	interrupted := ctx.Err() != nil
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaseRenew)
	defer cancel()
	err = a.edit(ctx, func(j *Job) {
		if j.Lease, j.Due = 0, r.now(); !interrupted {
			r.handlers[j.Kind()].backOff(j, cause)
		}
	})
	if !interrupted {
		r.log.Warn("a job failed", "job", a.ID, "board", a.Board, "error", cause)
	}
	if errors.Is(err, errLeaseLost) {
		err = nil
	}
	return true, err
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
		j.Failed = true
	}
	j.Failures++
	j.Error = fmt.Sprintf("%.500s", cause)
}
