package timetest_test

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store/teststore"
)

func TestASnapshotSurvivesAFaultAtEachCommit(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		s.define("b", `{"partitions": "exclusive"}`)
		s.submit("b", ladder("east", 200)...)
		taken := 0
		s.eachFault(5, func(f fault) bool {
			struck := s.suffer(f, func() { _, _ = s.TakeSnapshot(s.ctx, s.admin, "b", f.String()) })
			s.wait(time.Minute)
			taken++
			equal(t, f.String(), s.export(service.Address{Board: "b", Snapshot: f.String()}), ladder("east", 200))
			return struck
		})
		all, _, err := s.Snapshots(s.ctx, s.admin, "b", "", 100)
		check(err)
		equal(t, "snapshots and jobs", []int{len(all), len(s.jobKinds())}, []int{taken, 0})
		s.wantHeld(1, 2*taken) // each has a directory
	})
}

// Each commit moves a point from one member to another, in another partition.
func TestASnapshotIsOneMoment(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		const members = 1500
		s.define("b", `{"operator": "add", "partitions": "independent"}`)
		s.submit("b", append(ladder("east", members), ladder("west", members)...)...)
		var done atomic.Bool
		var writers sync.WaitGroup
		for _, n := range []*node{s.node, s.anotherNode()} {
			writers.Go(func() {
				for i := 0; !done.Load(); i++ {
					n.submit("b",
						entry{partition: "east", member: fmt.Sprint("m", i*7%members), score: 1000},
						entry{partition: "west", member: fmt.Sprint("m", i*11%members), score: -1000})
				}
			})
		}
		defer writers.Wait()
		defer done.Store(true)

		var previous []entry
		for distinct := 0; distinct < 4; {
			entries := s.export(service.Address{Board: "b", Snapshot: must(s.TakeSnapshot(s.ctx, s.admin, "b", "")).ID})
			sum := int64(0)
			for _, e := range entries {
				sum += e.score
			}
			equal(t, "entries and their sum", []int64{int64(len(entries)), sum}, []int64{2 * members, members * (members + 1)})
			if !slices.Equal(entries, previous) {
				distinct, previous = distinct+1, entries
			}
		}
	})
}

func TestASnapshotKnowsWhereAMemberStood(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		s.define("b", `{"partitions": "exclusive", "ties": "id_desc"}`)
		silver := ladder("silver", 300)
		s.submit("b", silver...)
		must(s.TakeSnapshot(s.ctx, s.admin, "b", "then"))
		s.submit("b", entry{partition: "gold", member: "m200"}, entry{partition: "gold", member: "new"})

		var l standings.Listing
		then := service.Address{Board: "b", Snapshot: "then"}
		check(s.Member(s.ctx, s.admin, then, []byte("m200"), &l))
		equal(t, "own rank", entriesOf(&l), silver[200:201])
		equal(t, "history", entriesOf(must(s.History(s.ctx, s.admin, then, []byte("m200"), 1)).Snapshots[0].Listing), silver[200:201])
		if err := s.Member(s.ctx, s.admin, then, []byte("new"), &l); problem.CodeOf(err) != problem.NotRanked {
			t.Errorf("a later member gives %v", err)
		}
	})
}

func TestASnapshotThatGoesInTheMiddleOfAViewIsNotEmpty(t *testing.T) {
	s := newSite(t, teststore.Cluster)
	s.define("b", `{}`)
	s.submit("b", ladder("", 3)...)
	for _, id := range []string{"old", "new"} {
		must(s.TakeSnapshot(s.ctx, s.admin, "b", id))
	}
	reader, runs := s.anotherNode(), 0
	reader.store.afterRun = func() {
		if runs++; runs == 2 { // which has the snapshot's record, and none of its rows
			check(s.DeleteSnapshot(s.ctx, s.admin, "b", "old"))
			s.wantHeld(1, 1)
		}
	}
	var l standings.Listing
	err := reader.Entries(s.ctx, reader.admin, service.Address{Board: "b", Snapshot: "old"}, &standings.PageQuery{Limit: 10}, &l)
	if problem.CodeOf(err) != problem.NoSnapshot {
		t.Errorf("got %d entries and %v", l.Total, err)
	}
}

// Pages are read twice, since their earlier ranks are remembered.
func TestMovementFollowsThePageAndTheSnapshot(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		s.define("b", `{"snapshots": {"retain": 2}}`)
		s.submit("b", ladder("", 300)...)
		at := service.Address{Board: "b"}
		for round := range 3 {
			must(s.TakeSnapshot(s.ctx, s.admin, "b", ""))
			was := map[string]int{}
			for _, e := range s.top(at) {
				was[e.member] = e.rank
			}
			for _, climber := range []string{fmt.Sprint("m", 290+round), fmt.Sprint("new", round)} {
				s.submit("b", entry{member: climber, score: 295})
				for range 2 {
					var l standings.Listing
					check(s.Entries(s.ctx, s.admin, at, &standings.PageQuery{Limit: 100}, &l))
					for i, e := range entriesOf(&l) {
						if l.Entries[i].Was != was[e.member] {
							t.Fatalf("round %d: %s was %d, not %d", round, e.member, was[e.member], l.Entries[i].Was)
						}
					}
				}
			}
		}
	})
}
