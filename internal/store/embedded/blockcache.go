package embedded

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
)

const (
	// At rest the cache has room for the sstables' indexes and filters, which
	// are about a fiftieth of them. The system's page cache holds the rest.
	restingCacheBytes = 2 << 20
	restingCacheShare = 32

	// Commits are busy from this many reads of Pebble in a watchEvery, and for a while after.
	// It is low because a read that misses can load many filters: commits that are slowed by that must still count as busy.
	busyReads = 10
	busyTicks = int(5 * time.Second / watchEvery)
)

// blockCache is Pebble's cache, which has its full size only while commits
// depend on it. They run one after another, so their misses limit all writes,
// whereas those of views are spread over the cores.
type blockCache struct {
	*pebble.Cache
	commitReads atomic.Int64
}

func (s *Store) sizeBlockCache(ctx context.Context) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	giveBack := func() {}
	defer func() { giveBack() }()
	var withheld, resting int64
	for busyFor, measured := 0, ^uint64(0); ; busyFor-- {
		if s.blocks.commitReads.Swap(0) >= busyReads {
			busyFor = busyTicks
		}
		if last := s.lastCommit(); last != measured {
			// Pebble counts its write buffers against the cache.
			m := s.db.Metrics()
			measured, resting = last, restingCacheBytes+int64(m.MemTable.Size+m.MemTable.ZombieSize)+m.Total().TablesSize/restingCacheShare
		}
		spare := max(s.opts.CacheBytes-resting, 0)
		if busyFor > 0 {
			spare = 0
		}
		if spare != withheld {
			giveBack()
			withheld, giveBack = spare, s.blocks.Reserve(int(spare))
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}
