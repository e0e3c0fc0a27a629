// Package store is the seam between Laurel's features and its two stores:
// transactions over ranked tables and ordered keyed state. A store sorts
// bytes and knows no board rule.
package store

import (
	"context"

	"github.com/laurel/laurel/internal/row"
)

// Store is safe for concurrent use. When it cannot answer exactly or write
// durably, it returns a problem.Unavailable.
//
// Reads return no errors, and the functions given to View and Update may run
// several times. That lets a remote store batch them: it answers a read that it
// has not fetched yet with "absent", throws that run away, fetches everything
// the run asked for in one round trip and runs the function again. So a
// function must start from scratch each time, change nothing but its own
// results, not block, and survive answers that contradict each other. Only
// its last run counts. Bytes that it reads are valid until it returns, and are
// not to be changed. A store copies the bytes and strings that it keeps.
type Store interface {
	// View runs read, which sees every write acknowledged before the call and
	// nothing that a crash could take back. All its reads of one table are of
	// one moment.
	View(ctx context.Context, read func(Reader) error) error

	// Update runs write as a serializable transaction and returns once it is
	// durable. If write returns an error, nothing changes. Concurrent calls
	// share a commit. After a problem.Unavailable the outcome is unknown.
	Update(ctx context.Context, write func(Tx) error) error

	// UpdateThenView is Update followed by a view that sees its commit. It
	// spares a remote store the trip to ask what the newest commit is.
	UpdateThenView(ctx context.Context, write func(Tx) error, read func(Reader) error) error

	// Snapshot holds one moment of the given tables, or of the whole store if
	// none is given, for reading at leisure while writes go on.
	Snapshot(ctx context.Context, tables ...TableID) (Snapshot, error)

	// Check verifies that the store's structures agree with each other. With
	// repair it rebuilds those that can be derived again.
	Check(ctx context.Context, repair bool) (Report, error)

	// Purge removes what the store still holds of everything that was deleted,
	// replaced or discarded before the call, bar the keys of Requests. It is slow,
	// and reads and writes go on. An open Snapshot keeps its part until it is closed.
	Purge(ctx context.Context) error

	// Ready returns nil when the store takes writes and every answer is exact.
	Ready(ctx context.Context) error

	Close() error
}

// Reader reads tables and keyed state.
type Reader interface {
	// Table returns a table, which is empty if nothing was written to it.
	Table(ref TableRef) Table

	// Get returns the value of key, or nil. A stored value is never empty.
	Get(key Key) []byte

	// Scan returns the first limit pairs with from <= key < to, in key order.
	// The range lies within one Space.
	Scan(from, to Key, limit int) []Pair
}

// Tx is a transaction. It reads its own writes.
type Tx interface {
	Reader

	// Edit returns a table for reading and writing.
	Edit(ref TableRef) TableTx

	// DropBoard removes every table of a board incarnation, which the caller
	// never uses again. It takes constant time.
	DropBoard(board uint64)

	// Put stores a value that is not empty.
	Put(key Key, value []byte)
	Delete(key Key)

	// Discard gives up the keys with from <= key < to, within one Space that
	// is not resident. The store may take its time over removing them, so the
	// caller never reads or writes that range again.
	Discard(from, to Key)

	// Post leaves a note in the Outbox: a tag, and an id of at most 255 bytes.
	// The notes of a whole commit share a record, which exists only once it is
	// committed. A note that equals an earlier one may be left out.
	Post(tag uint64, id []byte)

	// Stamp returns a time in Unix nanoseconds that is at least now and later
	// than every stamp committed before, on any node and across restarts.
	Stamp(now int64) int64
}

// TableTx is a table within a transaction. It cannot count by BetterScores.
type TableTx interface {
	Table

	// Put stores r in place of its member's row, if there is one.
	Put(r row.Row)
	Delete(member []byte)

	// Clear removes every row, in constant time.
	Clear()
}

// Snapshot is one moment of a store. It is not for concurrent use, and must be closed.
type Snapshot interface {
	// Stamp is no earlier than any stamp committed before the moment.
	Stamp() int64

	// Rows passes each table's rows in rank order, as runs of rows laid end to
	// end. A table's runs are consecutive. It may be called once.
	Rows(ctx context.Context, visit func(table TableID, rows []byte) error) error

	// Len, called from a visitor of Rows, returns the size of the table that is being passed.
	Len() int

	// Pairs passes the keyed state in key order, if the snapshot is of the
	// whole store. Discarded keys may be among them.
	Pairs(ctx context.Context, visit func(Pair) error) error

	Close() error
}

// Report is the result of a check.
type Report struct {
	// Tables and Rows count those that hold entries. The others are checked all the same.
	Tables int
	Rows   int
	// Faults says what is wrong, and Repaired what was wrong and is now mended.
	Faults   []string
	Repaired []string
}

// Count adds a table that has been checked to the totals.
func (r *Report) Count(table TableID, rows int) {
	if table.HoldsEntries() {
		r.Tables++
		r.Rows += rows
	}
}
