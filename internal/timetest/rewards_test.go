package timetest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/rewards"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store"
)

const prizes = `[{"ranks": 1, "grant": "gold"}, {"ranks": "3-5", "grant": "silver"}, {"percent": 62.5, "grant": "bronze"}, {"ranks": "3590-3600", "grant": "spoon"}]`

// plainPrize works out what prizes gives the ith of some scores, which are in order of arrival.
func plainPrize(ranking string, scores []int64, i int) (rank int, grant string) {
	place, distinct := 1, map[int64]bool{}
	for j, other := range scores {
		if other > scores[i] || ranking == "ordinal" && other == scores[i] && j < i {
			place, distinct[other] = place+1, true
		}
	}
	if rank = place; ranking == "dense" {
		rank = len(distinct) + 1
	}
	switch {
	case rank == 1:
		return rank, "gold"
	case 3 <= rank && rank <= 5:
		return rank, "silver"
	case (place-1)*8 < len(scores)*5:
		return rank, "bronze"
	case 3590 <= rank && rank <= 3600:
		return rank, "spoon"
	}
	return rank, ""
}

func TestRewardsEqualAPlainCalculation(t *testing.T) {
	for _, ranking := range []string{"ordinal", "competition", "dense"} {
		random := rand.New(rand.NewPCG(uint64(len(ranking)), 9))
		var entries []entry
		want := map[string][]string{}
		// The sizes cross the ends of a first page, a round's rows and a round's partitions.
		for p, size := range append([]int{3700, 205, 204, 129, 128}, slices.Repeat([]int{1, 2, 8, 9}, 30)...) {
			partition, scores := fmt.Sprintf("p%03d", p*37%125), make([]int64, size)
			for i := range scores {
				scores[i] = random.Int64N(int64(min(size, 60)))
			}
			for i, score := range scores {
				e := entry{partition: partition, member: fmt.Sprint("m", i), score: score}
				entries = append(entries, e)
				if rank, grant := plainPrize(ranking, scores, i); grant != "" {
					want[e.member] = append(want[e.member], fmt.Sprintf("%s #%d %q", partition, rank, grant))
				}
			}
		}
		t.Run(ranking, func(t *testing.T) {
			onEachStore(t, func(t *testing.T, s *site) {
				s.define("b", fmt.Sprintf(`{"ranking": %q, "partitions": "independent", "period": {"every": "manual"}, "rewards": %s}`, ranking, prizes))
				s.submit("b", entries...)
				must(s.Close(s.ctx, s.admin, service.Address{Board: "b"}))

				got := make([][]rewards.Reward, 3700)
				check(s.store.View(s.ctx, func(r store.Reader) (err error) {
					for i := 0; i < len(got) && err == nil; i++ {
						got[i], _, err = rewards.List(r, fmt.Append(nil, "m", i), "", 1000)
					}
					return err
				}))
				for i, won := range got {
					var lines []string
					for _, reward := range won {
						lines = append(lines, fmt.Sprintf("%s #%d %s", reward.Partition, reward.Rank, reward.Grant))
					}
					member := fmt.Sprint("m", i)
					equal(t, member, lines, slices.Sorted(slices.Values(want[member])))
				}
			})
		})
	}
}

func TestOneOfManyConcurrentClaimsWins(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		nodes := []*node{s.node, s.anotherNode()}
		s.define("cup", cup)
		s.submit("cup", ladder("east", 10)...)
		s.wait(day)
		for _, e := range ladder("east", 10) {
			// Each request is sent to both nodes.
			id, granted := s.rewardsOf(e.member)[0].ID, make([]bool, 8)
			var claims sync.WaitGroup
			for i := range granted {
				claims.Go(func() {
					_, err := nodes[i%2].Claim(s.ctx, s.admin, []byte(e.member), id, fmt.Append(nil, "request-", i/2))
					if granted[i] = err == nil; err != nil && problem.CodeOf(err) != problem.AlreadyClaimed {
						t.Error(err)
					}
				})
			}
			claims.Wait()
			want, winner := make([]bool, len(granted)), max(slices.Index(granted, true), 0)/2
			want[2*winner], want[2*winner+1] = true, true
			equal(t, "granted claims", granted, want)
		}
	})
}
