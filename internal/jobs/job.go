// Package jobs is the durable delay queue behind all timed work. A job is
// queued in the transaction that calls for it, and runs at least once, on any
// node. Its handler makes that exactly once by finishing the job in the
// transaction that has its effect.
package jobs

import (
	"encoding/json"
	"strings"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// MaxIDLen bounds a job's id, in bytes.
const MaxIDLen = 800

// Job is a piece of work. Times are Unix nanoseconds.
type Job struct {
	// ID is the kind, a colon, and whatever tells the job from others of its kind.
	ID string `json:"id"`
	// Board is the id of the board that the job is about, if any.
	Board   string          `json:"board,omitempty"`
	Payload json.RawMessage `json:"payload"`
	// Due is when the job may start. While it runs, that is when its lease ends.
	Due int64 `json:"due"`
	// Queued is when a backdated job was queued, before which it could not have started.
	Queued int64 `json:"queued,omitempty"`
	// Lease is the token of the attempt under way, or 0.
	Lease    int64  `json:"lease,omitempty"`
	Failures int    `json:"failures,omitempty"`
	Error    string `json:"error,omitempty"`
	// Failed is set once the job has used up its attempts. It then waits for Retry, and is dropped when it is Due.
	Failed bool `json:"failed,omitempty"`
}

// Kind returns the name of the job's handler.
func (j *Job) Kind() string {
	kind, _, _ := strings.Cut(j.ID, ":")
	return kind
}

func recordKey(id string) store.Key { return store.Jobs.Key().Text(id) }

// Get returns the job with an id, or nil.
func Get(r store.Reader, id string) *Job {
	if len(id) > MaxIDLen {
		return nil
	}
	return store.GetJSON[Job](r, recordKey(id))
}

// Exists reports whether a job is queued.
func Exists(r store.Reader, id string) bool { return r.Get(recordKey(id)) != nil }

// First returns the first job whose id starts with prefix, or nil.
func First(r store.Reader, prefix string) *Job { return first(r, recordKey(prefix), prefix) }

// FirstBelow is First without the job whose id is prefix itself.
func FirstBelow(r store.Reader, prefix string) *Job {
	return first(r, recordKey(prefix).Next(), prefix)
}

// Prefixed returns every job whose id starts with prefix.
func Prefixed(r store.Reader, prefix string) []*Job {
	return store.ScanJSON[Job](r, recordKey(prefix), recordKey(prefix).PrefixEnd(), store.MaxSpan)
}

func first(r store.Reader, from store.Key, prefix string) *Job {
	if found := store.ScanJSON[Job](r, from, recordKey(prefix).PrefixEnd(), 1); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Add queues a job under an id that has never been used. Unlike Put it does not
// look the id up, which a remote store could not do ahead for an id made from a stamp.
func Add(tx store.Tx, id, board string, due int64, payload any) {
	replace(tx, nil, &Job{ID: id, Board: board, Due: due, Payload: store.MustJSON(payload)})
}

// Unused returns tx for queueing jobs, each once, whose ids have never been used. It is to Put what Add is.
func Unused(tx store.Tx) store.Tx { return unused{tx} }

type unused struct{ store.Tx }

func (u unused) Get(key store.Key) []byte {
	if key.Space() == store.Jobs {
		return nil
	}
	return u.Tx.Get(key)
}

// Put queues a job, in place of any with its id. An attempt under way loses its lease.
func Put(tx store.Tx, id, board string, due int64, payload any) {
	Cancel(tx, id)
	Add(tx, id, board, due, payload)
}

// PutBackdated is Put for a job that is due now, and takes its place in line as of an earlier time.
func PutBackdated(tx store.Tx, id, board string, asOf, now int64, payload any) {
	replace(tx, Get(tx, id), &Job{ID: id, Board: board, Due: min(asOf, now), Queued: now, Payload: store.MustJSON(payload)})
}

// Cancel removes a job, if it exists.
func Cancel(tx store.Tx, id string) { replace(tx, Get(tx, id), nil) }

// Amend gives a job another payload, and keeps its place and its failures. An attempt under way loses its lease.
func Amend(tx store.Tx, job *Job, payload any) {
	next := *job
	next.Payload, next.Lease = store.MustJSON(payload), 0
	replace(tx, job, &next)
}

func replace(tx store.Tx, old, next *Job) {
	if old != nil {
		lineOf(old.Kind()).leave(tx, old)
		tx.Delete(recordKey(old.ID))
	}
	if next != nil {
		tx.Put(recordKey(next.ID), store.MustJSON(next))
		lineOf(next.Kind()).join(tx, next)
	}
}

// List returns the first jobs whose ids sort after the given one.
func List(r store.Reader, after string, limit int) []*Job {
	return store.ScanJSON[Job](r, recordKey(after).Next(), store.Jobs.Key().PrefixEnd(), limit)
}

// Retry makes a job that has gone wrong due at now, with all its attempts.
func Retry(tx store.Tx, id string, now int64) error {
	job := Get(tx, id)
	switch {
	case job == nil:
		return problem.New(problem.NotFound, "there is no job %.100q: it may have finished", id)
	case job.Failures == 0:
		return problem.New(problem.Conflict, "job %q has not failed: it runs when it is due", id)
	}
	replace(tx, job, &Job{ID: id, Board: job.Board, Due: now, Payload: job.Payload})
	return nil
}
