package timetest_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/teststore"
	"github.com/laurel/laurel/internal/webhook"
)

// cup has the periods 1, 2, 3, ..., and pays in more than one round.
const (
	cup = `{"partitions": "independent", "period": {"length": "1d", "grace": "0s"}, "rewards": [{"ranks": "1-130", "grant": 1}]}`
	// The tables of one period of cup have this many entries and winners.
	cupEntries, cupWinners = 143, 133
)

func cupStandings() []entry { return append(ladder("east", 140), ladder("west", 3)...) }

func cupPeriod(number int) service.Address {
	return service.Address{Board: "cup", Period: strconv.Itoa(number)}
}

func cupEvents(period int) []string {
	return []string{
		fmt.Sprintf(`period.closed {"board":"cup","period":"%d","total":%d}`, period, cupEntries),
		fmt.Sprintf(`rewards.issued {"board":"cup","period":"%d","winners":%d}`, period, cupWinners),
	}
}

// wantSettled checks that the periods up to this one have each been archived and paid once, and left nothing else.
func (s *site) wantSettled(what string, periods int) {
	s.t.Helper()
	equal(s.t, what+": archive", s.export(cupPeriod(periods)), cupStandings())
	equal(s.t, what+": rewards of the first, the last winner and the next",
		[]int{len(s.rewardsOf("m0")), len(s.rewardsOf("m129")), len(s.rewardsOf("m130"))}, []int{2 * periods, periods, 0})
	equal(s.t, what+": jobs", s.jobKinds(), []string{seasons.ClockJob})
}

func TestAClosingSurvivesAFaultAtEachCommit(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		hook := s.listen(webhook.PeriodClosed, webhook.RewardsIssued)
		s.define("cup", cup)
		s.wait(0)
		periods := 0
		s.eachFault(12, func(f fault) bool {
			s.submit("cup", cupStandings()...)
			periods++
			s.clock.Store(start.Add(time.Duration(periods) * day).UnixNano())
			struck := s.suffer(f, s.tryJobs)

			equal(t, f.String()+": standings", s.export(cupPeriod(periods)), cupStandings())
			if first, last := len(s.rewardsOf("m0")), len(s.rewardsOf("m129")); first != 2*last {
				t.Fatalf("%v: only some of the rewards show", f)
			}
			s.wait(time.Minute)
			s.wantSettled(f.String(), periods)
			equal(t, f.String()+": events", hook.newEvents(), cupEvents(periods))
			return struck
		})
		s.wantHeld(0, periods)
		equal(t, "rewards on file", []int{s.inventory().keys[store.Rewards]}, []int{periods * cupWinners})
	})
}

func TestTwoNodesRaceToClose(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		hook, nodes := s.listen(webhook.PeriodClosed, webhook.RewardsIssued), []*node{s.node, s.anotherNode()}
		s.define("cup", cup)
		for period := 1; period <= 4; period++ {
			s.submit("cup", cupStandings()...)
			s.skip(day)
			var racers sync.WaitGroup
			for _, n := range nodes {
				racers.Go(func() { check(n.RunDueJobs(n.ctx)) })
				racers.Go(func() {
					if status := must(n.Close(n.ctx, n.admin, cupPeriod(period))); status.Total != cupEntries || len(n.rewardsOf("m129")) != period {
						t.Errorf("Close returned before the period was settled: %+v", status)
					}
				})
			}
			racers.Wait()
			s.wait(0)
			s.wantSettled("raced", period)
			equal(t, "events", hook.newEvents(), cupEvents(period))
		}
	})
}

// A node stalls after each commit in turn, for so long that another takes over, and then wakes.
func TestANodeThatWasGivenUpDoesNoHarm(t *testing.T) {
	onEachStore(t, func(_ *testing.T, s *site) {
		other := s.anotherNode()
		s.define("cup", cup)
		period := 0
		for stalled := true; stalled; {
			period, stalled = period+1, false
			s.submit("cup", cupStandings()...)
			s.skip(day)
			commits := 0
			s.store.afterCommit = func() error {
				if commits++; commits != period {
					return nil
				}
				s.skip(pastLease)
				stalled = true
				return other.RunDueJobs(other.ctx)
			}
			s.wait(0)
			s.store.afterCommit = nil
			s.wantSettled(fmt.Sprint("stalled at commit ", period), period)
		}
		s.wantHeld(0, period)
	})
}

func TestAWriteThatRacesTheEndIsArchivedOrRefused(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		nodes := []*node{s.node, s.anotherNode()}
		for name, end := range map[string]func(){
			"by-clock": func() { s.wait(day) },
			"by-hand":  func() { must(s.Close(s.ctx, s.admin, service.Address{Board: "by-hand"})) },
		} {
			s.define(name, `{"operator": "add", "period": {"length": "1d", "grace": "0s"}}`)
			var writers, warm sync.WaitGroup
			accepted, at := make([]int64, 8), s.now().UnixNano()
			for i := range accepted {
				warm.Add(1)
				writers.Go(func() {
					for {
						if err := must(nodes[i%2].trySubmit(name, entry{member: strconv.Itoa(i), score: 1, time: at}))[0].Err; err != nil {
							if problem.CodeOf(err) != problem.PeriodClosed {
								t.Error(err)
							}
							return
						}
						if accepted[i]++; accepted[i] == 3 {
							warm.Done()
						}
					}
				})
			}
			warm.Wait()
			end()
			writers.Wait()

			archived := make([]int64, len(accepted))
			for _, e := range s.top(service.Address{Board: name, Period: "1"}) {
				archived[must(strconv.Atoi(e.member))] = e.score
			}
			equal(t, name, archived, accepted)
		}
		s.wantHeld(0, 2)
	})
}

func TestReadersDuringAClosingGetTheFullStandings(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		reader := s.anotherNode()
		s.define("cup", cup)
		for period := 1; period <= 4; period++ {
			s.submit("cup", cupStandings()...)
			at := cupPeriod(period)
			at.Partition = "east"
			var done atomic.Bool
			var readers sync.WaitGroup
			for _, read := range []func(service.Address) []entry{reader.top, reader.export} {
				readers.Go(func() {
					for !done.Load() {
						if got := read(at); !slices.Equal(got, ladder("east", 140)) {
							t.Errorf("period %d showed %d entries", period, len(got))
							return
						}
					}
				})
			}
			if period%2 == 0 {
				must(s.Close(s.ctx, s.admin, at))
			}
			s.wait(day)
			done.Store(true)
			readers.Wait()
		}
	})
}

// A cluster's view runs several times. Here the rest of a closing comes after each of those runs in turn.
func TestAClosingInTheMiddleOfAView(t *testing.T) {
	s := newSite(t, teststore.Cluster)
	s.define("cup", cup)
	period := 0
	for _, partition := range []string{"", "east"} {
		for run, runs := 1, 1; run <= runs; run++ {
			period++
			s.submit("cup", cupStandings()...)
			at := cupPeriod(period)
			at.Partition = partition
			s.sealOnly(at)

			reader := s.anotherNode()
			runs, at.Partition = 0, "east"
			reader.store.afterRun = func() {
				if runs++; runs == run {
					s.wait(0)
				}
			}
			equal(t, fmt.Sprint("closed after run ", run), reader.top(at), ladder("east", 140))
			s.wait(day)
		}
	}
}

// sealOnly makes the first commit of a closing, and leaves the rest queued.
func (s *site) sealOnly(at service.Address) {
	s.suffer(fault{commit: 1}, func() { _, _ = s.Close(s.ctx, s.admin, at) })
}

func TestAPeriodSettlesAfterItsPartitions(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		s.define("cup", cup)
		s.submit("cup", cupStandings()...)
		s.sealOnly(service.Address{Board: "cup", Partition: "east"})
		if status := must(s.Close(s.ctx, s.admin, cupPeriod(1))); status.Total != 3 {
			t.Errorf("the period's own archive has %d entries, want those of west", status.Total)
		}
		equal(t, "rewards", []int{len(s.rewardsOf("m0")), len(s.rewardsOf("m129"))}, []int{2, 1})
		equal(t, "standings", s.export(cupPeriod(1)), append(ladder("west", 3), ladder("east", 140)...))
		s.wantHeld(0, 2)
	})
}

func TestAReceiptFollowsItsTableIntoTheArchive(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		s.define("cup", cup)
		s.submit("cup", cupStandings()...)
		s.store.afterWrite = func() { s.wait(day) }
		var receipt service.Receipt
		check(s.Submit(s.ctx, s.admin, "cup", new(entry{partition: "west", member: "last"}.submission()), &receipt))
		equal(t, "rank and total", []int{receipt.Entries[0].Rank, receipt.Total}, []int{4, 4})
	})
}

func TestABoardPaysBeforeItIsDeleted(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		s.define("cup", cup)
		s.submit("cup", cupStandings()...)
		s.sealOnly(cupPeriod(1))
		check(s.DeleteBoard(s.ctx, s.admin, "cup"))
		s.wait(day)
		equal(t, "rewards", []int{len(s.rewardsOf("m0")), len(s.rewardsOf("m129"))}, []int{2, 1})
		equal(t, "jobs", s.jobKinds(), nil)
		s.wantHeld(0, 0)
	})
}

func TestCloseGivesUpWithItsCallerAndTheClosingGoesOn(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		s.define("cup", cup)
		s.submit("cup", cupStandings()...)
		// The second commit takes the lease, which is then left to run out.
		s.suffer(fault{commit: 2}, func() { _, _ = s.Close(s.ctx, s.admin, cupPeriod(1)) })
		ctx, cancel := context.WithTimeout(s.ctx, 50*time.Millisecond)
		defer cancel()
		if _, err := s.Close(ctx, s.admin, cupPeriod(1)); problem.CodeOf(err) != problem.Unavailable {
			t.Errorf("Close returned %v", cmp.Or[any](err, "as if the period were settled"))
		}
		s.wait(pastLease)
		s.wantSettled("later", 1)
	})
}
