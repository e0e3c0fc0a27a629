package sortedset

import (
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Measure is what a Query's ends are given in.
type Measure uint8

// The measures.
const (
	ByRank Measure = iota
	ByScore
	ByLex
)

// Bound is one end of a range of scores or of ids. An id is in Text, unless
// Float is infinite, which stands for "before all" or "after all".
type Bound struct {
	Number
	Exclusive bool
}

// Query selects consecutive members, lowest first or with Reverse highest first.
type Query struct {
	By      Measure
	Reverse bool
	// Start and Stop, for ByRank, are both included. A negative one counts from the end.
	Start, Stop int64
	// The other measures skip Offset members between Min and Max and take Count, or all if it is negative.
	Min, Max      Bound
	Offset, Count int64
}

// All selects every member in the order that is cheapest for a sorted set.
var All = Query{Stop: -1, Reverse: true}

// Rows is the answer to a Query: Count rows end to end, valid until the Set's next read.
type Rows struct {
	Rules *board.Rules
	Bytes []byte
	Count int
}

// far is beyond every position, and two of it still make a valid span.
const far = store.MaxSpan/2 - 1

func clamp(n int64) int { return int(max(-far, min(n, far))) }

// Range returns the rows that q selects.
func (s *Set) Range(q *Query) (Rows, error) {
	span, backward, err := s.span(q)
	if err != nil {
		return Rows{}, err
	}
	s.table.Read(span, store.EarlierRows, &s.page)
	rows := Rows{Rules: s.Rules(), Bytes: s.page.Rows, Count: s.page.Count}
	if end := len(rows.Bytes); backward {
		s.reversed = slices.Grow(s.reversed[:0], end)[:end]
		for r := range row.All(rows.Bytes) {
			end -= copy(s.reversed[end-len(r):], r)
		}
		rows.Bytes = s.reversed
	}
	return rows, nil
}

// Lookup returns, in memory of their own, the rows of those checked ids that are members.
func (s *Set) Lookup(ids [][]byte) Rows {
	rows := Rows{Rules: s.Rules()}
	for stride := range slices.Chunk(ids, WarmStride) {
		s.Warm(stride, false)
		for _, id := range stride {
			if r := s.table.Get(s.stored(id)); r != nil {
				rows.Bytes, rows.Count = append(rows.Bytes, r...), rows.Count+1
			}
		}
	}
	return rows
}

// Count returns the number of members that q selects, without reading them.
func (s *Set) Count(q *Query) (int, error) {
	from, to, err := s.locate(q)
	return to - from, err
}

// locate returns the positions in the table that q selects.
func (s *Set) locate(q *Query) (from, to int, err error) {
	span, _, err := s.span(q)
	if err != nil {
		return 0, 0, err
	}
	s.table.Read(store.Span{Low: span.Low, High: span.High}, store.EarlierRows, &s.page)
	anchor := s.page.Low
	if span.Anchor == store.AtBottom {
		anchor = s.page.High
	}
	from, to = span.Window(anchor, s.page.Low, s.page.High)
	return from, to, nil
}

// span translates q, and reports whether it wants the rows against the table's order.
func (s *Set) span(q *Query) (span store.Span, backward bool, err error) {
	backward = q.Reverse != s.runsDown()
	switch q.By {
	case ByRank:
		if backward {
			return s.rankSpan(^clamp(q.Stop), ^clamp(q.Start)), true, nil
		}
		return s.rankSpan(clamp(q.Start), clamp(q.Stop)), false, nil
	case ByScore:
		span.Low, span.High, err = s.scoreKeys(q.Min, q.Max)
	case ByLex:
		backward = q.Reverse != (s.Rules().Ties == board.IDDescending)
		span.Low, span.High, err = s.lexKeys(q.Min, q.Max)
	}
	switch {
	case q.Offset < 0:
		return span, backward, err
	case q.Count < 0:
		span.Limit = far
	default:
		span.Limit = clamp(q.Count)
	}
	if span.Offset = clamp(q.Offset); backward {
		span.Anchor, span.Offset = store.AtBottom, -span.Offset-span.Limit
	}
	return span, backward, err
}

// rankSpan asks for the table's length only where no anchor can stand in for it.
func (s *Set) rankSpan(first, last int) store.Span {
	switch {
	case first == 0 && last < 0:
		return store.Span{Anchor: store.AtBottom, Offset: last + 1 - far, Limit: far}
	case first > 0 && last == -1:
		last = far
	case first >= 0 && last < 0:
		last += s.table.Len()
	case first < 0 && last >= 0:
		first += s.table.Len()
	case first < 0:
		return store.Span{Anchor: store.AtBottom, Offset: first, Limit: max(0, last-first+1)}
	}
	return store.Span{Offset: first, Limit: max(0, last-first+1)}
}
