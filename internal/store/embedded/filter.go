package embedded

import (
	"context"
	"errors"
	"hash/maphash"
	"math/bits"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"

	"github.com/laurel/laurel/internal/store"
)

// keyFilter is a Bloom filter of the keys on disk. Nearly every look-up of a
// request id misses. Pebble's own filters take a visit to each level of its
// tree to say so; this one takes a single word of memory.
//
// It cannot forget or grow, so it is built anew, in the background, whenever it
// has taken as many keys again as it was built with.
type keyFilter struct {
	seed  maphash.Seed
	words []atomic.Uint64
	room  int // new keys that commits may add before it is worn; the writer lock guards it
}

const (
	minFilterKeys     = 1 << 16
	filterBytesPerKey = 2 // when built: one false "maybe" in 200, and one in 30 when worn
)

func newKeyFilter(keys int, maxBytes int64) *keyFilter {
	keys = max(keys, minFilterKeys)
	words := min(int64(keys)*filterBytesPerKey, maxBytes)/8 + 1
	return &keyFilter{seed: maphash.MakeSeed(), words: make([]atomic.Uint64, words), room: keys}
}

func (f *keyFilter) place(key store.Key) (word *atomic.Uint64, mask uint64) {
	h := maphash.Bytes(f.seed, key)
	i, _ := bits.Mul64(h, uint64(len(f.words)))
	return &f.words[i], 1<<(h&63) | 1<<(h>>6&63) | 1<<(h>>12&63) | 1<<(h>>18&63) | 1<<(h>>24&63)
}

// lacks reports whether key is surely absent. A nil filter is sure of nothing.
func (f *keyFilter) lacks(key store.Key) bool {
	if f == nil {
		return false
	}
	word, mask := f.place(key)
	return word.Load()&mask != mask
}

func (f *keyFilter) add(key store.Key) (fresh bool) {
	word, mask := f.place(key)
	return word.Or(mask)&mask != mask
}

// filterKeys adds a commit's keys to the filter in use and to one that is being built.
func (s *Store) filterKeys(pairs []store.Pair) {
	for _, f := range [...]*keyFilter{s.filter, s.nextFilter} {
		if f == nil {
			continue
		}
		for _, p := range pairs {
			if p.Value != nil && f.add(p.Key) {
				f.room--
			}
		}
	}
	if s.filter != nil && s.filter.room < 0 {
		s.chores.filter.ring()
	}
}

func (s *Store) renewFilters(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.chores.filter:
		}
		if err := s.renewFilter(ctx); err != nil {
			if ctx.Err() == nil {
				s.opts.Logger.Warn("cannot build the filter of stored keys, so look-ups are slower", "error", err)
			}
			pause(ctx, retryAfter)
			s.chores.filter.ring()
		}
	}
}

func (s *Store) renewFilter(ctx context.Context) error {
	s.writer.Lock()
	needed := s.filter == nil || s.filter.room < 0
	s.writer.Unlock()
	if !needed || ctx.Err() != nil {
		return nil
	}
	keys := 0
	if err := s.eachKey(ctx, func(store.Key) { keys++ }); err != nil {
		return err
	}

	// A key reaches next through its commit from here on, and through the scan if it came before.
	next := newKeyFilter(keys, s.opts.CacheBytes/2)
	s.writer.Lock()
	s.nextFilter = next
	s.writer.Unlock()
	err := s.eachKey(ctx, func(key store.Key) { next.add(key) })

	s.lockBoth()
	defer s.unlockBoth()
	if s.nextFilter = nil; err == nil {
		s.filter = next
	}
	return err
}

// eachKey passes the published keys.
func (s *Store) eachKey(ctx context.Context, visit func(store.Key)) error {
	s.mu.RLock()
	it, err := s.keyed.NewIter(&pebble.IterOptions{LowerBound: firstOnDisk()})
	s.mu.RUnlock()
	if err != nil {
		return err
	}
	for ok := it.First(); ok && ctx.Err() == nil; ok = it.Next() {
		visit(it.Key())
	}
	return errors.Join(it.Close(), ctx.Err())
}
