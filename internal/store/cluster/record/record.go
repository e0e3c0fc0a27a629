// Package record defines what the cluster store writes down about commits and
// tables. MySQL holds these records; Redis and the nodes' caches follow them.
package record

import (
	"bytes"

	"github.com/laurel/laurel/internal/store"
)

// Mark names a commit. Sequence numbers repeat after a database is restored
// or copied; the random token tells such histories apart.
type Mark struct{ Seq, Token uint64 }

// Head is the state that each commit hands to the next.
type Head struct {
	Mark
	Stamp int64
	// Space is part of every Redis key. It is drawn again when Redis turns out
	// to hold commits of another history.
	Space uint64
	// LastID is the newest id given to a table or a ladder.
	LastID uint64
}

// Commit is the summary that every node reads to keep its caches exact.
type Commit struct {
	Head
	Prev   Mark
	Tables []*Table
	// Pairs are the writes to resident spaces. A nil value is a deletion.
	Pairs         []store.Pair
	DroppedBoards []uint64
}

// Table describes a table as of one commit, and is not changed afterwards.
type Table struct {
	Name store.TableID
	// ID keys the rows in MySQL and Redis. It is zero for an empty table, and
	// a table that was emptied gets a new one.
	ID uint64
	// Mark is the last commit that changed the table, and Prev the one before.
	// The rows with keys before Untouched are the same in both.
	Mark, Prev Mark
	Untouched  []byte
	Rows       int

	// Indexed counts the rows that belong in Redis: those with keys before
	// Border, or all if it is nil. There is a border only once Order is done.
	Indexed int
	Border  []byte
	// Order holds the rows by key, and Scores the distinct scores.
	Order, Scores Ladder
}

// Ladder is a sorted, counted set in MySQL that is derived from a table's
// rows. It is filled in member order while writes go on.
type Ladder struct {
	// ID is zero if the table has no such ladder.
	ID   uint64
	Done bool
	// Through is the last member, as stored, that an unfinished ladder covers.
	Through []byte
}

// InRedis reports whether the row with this key belongs in the index.
func (t *Table) InRedis(key []byte) bool {
	return t.Border == nil || bytes.Compare(key, t.Border) < 0
}

// Tiered reports whether the table should have a cold tier under these hints.
// One that shrinks below Hot keeps its ladders, for it may well grow again.
func (t *Table) Tiered(ref store.TableRef) bool {
	return ref.Hot > 0 && (t.Rows > ref.Hot || t.Order.ID != 0)
}

// Suits reports whether the table is laid out as the hints ask.
func (t *Table) Suits(ref store.TableRef) bool {
	if !t.Tiered(ref) {
		return t.Order.ID == 0
	}
	scoresSuit := ref.Dense && t.Scores.Done || !ref.Dense && t.Scores.ID == 0
	return t.Order.Done && scoresSuit && t.Indexed == min(ref.Hot, t.Rows)
}

// Change takes a table's index from one commit to the next that touched it.
type Change struct {
	// Prev is zero for a new table. It names no commit at all if the step is
	// too large to describe, so that the index is built anew.
	Prev, Mark    Mark
	Rows, Indexed int
	// Puts holds rows end to end. No member is both put and removed.
	Puts    []byte
	Removed []string
}
