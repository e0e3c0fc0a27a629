package standings

import (
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Bucket counts the entries whose first field is within a range.
type Bucket struct {
	board.Range
	Count int
}

// Histogram counts the entries within bounds in at most n buckets, lowest values first.
//
// The buckets follow from the table's extremes, which costs a remote store a
// second step. Their edges are round, so a busy table seldom calls for a third.
func Histogram(rules *board.Rules, table store.Table, bounds Bounds, n int) ([]Bucket, error) {
	field := &rules.Criteria[0]
	values, err := bounds.values(rules)
	if err != nil {
		return nil, err
	}
	values = values.Intersect(field.FiniteValues())
	low, high := rules.Keys(values)
	var best, worst store.Page
	table.Read(store.Span{Low: low, High: high, Limit: 1}, store.EarlierRows, &best)
	table.Read(store.Span{Low: low, High: high, Anchor: store.AtBottom, Offset: -1, Limit: 1}, store.EarlierRows, &worst)
	if len(best.Rows) == 0 || len(worst.Rows) == 0 {
		return nil, nil
	}

	a, b := rules.FirstValue(row.First(best.Rows)), rules.FirstValue(row.First(worst.Rows))
	ranges := field.Buckets(board.Range{Min: min(a, b), Max: max(a, b)}, n)
	buckets, inRankOrder := make([]Bucket, len(ranges)), slices.All(ranges)
	if field.Order == board.Descending {
		inRankOrder = slices.Backward(ranges)
	}
	start := best.Low
	for i, covered := range inRankOrder {
		covered = covered.Intersect(values)
		end := best.High
		if _, key := rules.Keys(covered); key != nil {
			end = table.Before(key)
		}
		buckets[i], start = Bucket{Range: covered, Count: end - start}, end
	}
	return buckets, nil
}
