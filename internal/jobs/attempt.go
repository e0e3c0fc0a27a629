package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/laurel/laurel/internal/pace"
	"github.com/laurel/laurel/internal/store"
)

// A node that dies is relieved of its jobs after leaseLength.
const (
	leaseLength = 10 * time.Second
	leaseRenew  = 3 * time.Second
)

// errLeaseLost ends an attempt whose job was finished, replaced or taken over.
var errLeaseLost = errors.New("the job's lease was lost")

// Attempt is one run of a job. Its transactions commit only while it holds the
// lease, so a node that was given up for dead can do no harm when it wakes.
type Attempt struct {
	Job
	runner *Runner
	pacer  pace.Pacer
}

// Store returns the store, for reading.
func (a *Attempt) Store() store.Store { return a.runner.store }

// Now returns the time by the runner's clock.
func (a *Attempt) Now() int64 { return a.runner.now() }

// Await is Runner.Await, for a job that this one must follow.
func (a *Attempt) Await(ctx context.Context, id string) error { return a.runner.Await(ctx, id) }

// Update runs a transaction under the lease.
func (a *Attempt) Update(ctx context.Context, write func(store.Tx) error) error {
	return a.runner.store.Update(ctx, func(tx store.Tx) error {
		if job := Get(tx, a.ID); job == nil || job.Lease != a.Lease {
			return errLeaseLost
		}
		return write(tx)
	})
}

// Rest is called between the chunks of a long job. Without it the job, and the
// store's and the collector's work behind it, take every core of a small machine,
// and requests wait tens of milliseconds for the scheduler.
func (a *Attempt) Rest() {
	a.pacer.Step()
	time.Sleep(2 * time.Millisecond)
}

// Finish removes the job as part of a transaction of Update.
func (a *Attempt) Finish(tx store.Tx) { Cancel(tx, a.ID) }

// Again queues the job anew as part of a transaction of Update.
func (a *Attempt) Again(tx store.Tx, due int64, payload any) { Put(tx, a.ID, a.Board, due, payload) }

// Save records the job's progress as part of a transaction of Update.
func (a *Attempt) Save(tx store.Tx, payload any) {
	a.change(tx, func(j *Job) { j.Payload = store.MustJSON(payload) })
}

func (a *Attempt) change(tx store.Tx, change func(*Job)) {
	if old := Get(tx, a.ID); old != nil {
		next := *old
		change(&next)
		replace(tx, old, &next)
	}
}

func (a *Attempt) edit(ctx context.Context, change func(*Job)) error {
	return a.Update(ctx, func(tx store.Tx) error {
		a.change(tx, change)
		return nil
	})
}

// keepLease renews the lease until ctx ends.
func (a *Attempt) keepLease(ctx context.Context) {
	ticker := time.NewTicker(leaseRenew)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			// A renewal that fails is tried again; if the lease runs out, the handler's next Update says so.
			_ = a.edit(ctx, func(j *Job) { j.Due = a.Now() + int64(leaseLength) })
		}
	}
}
