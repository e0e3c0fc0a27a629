// Package staging is the half of a write that both stores share: it gathers
// concurrent transactions into groups, runs them against an overlay on the
// committed state, and hands the store their net effect to make durable.
package staging

import (
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Base is the committed state. It holds still while a Batch is in use.
type Base interface {
	Table(ref store.TableRef) store.Sorted
	Get(key store.Key) []byte
	Scan(from, to store.Key, limit int) []store.Pair
}

// Commit is the net effect of a group of transactions. Its parts apply in the
// order they are declared. Each table, member and key appears at most once.
type Commit struct {
	Tables []TableChange
	// Pairs with a nil value are deletions.
	Pairs         []store.Pair
	Discards      []Range
	DroppedBoards []uint64
	// Stamp is the newest stamp given out so far.
	Stamp int64
}

// TableChange is what happened to one table.
type TableChange struct {
	Ref store.TableRef
	// Cleared says that the table is emptied before Rows apply.
	Cleared bool
	Rows    []RowChange
}

// RowChange replaces a member's row. Old is nil for an insertion, New for a
// deletion. Old is the Base's own memory: applying the change may overwrite it.
type RowChange struct {
	Member   []byte
	Old, New row.Row
}

// Range is the keys with From <= key < To.
type Range struct{ From, To store.Key }

// Empty reports whether there is nothing to make durable.
func (c *Commit) Empty() bool {
	return len(c.Tables)+len(c.Pairs)+len(c.Discards)+len(c.DroppedBoards) == 0
}
