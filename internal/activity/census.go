package activity

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/errgroup"

	"github.com/laurel/laurel/internal/store"
)

const (
	// cacheBytes holds the spans of a few months of ten million players. It fills only as they are read.
	cacheBytes = 64 << 20
	// spansAtOnce is how many spans one question reads side by side.
	spansAtOnce = 4
)

// Reader answers questions about all the players of one store. It is safe for concurrent use.
type Reader struct {
	store store.Store
	spans *otter.Cache[version, *roaring.Bitmap]
}

// version names a state of a span's blocks. They change only when one of its
// days spills, so a version that is in the cache is never stale.
type version struct {
	span   uint32
	first  Day
	spills uint64
}

// NewReader returns a Reader of a store.
func NewReader(st store.Store) *Reader {
	return &Reader{store: st, spans: otter.Must(&otter.Options[version, *roaring.Bitmap]{
		MaximumWeight: cacheBytes,
		Weigher:       func(_ version, players *roaring.Bitmap) uint32 { return uint32(players.GetSizeInBytes()) },
	})}
}

// census reads who was active within a range of days. It reads the tails first
// and the blocks later, which is the way that players move, so it misses nobody.
// Each span has a view to itself, so that none is long.
type census struct {
	*Reader
	tails  []tail
	blocks uint32
}

func (r *Reader) takeCensus(ctx context.Context, days Range) (*census, error) {
	if err := Fold(ctx, r.store, 0); err != nil {
		return nil, err
	}
	c := &census{Reader: r}
	err := r.store.View(ctx, func(view store.Reader) error {
		c.tails = tailsIn(view, days)
		return nil
	})
	if err != nil {
		return nil, err
	}
	// This is read second, so that it covers every block that those tails have spilled into.
	return c, r.store.View(ctx, func(view store.Reader) error {
		c.blocks = ledgerOf(view).Players>>blockBits + 1
		return nil
	})
}

// active returns the players who were active on any of some days.
func (c *census) active(ctx context.Context, days Range) (*roaring.Bitmap, error) {
	tails := slices.DeleteFunc(slices.Clone(c.tails), func(t tail) bool { return !days.Holds(t.day) })
	players := roaring.New()
	for versions := range slices.Chunk(cover(tails, days), spansAtOnce) {
		var group errgroup.Group
		parts := make([]*roaring.Bitmap, len(versions))
		for i, v := range versions {
			group.Go(func() (err error) {
				parts[i], err = c.span(ctx, v)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		for _, part := range parts {
			players.Or(part)
		}
	}
	for _, t := range tails {
		players.Or(t.players)
	}
	return players, nil
}

// cover returns the longest spans within some days that hold all that their tails have spilled.
func cover(tails []tail, days Range) (versions []version) {
	for _, t := range tails {
		if t.spills == 0 {
			continue
		}
		longest := spans[slices.IndexFunc(spans[:], func(span uint32) bool {
			around := spanAround(t.day, span)
			return days.Holds(around.From) && days.Holds(around.To)
		})]
		if first := spanAround(t.day, longest).From; len(versions) == 0 || versions[len(versions)-1].first != first {
			versions = append(versions, version{span: longest, first: first})
		}
		versions[len(versions)-1].spills += t.spills
	}
	return versions
}

// span returns the players in a span's blocks. The bitmap is shared, and must not be changed.
func (c *census) span(ctx context.Context, v version) (*roaring.Bitmap, error) {
	players, cached := c.spans.GetIfPresent(v)
	if cached {
		return players, nil
	}
	err := c.store.View(ctx, func(r store.Reader) error {
		players = roaring.New()
		for block := range c.blocks {
			if value := r.Get(blockKey(v.span, block, v.first)); value != nil {
				players.Or(DecodeBitmap(value))
			}
		}
		players.CloneCopyOnWriteContainers() // the values end with the view
		return ctx.Err()
	})
	if err == nil {
		c.spans.Set(v, players)
	}
	return players, err
}
