package staging

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/laurel/laurel/internal/store"
)

// emptyPools keeps pooled requests, whose channels belong to a synctest bubble or to none, from crossing over.
func emptyPools() {
	runtime.GC()
	runtime.GC()
}

func TestLingering(t *testing.T) {
	const commitTime, thinkTime, linger, rounds = 10 * time.Millisecond, time.Millisecond, 5 * time.Millisecond, 5
	defer emptyPools()
	for _, writers := range []int{1, 4} {
		emptyPools()
		synctest.Test(t, func(t *testing.T) {
			var groups []int
			q := NewLingeringQueue(func(group []*Request) int {
				groups = append(groups, len(group))
				time.Sleep(commitTime)
				return len(group)
			}, linger)
			start := time.Now()
			var wg sync.WaitGroup
			for i := range writers {
				wg.Go(func() {
					for range rounds {
						time.Sleep(thinkTime * time.Duration(i+1))
						if err := q.Submit(t.Context(), func(store.Tx) error { return nil }); err != nil {
							t.Error(err)
						}
					}
				})
			}
			wg.Wait()
			q.Close()
			if took := time.Since(start); writers == 1 && took != rounds*(thinkTime+commitTime) {
				t.Errorf("a lone writer took %v, so it waited for company", took)
			}
			if want := []int{1, 4, 4, 4, 4, 3}; writers == 4 && !slices.Equal(groups, want) {
				t.Errorf("the groups had %v writers, want %v", groups, want)
			}
		})
	}
}
