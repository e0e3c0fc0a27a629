package cluster

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/index"
	"github.com/laurel/laurel/internal/store/cluster/record"
)

// A step takes no further callers once it holds this much, for Redis serves
// nobody else while it runs.
const (
	stepOps   = 2048
	stepBytes = 256 << 10
)

// lanes sends each index one step at a time, and gathers the changes and reads
// that arrive meanwhile into the next. A read thus follows the changes that
// this node committed before it, and a slow Redis node holds up only its tables.
type lanes struct {
	store   *Store
	mu      sync.Mutex
	waiting map[index.Key][]*step // a key is present while its lane runs
	running sync.WaitGroup
	closed  bool
}

type step struct {
	deadline time.Time
	ops      []*index.Op
	changes  []*record.Change
	bytes    int
	// ref is the table of the changes.
	ref store.TableRef

	done  chan struct{}
	state index.State
	err   error
}

// ask queues reads. Their answers are there once the step is done.
func (l *lanes) ask(key index.Key, ops []*index.Op) *step {
	l.mu.Lock()
	defer l.mu.Unlock()
	next := l.open(key)
	next.ops = append(next.ops, ops...)
	return next
}

// apply queues a change. Nobody needs to wait for it.
func (l *lanes) apply(key index.Key, ref store.TableRef, change *record.Change) {
	l.mu.Lock()
	defer l.mu.Unlock()
	next := l.open(key)
	next.ref, next.changes = ref, append(next.changes, change)
	next.bytes += len(change.Puts) + 64*len(change.Removed)
}

func (l *lanes) open(key index.Key) *step {
	steps, running := l.waiting[key]
	if n := len(steps); n > 0 && len(steps[n-1].ops) < stepOps && steps[n-1].bytes < stepBytes {
		return steps[n-1]
	}
	next := &step{deadline: time.Now().Add(patience), done: make(chan struct{})}
	if l.closed {
		next.err = errClosed
		close(next.done)
		return next
	}
	if l.waiting == nil {
		l.waiting = make(map[index.Key][]*step)
	}
	if l.waiting[key] = append(steps, next); !running {
		l.running.Go(func() { l.run(key) })
	}
	return next
}

func (l *lanes) run(key index.Key) {
	for {
		runtime.Gosched() // let the callers that are ready to run join this step
		l.mu.Lock()
		steps := l.waiting[key]
		if len(steps) == 0 {
			delete(l.waiting, key)
			l.mu.Unlock()
			return
		}
		next := steps[0]
		steps[0], l.waiting[key] = nil, steps[1:]
		l.mu.Unlock()
		l.send(key, next)
	}
}

func (l *lanes) send(key index.Key, s *step) {
	ctx, cancel := context.WithDeadline(context.Background(), s.deadline)
	defer cancel()
	s.state, s.err = l.store.redis.Step(ctx, key, s.ref.Dense, s.changes, s.ops)
	s.err = l.store.unavailable("Redis", s.err)
	close(s.done)
	if n := len(s.changes); n > 0 && s.err == nil && s.state.Mark.Seq < s.changes[n-1].Mark.Seq {
		_ = l.store.mend(s.ref) // readers will wait for it
	}
}

// drain sends what is queued and takes nothing more.
func (l *lanes) drain() {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	l.running.Wait()
}

func (s *step) wait(ctx context.Context) (index.State, error) {
	if err := await(ctx, s.done); err != nil {
		return index.State{}, err
	}
	return s.state, s.err
}
