package timetest_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/backup"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/teststore"
	"github.com/laurel/laurel/internal/testserver"
	"github.com/laurel/laurel/internal/webhook"
)

// redisKeys counts the keys of all tests in this package, which run one at a time.
func (s *site) redisKeys() int64 {
	if !s.clustered {
		return 0
	}
	return must(testserver.Standalone(testserver.Redis).Shared(s.t).Do("DBSIZE")).(int64)
}

func TestTwentyWeeksHoldNoMoreThanThree(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		s.define("weekly", `{"period": {"every": "week"}}`)
		players, at := ladder("", 200), service.Address{Board: "weekly"}
		live := func() string {
			held := s.inventory()
			return fmt.Sprintf("%d tables, %d rows, %d live periods, %d jobs, %d Redis keys",
				held.tables, held.rows, held.keys[store.LivePeriods], held.keys[store.Jobs], s.redisKeys())
		}
		s.skip(time.Hour)
		var oneWeek string
		for week := 1; week <= 20; week++ {
			s.submit("weekly", players...)
			equal(t, "the live table", s.top(at), players)
			switch week {
			case 1:
				oneWeek = live()
			case 3, 20:
				eventually(t, func() string {
					if now := live(); now != oneWeek {
						return fmt.Sprintf("week %d: %s; week 1: %s", week, now, oneWeek)
					}
					return ""
				})
			}
			s.wait(7 * day)
		}

		s.restart()
		var l standings.Listing
		at.Period = "2027-W01"
		check(s.Member(s.ctx, s.admin, at, []byte("m150"), &l))
		equal(t, "own rank", entriesOf(&l), players[150:151])
		check(s.Around(s.ctx, s.admin, at, []byte("m128"), 2, &l))
		equal(t, "around", entriesOf(&l), players[126:131])
	})
}

func TestRetentionLeavesNothingOfAPeriod(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		s.define("b", `{"partitions": "exclusive", "period": {"every": "day", "retain": 1, "grace": "0s"}, "snapshots": {"retain": 1}}`)
		var first string
		for range 4 {
			s.submit("b", ladder("east", 5)...)
			s.submit("b", ladder("west", 2)...)
			must(s.TakeSnapshot(s.ctx, s.admin, "b", ""))
			must(s.Close(s.ctx, s.admin, service.Address{Board: "b", Partition: "west"}))
			s.wait(day)
			eventually(t, func() string {
				now := fmt.Sprint(s.inventory())
				if first == "" {
					first = now
				} else if now != first {
					return fmt.Sprintf("the store holds %s, and after the first period held %s", now, first)
				}
				return ""
			})
		}
		check(s.DeleteBoard(s.ctx, s.admin, "b"))
		s.wait(day)
		eventually(t, func() string {
			if held := s.inventory(); held.tables+len(held.keys) > 0 {
				return fmt.Sprint("the deleted board has left ", held)
			}
			return ""
		})
	})
}

func TestAnEventsEndLeavesProfilesAndOtherBoards(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		s.define("event", `{"closes_at": "2027-01-05T00:00:00Z", "snapshots": {"every": "day"}}`)
		s.define("other", `{}`)
		players := ladder("", 5)
		s.submit("event", players...)
		s.submit("other", players...)
		must(s.PutProfile(s.ctx, s.admin, "m0", []byte(`{"name":"Ann"}`)))
		s.wait(day)

		equal(t, "the event", s.top(service.Address{Board: "event"}), players)
		equal(t, "the other board", s.top(service.Address{Board: "other"}), players)
		equal(t, "the profile", must(s.Profile(s.ctx, s.admin, "m0")), []byte(`{"name":"Ann"}`))
		equal(t, "jobs", s.jobKinds(), nil)
		s.wantHeld(1, 1)
	})
}

func TestADowntimeOfManyPeriodsTakesFewCommits(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		const missed = 1000
		s.define("b", `{"period": {"length": "1s", "grace": "0s"}, "rewards": [{"ranks": 1, "grant": 1}]}`)
		s.submit("b", ladder("", 2)...)
		commits := 0
		s.store.afterCommit = func() error {
			commits++
			return nil
		}
		if s.wait(missed * time.Second); commits > missed/20 {
			t.Errorf("%d periods took %d commits", missed, commits)
		}
		periods, _, err := s.Periods(s.ctx, s.admin, "b", "", missed)
		check(err)
		for i, p := range periods[1:] {
			if p.State != seasons.Closed || p.ID != fmt.Sprint(missed-i) {
				t.Fatalf("period %d is listed as %+v", missed-i, p)
			}
		}
		equal(t, "periods and rewards", []int{len(periods), len(s.rewardsOf("m0"))}, []int{missed, 1})

		s.define("b", `{"period": {"length": "1s", "grace": "0s", "retain": 3}}`)
		s.wait(0)
		equal(t, "retained periods", []int{s.inventory().keys[store.SealedPeriods]}, []int{3})
	})
}

func TestManyOpenPeriodsArePagedAndThenClosedInTurn(t *testing.T) {
	const open = 250 // more than one commit seals
	s := newSite(t, teststore.Embedded)
	s.define("b", `{"period": {"every": "hour", "closing": "manual"}, "rewards": [{"ranks": 1, "grant": 1}]}`)
	var past []entry
	var ids []string
	for i := range open {
		at := start.Add(-time.Duration(2*i+2) * time.Hour)
		past, ids = append(past, entry{member: "m0", time: at.UnixNano()}), append(ids, at.Format("2006-01-02T15"))
	}
	s.submit("b", past...)

	var listed, paid []string
	for cursor := ""; len(listed) == 0 || cursor != ""; {
		page, next, err := s.Periods(s.ctx, s.admin, "b", cursor, 60)
		check(err)
		for _, p := range page {
			listed = append(listed, p.ID)
		}
		cursor = next
	}
	equal(t, "past periods", listed[1:], ids)

	s.define("b", `{"period": {"every": "hour"}, "rewards": [{"ranks": 1, "grant": 1}]}`)
	s.wait(0)
	for _, reward := range s.rewardsOf("m0") {
		paid = append(paid, reward.Period)
	}
	equal(t, "paid periods", paid, ids)
}

func TestABackupCarriesArchivesRewardsAndJobs(t *testing.T) {
	onEachStore(t, func(t *testing.T, restored *site) {
		// The backup is of the other kind of store.
		s := newSite(t, map[bool]teststore.Kind{true: teststore.Embedded, false: teststore.Cluster}[restored.clustered])
		hook := s.listen(webhook.PeriodClosed, webhook.RewardsIssued)
		s.define("cup", cup)
		s.submit("cup", cupStandings()...)
		must(s.TakeSnapshot(s.ctx, s.admin, "cup", "early"))
		must(s.Close(s.ctx, s.admin, cupPeriod(1)))
		claimed := s.rewardsOf("m129")[0].ID
		must(s.Claim(s.ctx, s.admin, []byte("m129"), claimed, nil))
		s.skip(day)
		s.submit("cup", cupStandings()...)
		// The second closing stops among its rounds of rewards.
		s.suffer(fault{commit: 7, fatal: true}, func() { _, _ = s.Close(s.ctx, s.admin, cupPeriod(2)) })
		if filed := s.inventory().keys[store.Rewards]; filed <= cupWinners || filed >= 2*cupWinners {
			t.Fatalf("the closing stopped elsewhere: %d rewards are on file", filed)
		}

		var file bytes.Buffer
		snapshot := must(s.Backup(s.ctx, s.admin))
		check(backup.Write(s.ctx, snapshot, &file))
		check(snapshot.Close())
		must(backup.Restore(s.ctx, restored.store, &file))

		restored.clock.Store(s.clock.Load())
		restored.wait(0)
		restored.wantSettled("restored", 2)
		equal(t, "the first period", restored.export(cupPeriod(1)), cupStandings())
		equal(t, "the snapshot", restored.export(service.Address{Board: "cup", Snapshot: "early"}), cupStandings())
		first, second := cupEvents(1), cupEvents(2)
		equal(t, "events", hook.newEvents(), []string{first[0], second[0], first[1], second[1]})
		if _, err := restored.Claim(s.ctx, restored.admin, []byte("m129"), claimed, nil); problem.CodeOf(err) != problem.AlreadyClaimed {
			t.Errorf("a second claim gives %v", err)
		}
	})
}
