package activity

import (
	"context"
	"slices"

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

// Count is the number of distinct players who were active within some days.
type Count struct {
	Range
	Active int `json:"active"`
}

// Counts returns the count of a range and, unless by is empty, of each of its days, weeks or months, cut to the range.
func (r *Reader) Counts(ctx context.Context, days Range, by Unit) (whole Count, series []Count, err error) {
	c, err := r.takeCensus(ctx, days)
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
