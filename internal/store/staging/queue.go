package staging

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// maxWaiting bounds the transactions in line, so that a stalled store refuses
// work in place of piling it up.
const maxWaiting = 1 << 16

// Request is a transaction on its way to a commit.
type Request struct {
	Write func(store.Tx) error
	// Err is the caller's result, set by the store.
	Err  error
	done chan struct{}
}

var requests = sync.Pool{New: func() any { return &Request{done: make(chan struct{}, 1)} }}

// Queue forms commit groups: whatever arrives during one commit makes up the next.
type Queue struct {
	commit  func(group []*Request) int
	linger  time.Duration
	wake    chan struct{}
	stopped chan struct{}

	mu      sync.Mutex
	waiting []*Request
	// writers is how many were in the last group, or in line when it ended.
	writers int
	closed  bool
}

// NewQueue starts the goroutine that calls commit, one group at a time. Commit
// settles the first requests of its group, at least one, and returns how many.
func NewQueue(commit func(group []*Request) (settled int)) *Queue {
	return NewLingeringQueue(commit, 0)
}

// NewLingeringQueue is NewQueue for a store whose commits cost far more than
// their rows. For up to linger after a commit, the next one waits for as many
// writers as were active during it. A lone writer therefore never waits.
func NewLingeringQueue(commit func(group []*Request) (settled int), linger time.Duration) *Queue {
	q := &Queue{commit: commit, linger: linger, wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	go q.run()
	return q
}

// SetLinger changes how long the next commit may wait for writers. Only commit may call it.
func (q *Queue) SetLinger(linger time.Duration) { q.linger = linger }

// Submit waits for write's commit. The context only ends the wait for a turn:
// write never runs after Submit has returned.
func (q *Queue) Submit(ctx context.Context, write func(store.Tx) error) error {
	r := requests.Get().(*Request)
	r.Write = write
	err := q.enqueue(r)
	if err == nil {
		err = q.await(ctx, r)
	}
	r.Write, r.Err = nil, nil
	requests.Put(r)
	return err
}

func (q *Queue) enqueue(r *Request) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.closed:
		return problem.New(problem.Unavailable, "the server is shutting down")
	case len(q.waiting) >= maxWaiting:
		return problem.New(problem.Unavailable, "too many writes are waiting for the store: try again shortly")
	}
	if q.waiting = append(q.waiting, r); len(q.waiting) == 1 || len(q.waiting) == q.writers {
		select {
		case q.wake <- struct{}{}:
		default:
		}
	}
	return nil
}

func (q *Queue) await(ctx context.Context, r *Request) error {
	if cancelled := ctx.Done(); cancelled != nil {
		select {
		case <-r.done:
			return r.Err
		case <-cancelled:
			if q.withdraw(r) {
				return problem.New(problem.Unavailable, "the write was not applied: %v", ctx.Err())
			}
		}
	}
	<-r.done
	return r.Err
}

func (q *Queue) withdraw(r *Request) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiting, r)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}

func (q *Queue) run() {
	defer close(q.stopped)
	var group []*Request
	var until time.Time
	for range q.wake {
		if q.linger > 0 {
			q.awaitWriters(until)
		}
		q.gather()
		q.mu.Lock()
		group, q.waiting = q.waiting, group[:0]
		q.mu.Unlock()
		for rest := group; len(rest) > 0; {
			start := time.Now()
			settled := q.commit(rest)
			metrics.Committed(settled, start)
			if q.linger > 0 {
				q.mu.Lock()
				q.writers, until = len(group)+len(q.waiting), time.Now().Add(q.linger)
				q.mu.Unlock()
			}
			for _, r := range rest[:settled] {
				r.done <- struct{}{}
			}
			rest = rest[settled:]
		}
	}
}

func (q *Queue) awaitWriters(until time.Time) {
	for {
		q.mu.Lock()
		complete := len(q.waiting) >= q.writers || q.closed
		q.mu.Unlock()
		left := time.Until(until)
		if complete || left <= 0 {
			return
		}
		select {
		case <-q.wake:
		case <-time.After(left):
		}
	}
}

// gather lets the goroutines that are ready to run join the group. The scheduler
// runs a woken goroutine next, so on a busy core the first writer would
// otherwise get a commit, and a sync, to itself. It never waits for a timer.
func (q *Queue) gather() {
	const maxYields = 8
	for yields, before := 0, -1; yields < maxYields; yields++ {
		q.mu.Lock()
		waiting := len(q.waiting)
		q.mu.Unlock()
		if waiting == before {
			return
		}
		before = waiting
		runtime.Gosched()
	}
}

// Close refuses new transactions and waits for those in line.
func (q *Queue) Close() {
	q.mu.Lock()
	if !q.closed {
		q.closed = true
		close(q.wake)
	}
	q.mu.Unlock()
	<-q.stopped
}
