package timetest_test

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/teststore"
)

// runner returns a runner of the jobs of the kind "test" on a node's store.
func (s *site) runner(n *node, handler jobs.Handler) *jobs.Runner {
	return jobs.NewRunner(n.store, s.clock.Load, slog.New(slog.DiscardHandler), map[string]jobs.Handler{"test": handler})
}

func (s *site) change(write func(store.Tx)) {
	check(s.store.Update(s.ctx, func(tx store.Tx) error {
		write(tx)
		return nil
	}))
}

func (s *site) queue(id string, in time.Duration) {
	s.change(func(tx store.Tx) { jobs.Put(tx, id, "", s.now().Add(in).UnixNano(), nil) })
}

func finish(ctx context.Context, a *jobs.Attempt) error {
	return a.Update(ctx, func(tx store.Tx) error {
		a.Finish(tx)
		return nil
	})
}

func TestABackdatedJobIsLateOnlySinceItWasQueued(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		kind := fmt.Sprint("backdated", rand.Uint64()) // metrics are the whole process's
		now := s.now()
		s.change(func(tx store.Tx) {
			jobs.PutBackdated(tx, kind+":1", "", now.AddDate(0, -1, 0).UnixNano(), now.UnixNano(), nil)
		})
		s.skip(3 * time.Second)
		check(jobs.NewRunner(s.store, s.clock.Load, slog.New(slog.DiscardHandler), map[string]jobs.Handler{kind: {Run: finish}}).RunDue(s.ctx))
		var scrape strings.Builder
		check(metrics.Print(&scrape))
		if want := `job_delay_seconds_sum{kind="` + kind + `"} 3` + "\n"; !strings.Contains(scrape.String(), want) {
			t.Errorf("the metrics lack %s", want)
		}
	})
}

func TestJobsRunInOrderWhenTheyAreDue(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		var ran []string
		runner := s.runner(s.node, jobs.Handler{Run: func(ctx context.Context, a *jobs.Attempt) error {
			ran = append(ran, a.ID)
			return finish(ctx, a)
		}})
		random, queued := rand.New(rand.NewPCG(1, 2)), map[string]time.Time{}
		for range 25 {
			for range 2 {
				id, in := fmt.Sprint("test:", random.IntN(8)), time.Duration(random.Int64N(int64(5*time.Hour)))-time.Hour
				s.queue(id, in)
				queued[id] = s.now().Add(in)
			}
			cancelled := fmt.Sprint("test:", random.IntN(16))
			s.change(func(tx store.Tx) { jobs.Cancel(tx, cancelled) })
			delete(queued, cancelled)

			s.skip(time.Duration(random.Int64N(int64(time.Hour))))
			var due []string
			for id, at := range queued {
				if !at.After(s.now()) {
					due = append(due, id)
				}
			}
			slices.SortFunc(due, func(a, b string) int { return queued[a].Compare(queued[b]) })
			ran = nil
			check(runner.RunDue(s.ctx))
			equal(t, "jobs run", ran, due)
			for _, id := range due {
				delete(queued, id)
			}
		}
	})
}

func TestALeaseHoldsOthersOffUntilItRunsOut(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		takeovers := 0
		other := s.runner(s.anotherNode(), jobs.Handler{Run: func(ctx context.Context, a *jobs.Attempt) error {
			takeovers++
			equal(t, "saved progress", a.Payload, []byte(`"half"`))
			return finish(ctx, a)
		}})
		s.queue("test:1", 0)
		check(s.runner(s.node, jobs.Handler{Run: func(ctx context.Context, a *jobs.Attempt) error {
			save := func(tx store.Tx) error {
				a.Save(tx, "half")
				return nil
			}
			check(a.Update(ctx, save))
			for want, pause := range []time.Duration{9 * time.Second, time.Second} {
				s.skip(pause)
				check(other.RunDue(ctx))
				equal(t, "takeovers", []int{takeovers}, []int{want})
			}
			err := a.Update(ctx, save)
			if err == nil {
				t.Error("a transaction was committed without the lease")
			}
			return err
		}}).RunDue(s.ctx))
		equal(t, "takeovers and jobs", []int{takeovers, len(s.jobKinds())}, []int{1, 0})
	})
}

func TestAJobThatPanicsIsTriedAtDoublingWaits(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		attempts := 0
		runner := s.runner(s.node, jobs.Handler{Run: func(context.Context, *jobs.Attempt) error {
			attempts++
			panic("broken")
		}})
		s.queue("test:1", time.Second)
		for i, seconds := range []int{1, 1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300} {
			for more, pause := range []time.Duration{time.Duration(seconds)*time.Second - 1, 1} {
				s.skip(pause)
				check(runner.RunDue(s.ctx))
				equal(t, "attempts", []int{attempts}, []int{i + more})
			}
		}
		if err := runner.Await(s.ctx, "test:1"); problem.CodeOf(err) != problem.Unavailable {
			t.Errorf("Await gives %v", err)
		}
	})
}

func TestAFailedJobIsKeptForAMonth(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		attempts := 0
		runner := s.runner(s.node, jobs.Handler{Backoff: []time.Duration{}, Run: func(context.Context, *jobs.Attempt) error {
			attempts++
			return errInjected
		}})
		s.queue("test:1", 0)
		for id, want := range map[string]problem.Code{"test:1": problem.Conflict, "test:2": problem.NotFound} {
			if err := s.RetryJob(s.ctx, s.admin, id); problem.CodeOf(err) != want {
				t.Errorf("retrying %s gives %v", id, err)
			}
		}
		for _, then := range []struct{ days, jobs int }{{0, 1}, {29, 1}, {1, 0}} {
			s.skip(time.Duration(then.days) * day)
			check(runner.RunDue(s.ctx))
			equal(t, "attempts and jobs", []int{attempts, len(s.jobKinds())}, []int{1, then.jobs})
		}
		equal(t, "keys left", []int{len(s.inventory().keys)}, []int{0})
	})
}

func TestTwoServingNodesRunEachJobOnce(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		var want, got []string
		for i := range 40 {
			want = append(want, fmt.Sprintf("test:%02d", i))
		}
		s.change(func(tx store.Tx) {
			for _, id := range want {
				jobs.Put(tx, id, "", 0, nil)
			}
		})
		ran := make(chan string, 2*len(want))
		ctx, stop := context.WithCancel(s.ctx)
		var serving sync.WaitGroup
		for _, n := range []*node{s.node, s.anotherNode()} {
			serving.Go(func() {
				s.runner(n, jobs.Handler{Workers: 4, Run: func(ctx context.Context, a *jobs.Attempt) error {
					ran <- a.ID
					return finish(ctx, a)
				}}).Serve(ctx)
			})
		}
		eventually(t, func() string {
			if left := s.jobKinds(); len(left) > 0 {
				return fmt.Sprint(len(left), " jobs are left")
			}
			return ""
		})
		stop()
		serving.Wait()
		for len(ran) > 0 {
			got = append(got, <-ran)
		}
		equal(t, "jobs run", slices.Sorted(slices.Values(got)), want)
	})
}

// A view that kept asking for something new would end under the write lock.
func TestAnIdlePollIsOneFetchWhileTheClockRuns(t *testing.T) {
	s := newSite(t, teststore.Cluster)
	s.queue("test:1", time.Hour)
	runs := 0
	s.store.afterRun = func() {
		runs++
		s.skip(time.Millisecond)
	}
	check(s.runner(s.node, jobs.Handler{}).RunDue(s.ctx))
	equal(t, "runs", []int{runs}, []int{2})
}
