package staging

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// heldStore is a store that commits up to two requests each time it is released.
type heldStore struct {
	*Queue
	release chan struct{}
	offered []int
	ran     []string
}

func newHeldStore(t *testing.T) *heldStore {
	emptyPools()
	t.Cleanup(emptyPools)
	s := &heldStore{release: make(chan struct{})}
	s.Queue = NewQueue(func(group []*Request) int {
		<-s.release
		s.offered = append(s.offered, len(group))
		group = group[:min(len(group), 2)]
		for _, r := range group {
			r.Err = r.Write(nil)
		}
		return len(group)
	})
	return s
}

// start returns once a write that fails with its own name is in line.
func (s *heldStore) start(ctx context.Context, name string) <-chan error {
	result := make(chan error, 1)
	go func() {
		result <- s.Submit(ctx, func(store.Tx) error {
			s.ran = append(s.ran, name)
			return errors.New(name)
		})
	}()
	synctest.Wait()
	return result
}

func TestWritesThatArriveDuringACommitFormTheNextGroup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, names := newHeldStore(t), []string{"a", "b", "c", "d"}
		defer s.Close()
		var results []<-chan error
		for _, name := range names {
			results = append(results, s.start(t.Context(), name))
		}
		close(s.release)
		for i, result := range results {
			if err := <-result; err.Error() != names[i] {
				t.Errorf("%s got the result %v", names[i], err)
			}
		}
		if !slices.Equal(s.ran, names) || !slices.Equal(s.offered, []int{1, 3, 1}) {
			t.Errorf("ran %v in groups of %v", s.ran, s.offered)
		}
	})
}

func TestOnlyAWriteStillInLineCanBeCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newHeldStore(t)
		ctx, cancel := context.WithCancel(t.Context())
		taken, waiting := s.start(ctx, "taken"), s.start(ctx, "waiting")
		cancel()
		if err := <-waiting; problem.CodeOf(err) != problem.Unavailable {
			t.Errorf("the write in line got %v", err)
		}
		if synctest.Wait(); len(taken) > 0 {
			t.Fatal("a write returned while it could still run")
		}
		close(s.release)
		s.Close()
		if err := <-taken; err.Error() != "taken" || !slices.Equal(s.ran, []string{"taken"}) {
			t.Errorf("ran %v; the write that was taken got %v", s.ran, err)
		}
	})
}

func TestCloseFinishesTheLineAndRefusesMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newHeldStore(t)
		s.start(t.Context(), "taken")
		s.start(t.Context(), "waiting")
		go s.Close()
		synctest.Wait()
		if err := <-s.start(t.Context(), "late"); problem.CodeOf(err) != problem.Unavailable {
			t.Errorf("a late write got %v", err)
		}
		close(s.release)
		if s.Close(); !slices.Equal(s.ran, []string{"taken", "waiting"}) {
			t.Errorf("ran %v", s.ran)
		}
	})
}
