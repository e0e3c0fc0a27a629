package activity

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/laurel/laurel/internal/store"
)

// always holds every day that a time in nanoseconds can fall on.
var always = Range{From: -ordinalBias / 2, To: ordinalBias / 2}

// DaysOf returns the days of a range on which a player was active, as far as they are folded.
// Like a census, it reads the tails before the blocks.
func DaysOf(r store.Reader, player []byte, days Range) []Day {
	active := []Day{}
	number, found := numberOf(r, player)
	if !found {
		return active
	}
	for _, t := range tailsIn(r, days) {
		if t.players.Contains(number) {
			active = append(active, t.day)
		}
	}
	block := number >> blockBits
	for _, pair := range r.Scan(blockKey(1, block, days.From), blockKey(1, block, days.To+1), store.MaxSpan) {
		if DecodeBitmap(pair.Value).Contains(number) {
			active = append(active, dayOfKey(pair.Key))
		}
	}
	slices.Sort(active)
	return slices.Compact(active)
}

// Export returns all the days on which a player was active. The caller folds first.
func Export(r store.Reader, player []byte) []Day { return DaysOf(r, player, always) }

// census reads who was active within a range of days. It reads the tails first
// and the blocks later, which is the way that players move, so it misses nobody.
// Each span has a view to itself, so that none is long.
type census struct {
	store  store.Store
	tails  []tail
	blocks uint32
}

func takeCensus(ctx context.Context, st store.Store, days Range) (*census, error) {
	if err := Fold(ctx, st, 0); err != nil {
		return nil, err
	}
	c := &census{store: st}
	return c, st.View(ctx, func(r store.Reader) error {
		c.tails, c.blocks = tailsIn(r, days), ledgerOf(r).Players>>blockBits+1
		return nil
	})
}

// active returns the players who were active on any of some days.
func (c *census) active(ctx context.Context, days Range) (*roaring.Bitmap, error) {
	players, tails, readUntil := roaring.New(), []*roaring.Bitmap(nil), days.From-1
	for _, t := range c.tails {
		if !days.Holds(t.day) {
			continue
		}
		if tails = append(tails, t.players); !t.spilled || t.day <= readUntil {
			continue
		}
		longest := spans[slices.IndexFunc(spans[:], func(span uint32) bool {
			around := spanAround(t.day, span)
			return days.Holds(around.From) && days.Holds(around.To)
		})]
		around := spanAround(t.day, longest)
		if err := c.addSpan(ctx, players, longest, around.From); err != nil {
			return nil, err
		}
		readUntil = around.To
	}
	for _, t := range tails {
		players.Or(t)
	}
	return players, nil
}

func (c *census) addSpan(ctx context.Context, players *roaring.Bitmap, span uint32, first Day) error {
	// A run that is thrown away does no harm: it adds only players who belong there.
	return c.store.View(ctx, func(r store.Reader) error {
		for block := range c.blocks {
			if value := r.Get(blockKey(span, block, first)); value != nil {
				players.Or(DecodeBitmap(value))
			}
		}
		players.CloneCopyOnWriteContainers() // the values end with the view
		return ctx.Err()
	})
}

// Count is the number of distinct players who were active within some days.
type Count struct {
	Range
	Active int `json:"active"`
}

// Counts returns the count of a range and, unless by is empty, of each of its days, weeks or months, cut to the range.
func Counts(ctx context.Context, st store.Store, days Range, by Unit) (whole Count, series []Count, err error) {
	c, err := takeCensus(ctx, st, days)
	if err != nil {
		return whole, nil, err
	}
	counts := []Count{{Range: days}}
	if by != "" {
		for _, unit := range by.Covering(days) {
			counts = append(counts, Count{Range: Range{From: max(unit.From, days.From), To: min(unit.To, days.To)}})
		}
	}
	for i := range counts {
		players, err := c.active(ctx, counts[i].Range)
		if err != nil {
			return whole, nil, err
		}
		counts[i].Active = int(players.GetCardinality())
	}
	return counts[0], counts[1:], nil
}
