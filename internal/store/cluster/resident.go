package cluster

import (
	"bytes"

	"github.com/tidwall/btree"

	"github.com/laurel/laurel/internal/store"
)

// resident holds the pairs of the resident spaces. It is replaced, never
// changed, and a successor shares the nodes that its writes leave alone.
type resident struct{ pairs *btree.BTreeG[store.Pair] }

func newResident() *resident {
	byKey := func(a, b store.Pair) bool { return bytes.Compare(a.Key, b.Key) < 0 }
	return &resident{btree.NewBTreeGOptions(byKey, btree.Options{NoLocks: true})}
}

func residentEnd() store.Key {
	var space store.Space
	for space.Resident() {
		space++
	}
	return space.Key()
}

func (r *resident) get(key store.Key) []byte {
	pair, _ := r.pairs.Get(store.Pair{Key: key})
	return pair.Value
}

func (r *resident) scan(from, to store.Key, limit int) (found []store.Pair) {
	r.pairs.Ascend(store.Pair{Key: from}, func(p store.Pair) bool {
		within := len(found) < limit && bytes.Compare(p.Key, to) < 0
		if within {
			found = append(found, p)
		}
		return within
	})
	return found
}

// with may run beside readers, but not beside another with.
func (r *resident) with(writes []store.Pair) *resident {
	next := r.pairs.Copy()
	for _, p := range writes {
		if p.Value == nil {
			next.Delete(p)
		} else {
			next.Set(p)
		}
	}
	return &resident{next}
}
