package embedded

import (
	"hash/maphash"
	"sync/atomic"

	"github.com/laurel/laurel/internal/store"
)

const (
	hotSlots    = 1 << 14
	maxHotBytes = 1 << 10
)

// hotPairs holds what Pebble answered for the keys that are read again and
// again, such as the profiles of a board's leaders. Each key has one slot.
//
// It is never stale: readers fill it while the published state holds still, and
// a commit updates it in the step that publishes.
type hotPairs struct {
	seed  maphash.Seed
	slots [hotSlots]atomic.Pointer[hotPair]
}

// hotPair has no Value if its key is absent.
type hotPair struct {
	store.Pair
	// reread lets the pair outlast one rival for its slot, so that keys which are read once do not displace it.
	reread atomic.Bool
}

func (h *hotPairs) slot(key store.Key) *atomic.Pointer[hotPair] {
	return &h.slots[maphash.Bytes(h.seed, key)%hotSlots]
}

func (h *hotPairs) get(key store.Key) (value []byte, known bool) {
	held := h.slot(key).Load()
	if held == nil || string(held.Key) != string(key) {
		return nil, false
	}
	if !held.reread.Load() {
		held.reread.Store(true)
	}
	return held.Value, true
}

// offer may keep p, which nobody changes afterwards.
func (h *hotPairs) offer(p store.Pair) {
	slot := h.slot(p.Key)
	if held := slot.Load(); len(p.Key)+len(p.Value) <= maxHotBytes && (held == nil || !held.reread.Swap(false)) {
		slot.Store(&hotPair{Pair: p})
	}
}

func (h *hotPairs) update(written store.Pair) {
	slot := h.slot(written.Key)
	if held := slot.Load(); held != nil && string(held.Key) == string(written.Key) {
		slot.Store(nil)
		h.offer(clonePair(written))
	}
}
