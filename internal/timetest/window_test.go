package timetest_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store"
)

const (
	windowHours = 3
	// crowd is enough members to make a step a large one.
	crowd = 5100
)

// rolling plays on a rolling board, and keeps every contribution to recompute it from.
type rolling struct {
	*site
	*rand.Rand
	operator, partitions string

	contributions map[account][]entry
	// since is the first hour that the board was last seen to count.
	since int64
}

// account has no partition under exclusive, where that of the last contribution counts.
type account struct{ member, partition string }

func hourOf(nanos int64) int64 { return nanos / int64(time.Hour) }

func (r *rolling) oldest() int64 { return hourOf(r.clock.Load()) - windowHours + 1 }

func (r *rolling) accountOf(e entry) account {
	if r.partitions == "exclusive" {
		return account{member: e.member}
	}
	return account{e.member, e.partition}
}

func (r *rolling) contribute(entries ...entry) {
	r.submit("b", entries...)
	for _, e := range entries {
		if hourOf(e.time) >= r.oldest() {
			r.contributions[r.accountOf(e)] = append(r.contributions[r.accountOf(e)], e)
		}
	}
}

func (r *rolling) draw() entry {
	e := entry{member: fmt.Sprint("m", r.IntN(12)), score: 1 + r.Int64N(5), time: r.clock.Load() - r.Int64N(int64(windowHours*time.Hour))}
	if r.partitions != "none" {
		e.partition = fmt.Sprint("p", r.IntN(4))
	}
	return e
}

func (r *rolling) play() {
	r.contribute(r.draw(), r.draw(), r.draw(), r.draw())
	e := r.draw()
	at := service.Address{Board: "b", Partition: e.partition}
	gone := func(entry) bool { return false }
	switch n := r.IntN(8); {
	case n == 0 && e.partition != "":
		check(r.WipePartition(r.ctx, r.admin, at))
		gone = func(last entry) bool { return last.partition == e.partition }
	case n < 4:
		if err := r.Remove(r.ctx, r.admin, at, []byte(e.member)); problem.CodeOf(err) != problem.NotRanked {
			check(err)
		}
		gone = func(last entry) bool { return last.partition == e.partition && last.member == e.member }
	}
	maps.DeleteFunc(r.contributions, func(_ account, all []entry) bool { return gone(all[len(all)-1]) })
}

// recompute returns the standings that count the contributions since an hour.
func (r *rolling) recompute(since int64) (entries []entry) {
	for _, all := range r.contributions {
		total := entry{member: all[0].member, partition: all[len(all)-1].partition}
		for _, e := range all {
			switch {
			case hourOf(e.time) < since:
			case r.operator == "add":
				total.score, total.time = total.score+e.score, max(total.time, e.time)
			case e.score > total.score, e.score == total.score && hourOf(e.time) < hourOf(total.time):
				total.score, total.time = e.score, e.time
			}
		}
		if total.score > 0 {
			entries = append(entries, total)
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.partition, b.partition), cmp.Compare(b.score, a.score), cmp.Compare(a.time, b.time))
	})
	for i := range entries {
		if entries[i].rank, entries[i].time = 1, 0; i > 0 && entries[i-1].partition == entries[i].partition {
			entries[i].rank = entries[i-1].rank + 1
		}
	}
	return entries
}

// verify accepts the board as wholly before the present step or wholly after it, but never going back.
func (r *rolling) verify(what string) {
	r.t.Helper()
	got := r.export(service.Address{Board: "b"})
	if !slices.Equal(got, r.recompute(r.since)) {
		r.since = r.oldest()
		equal(r.t, what, got, r.recompute(r.since))
	}
}

// stepInPieces has the node die after each commit of a step, and others play meanwhile.
func (r *rolling) stepInPieces() (commits int) {
	// The first commit of each life takes the lease.
	for r.suffer(fault{commit: 2, fatal: true}, r.tryJobs) {
		commits++
		r.verify(fmt.Sprint("after commit ", commits))
		r.play()
	}
	return commits
}

func (r *rolling) run() {
	r.define("b", fmt.Sprintf(`{"operator": %q, "partitions": %q, "window": {"length": "%dh", "step": "1h"}}`, r.operator, r.partitions, windowHours))
	r.wait(time.Minute)
	for hour := range 8 {
		for range 3 {
			r.play()
		}
		r.verify("before a step")
		large := hour == 3
		if large {
			r.addCrowd()
		}
		r.skip(time.Hour)
		r.play()
		if large {
			if commits := r.stepInPieces(); commits < 10 {
				r.t.Fatalf("the step took only %d commits", commits)
			}
		}
		r.wait(0)
		r.since = r.oldest()
		r.verify(fmt.Sprint("after step ", hour))
	}

	r.wait(windowHours * time.Hour)
	held := r.inventory()
	equal(r.t, "what an idle board holds", []int{
		held.tables, held.keys[store.WindowParts], held.keys[store.WindowSteps], held.keys[store.Partitions], held.keys[store.Placements],
	}, make([]int, 5))
}

// addCrowd adds members whose contributions leave with the next step. Some have another that stays.
func (r *rolling) addCrowd() {
	var entries []entry
	for i := range crowd {
		e := r.draw()
		e.member, e.time = fmt.Sprint("m", i), r.oldest()*int64(time.Hour)+int64(i)
		if e.partition != "" && i%1000 == 11 {
			e.partition = e.member // which the step empties
		}
		if entries = append(entries, e); i%50 == 0 {
			e.score, e.time = 1, e.time+int64(time.Hour)
			entries = append(entries, e)
		}
	}
	r.contribute(entries...)
}

func TestARollingBoardEqualsItsRecomputation(t *testing.T) {
	for seed, kind := range [][2]string{{"add", "exclusive"}, {"best", "independent"}, {"add", "none"}, {"best", "exclusive"}} {
		t.Run(kind[0]+","+kind[1], func(t *testing.T) {
			onEachStore(t, func(_ *testing.T, s *site) {
				r := &rolling{site: s, Rand: rand.New(rand.NewPCG(uint64(seed), 5)), operator: kind[0], partitions: kind[1]}
				r.contributions, r.since = map[account][]entry{}, r.oldest()
				r.run()
			})
		})
	}
}
