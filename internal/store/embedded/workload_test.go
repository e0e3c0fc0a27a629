package embedded

import (
	"context"
	"encoding/binary"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// The fault tests share one workload. Each writer takes numbered steps, and a
// step is one transaction that counts itself in two boards, in a resident key
// and in a key on disk. So the state shows how many steps each writer has taken
// and whether any was lost, doubled or half done.

const (
	workers = 8
	// A writer's steps go round this many members, which makes its tables large enough to be forked.
	workerMembers = 400
)

type steps [workers]uint64

var stepBoards = [2]store.TableRef{{TableID: store.TableID{Board: 1}}, {TableID: store.TableID{Board: 2, Partition: "p"}, Dense: true}}

func number(b []byte) uint64 {
	if len(b) == 0 {
		return 0
	}
	return binary.BigEndian.Uint64(b)
}

func numeral(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

func counterKey(worker int) store.Key { return store.Settings.Key().Uint(uint64(worker)) }

func receiptKey(worker int, step uint64) store.Key {
	return store.Requests.Key().Uint(uint64(worker)).Uint(step)
}

func stepMember(worker int, step uint64) []byte {
	return fmt.Appendf(nil, "%d/%d", worker, step%workerMembers)
}

func scoreOf(r row.Row) uint64 {
	if r == nil {
		return 0
	}
	return number(r.Score())
}

// takeSteps commits so many steps at once and returns how many the worker has taken in all.
func takeSteps(s store.Store, worker, count int) (taken uint64, err error) {
	err = s.Update(context.Background(), func(tx store.Tx) error {
		taken = number(tx.Get(counterKey(worker)))
		for range count {
			member := stepMember(worker, taken)
			for _, ref := range stepBoards {
				table := tx.Edit(ref)
				table.Put(row.Append(nil, numeral(scoreOf(table.Get(member))+1), nil, member, nil))
			}
			tx.Put(receiptKey(worker, taken), []byte("done"))
			taken++
		}
		tx.Put(counterKey(worker), numeral(taken))
		return nil
	})
	return taken, err
}

// progress is the steps that have been acknowledged.
type progress struct {
	mu    sync.Mutex
	steps steps
}

func (p *progress) note(worker int, taken uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.steps[worker] = taken
}

func (p *progress) now() steps {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.steps
}

// work has each worker commit so many times, or until it is refused, and returns a refusal.
func work(s store.Store, commits, stepsEach int, acknowledge func(worker int, taken uint64)) error {
	results := make(chan error)
	for worker := range workers {
		go func() {
			var err error
			for i := 0; i < commits && err == nil; i++ {
				var taken uint64
				if taken, err = takeSteps(s, worker, stepsEach); err == nil {
					acknowledge(worker, taken)
				}
			}
			results <- err
		}()
	}
	var refusal error
	for range workers {
		if err := <-results; err != nil {
			refusal = err
		}
	}
	return refusal
}

// audit requires whole steps only: all that were acknowledged, and at most unacknowledged more.
func audit(t *testing.T, s store.Store, acknowledged steps, unacknowledged uint64) (found steps) {
	t.Helper()
	must(t, s.View(context.Background(), func(r store.Reader) error {
		for worker, least := range acknowledged {
			taken := number(r.Get(counterKey(worker)))
			if found[worker] = taken; taken < least || taken-least > unacknowledged {
				return fmt.Errorf("worker %d has taken %d steps, and %d were acknowledged", worker, taken, least)
			}
			if err := auditWorker(r, worker, taken); err != nil {
				return fmt.Errorf("worker %d after %d steps: %w", worker, taken, err)
			}
		}
		return nil
	}))
	return found
}

func auditWorker(r store.Reader, worker int, taken uint64) error {
	for step := range uint64(workerMembers) {
		want := (taken + workerMembers - 1 - step) / workerMembers
		for _, ref := range stepBoards {
			if got := scoreOf(r.Table(ref).Get(stepMember(worker, step))); got != want {
				return fmt.Errorf("member %d of board %d has %d, want %d", step, ref.Board, got, want)
			}
		}
	}
	if receipts := r.Scan(receiptKey(worker, 0), receiptKey(worker+1, 0), store.MaxSpan); uint64(len(receipts)) != taken {
		return fmt.Errorf("there are %d receipts", len(receipts))
	}
	if r.Get(receiptKey(worker, taken)) != nil || taken > 0 && r.Get(receiptKey(worker, taken-1)) == nil {
		return fmt.Errorf("the last receipt is not that of step %d", taken-1)
	}
	return nil
}

// eventually waits for work in the background.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}
