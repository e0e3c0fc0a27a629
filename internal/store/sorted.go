package store

import "github.com/laurel/laurel/internal/row"

// Sorted is a table that holds still while it is read. Ranked makes a Table of it.
type Sorted interface {
	Len() int
	Warm(members [][]byte, ranks bool)
	Get(member []byte) row.Row
	Before(key []byte) int
	ScoresBefore(score []byte) int

	// Position returns member's row, or nil, and its position.
	Position(member []byte) (row.Row, int)

	// AppendRows adds the rows at positions from <= p < to, which exist, to dst.
	AppendRows(dst []byte, from, to int) []byte
}

// Ranked builds the compound reads of a Table from the simple ones of a Sorted.
type Ranked struct{ Sorted }

// Find implements Table.
func (t Ranked) Find(member []byte, by Counting) (r row.Row, ahead int) {
	if by == EarlierRows {
		return t.Position(member)
	}
	if r = t.Get(member); r == nil {
		return nil, 0
	}
	return r, t.better(r.Score(), by)
}

// Read implements Table.
func (t Ranked) Read(span Span, by Counting, page *Page) {
	*page = Page{Rows: page.Rows[:0], Total: t.Len()}
	low, high := 0, page.Total
	if span.Low != nil {
		low = t.Before(span.Low)
	}
	if span.High != nil {
		high = max(low, t.Before(span.High))
	}

	anchor := low
	switch span.Anchor {
	case AtTop:
	case AtBottom:
		anchor = high
	case AtKey:
		anchor = t.Before(span.At)
	case AtMember:
		var r row.Row
		if r, anchor = t.Position(span.At); r == nil {
			return
		}
	}

	from, to := span.Window(anchor, low, high)
	page.Low, page.High, page.First, page.Count = low, high, from, to-from
	if from == to {
		return
	}
	page.Rows = t.AppendRows(page.Rows, from, to)
	page.Ahead = from
	if by != EarlierRows && len(page.Rows) > 0 {
		page.Ahead = t.better(row.First(page.Rows).Score(), by)
	}
}

func (t Ranked) better(score []byte, by Counting) int {
	if by == BetterScores {
		return t.ScoresBefore(score)
	}
	return t.Before(score)
}

// Empty is a table without rows.
var Empty Sorted = empty{}

type empty struct{}

func (empty) Len() int                               { return 0 }
func (empty) Warm([][]byte, bool)                    {}
func (empty) Get([]byte) row.Row                     { return nil }
func (empty) Before([]byte) int                      { return 0 }
func (empty) ScoresBefore([]byte) int                { return 0 }
func (empty) Position([]byte) (row.Row, int)         { return nil, 0 }
func (empty) AppendRows(dst []byte, _, _ int) []byte { return dst }
