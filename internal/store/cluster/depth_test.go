package cluster

import (
	"testing"

	"github.com/laurel/laurel/internal/store"
)

// A batch on a board with derived boards reads many chains of keys, of which each leads to the next.
func TestDeepBatchesAreNotFetchedKeyByKey(t *testing.T) {
	const chains, depth = 2 * manyMisses, 3 * lazyRuns
	s := newPair(t, 0).a
	link := func(chain, step int) store.Key { return store.Profiles.Key().Uint(uint64(chain)).Uint(uint64(step)) }
	must(t, s.Update(t.Context(), func(tx store.Tx) error {
		for i := range chains * depth {
			tx.Put(link(i/depth, i%depth), link(i/depth, i%depth+1))
		}
		return nil
	}))
	for _, batch := range []int{1, chains} {
		var links int
		var eager bool
		must(t, s.Update(t.Context(), func(tx store.Tx) error {
			links, eager = 0, s.writer.base.eager
			for chain := range batch {
				for next := tx.Get(link(chain, 0)); next != nil; next = tx.Get(next) {
					links++
				}
			}
			return nil
		}))
		if links != batch*depth || eager != (batch == 1) {
			t.Errorf("%d chains gave %d links, and eager is %v", batch, links, eager)
		}
	}
}
