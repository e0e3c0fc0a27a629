package cluster

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/cluster/truth"
	"github.com/laurel/laurel/internal/store/staging"
)

const (
	// commitBytes ends a group, to bound how long it holds the write lock.
	commitBytes = 1 << 20
	// linger is how long a commit may wait for company, which is about what one costs.
	linger = 2 * time.Millisecond
	// A group runs lazyRuns times under the lock before it fetches eagerly, and up to
	// maxLazyRuns while each run misses manyMisses, which would each be a round trip.
	lazyRuns    = 4
	maxLazyRuns = 32
	manyMisses  = 32
	attempts    = 3
	// previewPatience is how long the next commit may be held up by a slow Redis.
	previewPatience = 5 * time.Millisecond
)

var errOutcomeUnknown = problem.New(problem.Unavailable,
	"MySQL was lost while committing, so the write may or may not have been applied: repeat it with the same request id")

// writer commits groups of transactions. Only the queue's goroutine uses it.
type writer struct {
	store *Store
	base  base
	batch staging.Batch
	// previews are those of the transactions in the present run.
	previews []*preview
}

// commit settles the first requests of a group and returns how many.
func (w *writer) commit(group []*staging.Request) int {
	var err error
	for try, deadline := 0, time.Now().Add(patience); try < attempts && time.Now().Before(deadline); try++ {
		var settled int
		if settled, err = w.attempt(group); err == nil {
			return settled
		}
		if problem.CodeOf(err) == problem.Unavailable {
			break
		}
	}
	err = w.store.unavailable("MySQL", err)
	for _, r := range group {
		r.Err = err
	}
	return len(group)
}

// attempt has changed nothing if it fails with anything but errOutcomeUnknown.
func (w *writer) attempt(group []*staging.Request) (settled int, err error) {
	b := &w.base
	*b = base{store: w.store, tables: make(map[store.TableID]*baseTable)}
	w.run(group)
	err = b.lock()
	defer b.session.Close()
	for runs := 1; err == nil; runs++ {
		if settled = w.run(group); !b.spoiled {
			asked := w.askAhead()
			if err = w.write(); err == nil {
				w.answerPreviews(asked)
			}
			return settled, err
		}
		b.eager = runs >= maxLazyRuns || runs >= lazyRuns && b.misses() < manyMisses
		err = b.fetch()
	}
	return 0, err
}

func (w *writer) run(group []*staging.Request) (ran int) {
	b := &w.base
	b.begin()
	w.previews = nil
	w.batch.Reset(b, w.store.mirror.newest().Stamp)
	for _, r := range group {
		b.stalled = nil
		r.Err = w.batch.Run(func(tx store.Tx) error {
			if err := r.Write(tx); b.stalled == nil {
				return err
			}
			return b.stalled
		})
		if b.stalled != nil {
			r.Err = b.stalled
		}
		if ran++; w.batch.Bytes() >= commitBytes {
			break
		}
	}
	return ran
}

func (w *writer) write() error {
	b, commit := &w.base, w.batch.Commit()
	head, edits := w.store.mirror.newest(), w.edits(commit)
	if err := b.session.Err(); err != nil {
		return err
	}
	if commit.Empty() && len(edits) == 0 && !b.leaveSpace && commit.Stamp == head.Stamp {
		// That the lock can still be released shows that it was held throughout.
		return b.session.Close()
	}
	if b.leaveSpace {
		head.Space = rand.Uint64()
	}
	start := time.Now()
	outcome, err := b.session.Commit(head, edits, commit)
	metrics.Synced(start)
	if err != nil {
		_ = b.session.Close() // it fails with err again
		if err = w.resolve(outcome.Commit.Mark, err); err != nil {
			return err
		}
	}
	w.batch.Committed()
	w.publish(edits, outcome)
	return nil
}

func (w *writer) edits(commit *staging.Commit) []truth.Edit {
	edits := make([]truth.Edit, len(commit.Tables))
	for i, change := range commit.Tables {
		edits[i] = truth.Edit{TableChange: change, Table: w.base.tables[change.Ref.TableID].table}
	}
	for _, a := range w.base.amendments {
		i := slices.IndexFunc(edits, func(e truth.Edit) bool { return e.Table == a.Table })
		if i < 0 {
			edits = append(edits, a)
		} else if e := &edits[i]; !e.Cleared {
			if e.Realign && len(e.Rows) == 0 && !a.Realign {
				e.Ref = a.Ref // a realignment has no hints of its own
			}
			e.Reshape, e.Rederive, e.Miscount = e.Reshape || a.Reshape, e.Rederive || a.Rederive, e.Miscount+a.Miscount
			e.Realign = e.Realign || a.Realign
		}
	}
	return edits
}

// resolve returns nil if a commit that reported cause happened all the same,
// and cause if it did not. Once the lock is free, its session has ended for
// good and the log tells.
func (w *writer) resolve(mark record.Mark, cause error) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(retryPause) {
		session := w.store.db.Lock(context.Background())
		logged := session.MarkAt(mark.Seq)
		if logged == mark {
			session.Sync()
		}
		if session.Close() != nil {
			continue
		}
		if logged != mark {
			return cause
		}
		return nil
	}
	w.store.log.Warn("the outcome of a commit is unknown", "error", cause)
	return errOutcomeUnknown
}

func (w *writer) publish(edits []truth.Edit, outcome truth.Outcome) {
	s := w.store
	// The changes get in line first, so that a reader who learns of the commit
	// from the mirror finds the index up to date.
	for i, change := range outcome.Changes {
		if change != nil {
			s.lanes.apply(s.key(outcome.Commit.Tables[i].ID), edits[i].Ref, change)
		}
	}
	s.mirror.advance(outcome.Commit)
	for i, table := range outcome.Commit.Tables {
		if !table.Suits(edits[i].Ref) && len(edits[i].Rows) > 0 {
			s.reshape(edits[i].Ref)
		}
	}
	if outcome.Garbage {
		select {
		case s.garbage <- struct{}{}:
		default:
		}
	}
}
