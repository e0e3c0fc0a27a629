package store

import (
	"fmt"

	"github.com/laurel/laurel/internal/row"
)

// TableID names a ranked table.
type TableID struct {
	// Board is the board's incarnation: a board that is deleted and created
	// again gets a new one.
	Board     uint64
	Period    string
	Partition string
}

// String names the table in a message. It starts with BoardLabel.
func (id TableID) String() string {
	name := BoardLabel(id.Board)
	if id.Period != "" {
		name += fmt.Sprintf(", period %q", id.Period)
	}
	if id.Partition != "" {
		name += fmt.Sprintf(", partition %q", id.Partition)
	}
	return name
}

// UsagePeriod is the Period of the table in which a board's guards count submissions. No period or window has its name.
const UsagePeriod = "guard"

// HoldsEntries reports whether the table's rows are what users know as entries.
func (id TableID) HoldsEntries() bool { return id.Period != UsagePeriod }

// BoardLabel is what a store, which knows no ids, calls a board in a message.
func BoardLabel(incarnation uint64) string { return fmt.Sprintf("board incarnation %d", incarnation) }

// AllPartitions is a Partition for Store.Snapshot that stands for every table of
// its board and period. Such a table must be the only one given.
const AllPartitions = "\x00"

// TableRef is a table's name with hints on how to index it. The hints may
// differ from one call to the next, and never change an answer.
type TableRef struct {
	TableID
	// Dense says that reads will count by BetterScores.
	Dense bool
	// Hot, if not zero, is how many of the best rows deserve memory.
	Hot int
}

// Counting says what counts as being ahead of a row. A rank is that count plus one.
type Counting uint8

// The countings behind ordinal, competition and dense ranks.
const (
	EarlierRows Counting = iota
	BetterRows
	BetterScores
)

// Table reads a ranked table. Positions start at 0, with the best row.
//
// A remote store makes all of a view's reads of one table in a single atomic
// step. A read whose arguments come from another read of the same table costs
// it a further step, and many if the table is busy, so each method here takes
// what a request holds and does the whole job.
type Table interface {
	Len() int

	// Warm says that these members are about to be read, so that the waits for
	// memory can overlap. With ranks, their positions will be needed too.
	Warm(members [][]byte, ranks bool)

	// Get returns member's row, or nil.
	Get(member []byte) row.Row

	// Find returns member's row, or nil, and the count ahead of it.
	Find(member []byte, by Counting) (r row.Row, ahead int)

	// Before returns the number of rows whose keys sort before key, which may be any bytes.
	Before(key []byte) int

	// ScoresBefore returns the number of distinct scores that sort before score.
	ScoresBefore(score []byte) int

	// Read fills page with the rows of span, reusing its buffer.
	Read(span Span, by Counting, page *Page)
}

// Anchor is the place that a Span counts from.
type Anchor uint8

// The anchors.
const (
	AtTop    Anchor = iota // the first row within the bounds
	AtBottom               // just past the last row within the bounds
	AtKey                  // the first row whose key is not before Span.At
	AtMember               // the row of the member Span.At
)

// Span selects consecutive rows: Limit positions that start Offset positions
// after the anchor, less those outside the bounds.
type Span struct {
	// Low and High bound the keys: Low <= key < High. Nil leaves a side open.
	Low, High []byte
	Anchor    Anchor
	At        []byte
	// Offset may be negative. Neither it nor Limit exceeds MaxSpan in size.
	Offset, Limit int
	// Inward slides a span that crosses a bound back inside, in place of cutting it.
	Inward bool
}

// MaxSpan is more rows than a table holds, yet small enough that sums of
// positions stay exact, in a double too.
const MaxSpan = 1 << 40

// Page is the result of reading a Span. If its anchor is an absent member,
// only Total is set.
type Page struct {
	// Rows holds Count rows end to end, in rank order.
	Rows  []byte
	Count int
	// First is the position of the first row, or of where it would be.
	First int
	// Ahead is the count ahead of the first row, if there is one.
	Ahead int
	// Low and High are the positions of the span's bounds; Low <= High.
	Low, High int
	Total     int
}

// Window returns the positions from <= p < to that s selects, given those of
// its anchor and bounds.
func (s Span) Window(anchor, low, high int) (from, to int) {
	from = anchor + s.Offset
	if s.Inward {
		from = max(low, min(from, high-s.Limit))
	}
	return min(max(from, low), high), min(max(from+s.Limit, low), high)
}
