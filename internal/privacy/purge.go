package privacy

import (
	"context"
	"time"

	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/store"
)

// PurgeJob is the kind of job that has the store rid itself of what erasures have deleted.
const PurgeJob = "purge"

const (
	purgeJobID = PurgeJob + ":store"
	// A purge rewrites much, so it waits for more erasures to share it, and for
	// long enough after the last that purges take only a small share of the time.
	purgeDelay = 10 * time.Second
	restFactor = 30
)

// purges is the record of store.Purges.
type purges struct {
	// Erasures counts those that have ended, so that a purge can tell if one did while it ran.
	Erasures  int   `json:"erasures"`
	RestUntil int64 `json:"rest_until"`
}

func purgesOf(r store.Reader) purges {
	if p := store.GetJSON[purges](r, store.Purges.Key()); p != nil {
		return *p
	}
	return purges{}
}

func (p purges) due(now int64) int64 { return max(now+int64(purgeDelay), p.RestUntil) }

func purgeSoon(tx store.Tx, now int64) {
	p := purgesOf(tx)
	p.Erasures++
	if tx.Put(store.Purges.Key(), store.MustJSON(p)); !jobs.Exists(tx, purgeJobID) {
		jobs.Put(tx, purgeJobID, "", p.due(now), nil)
	}
}

// Purger handles PurgeJob.
var Purger = jobs.Handler{Workers: 1, Run: purge}

func purge(ctx context.Context, a *jobs.Attempt) error {
	var before purges
	began := a.Now()
	err := a.Store().View(ctx, func(r store.Reader) error {
		before = purgesOf(r)
		return nil
	})
	if err == nil {
		err = a.Store().Purge(ctx)
	}
	if err != nil {
		return err
	}
	now := a.Now()
	return a.Update(ctx, func(tx store.Tx) error {
		p := purgesOf(tx)
		p.RestUntil = now + restFactor*(now-began)
		tx.Put(store.Purges.Key(), store.MustJSON(p))
		if a.Finish(tx); p.Erasures != before.Erasures {
			a.Again(tx, p.due(now), nil)
		}
		return nil
	})
}
