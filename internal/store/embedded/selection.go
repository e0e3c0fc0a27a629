package embedded

import (
	"strings"

	"github.com/laurel/laurel/internal/store"
)

// selection is the tables that a snapshot has still to take.
type selection interface {
	// claim reports whether t, unchanged since the moment, is one of them.
	claim(t *table) bool
	// next moves on to a table that may be one of them, or to nil.
	next() (t *table, more bool)
}

// everyTable walks the slots, for all tables or for all of one board and period.
type everyTable struct {
	tables    *tableSet
	slot, end int
	only      *store.TableID
}

func (ts *tableSet) every() *everyTable { return &everyTable{tables: ts, end: len(ts.slots)} }

func (ts *tableSet) everyPartition(id store.TableID) *everyTable {
	e := ts.every()
	e.only = &store.TableID{Board: id.Board, Period: strings.Clone(id.Period)}
	return e
}

func (e *everyTable) holds(t *table) bool {
	return t != nil && (e.only == nil || t.id.Board == e.only.Board && t.id.Period == e.only.Period)
}

func (e *everyTable) claim(t *table) bool { return int(t.slot) >= e.slot && e.holds(t) }

func (e *everyTable) next() (*table, bool) {
	if e.slot == e.end {
		return nil, false
	}
	e.slot++
	if t := e.tables.slots[e.slot-1]; e.holds(t) {
		return t, true
	}
	return nil, true
}

// namedTables walks a list. It keeps its own hold on the boards, which may be dropped meanwhile.
type namedTables struct {
	order  []store.TableID
	unread map[store.TableID]bool
	boards map[uint64]*board
}

func newNamedTables(ids []store.TableID) *namedTables {
	n := &namedTables{unread: make(map[store.TableID]bool, len(ids)), boards: make(map[uint64]*board)}
	for _, id := range ids {
		if !n.unread[id] {
			id.Period, id.Partition = strings.Clone(id.Period), strings.Clone(id.Partition)
			n.order, n.unread[id], n.boards[id.Board] = append(n.order, id), true, nil
		}
	}
	return n
}

func (n *namedTables) claim(t *table) bool { return n.unread[t.id] }

func (n *namedTables) next() (*table, bool) {
	if len(n.order) == 0 {
		return nil, false
	}
	id := n.order[0]
	n.order = n.order[1:]
	delete(n.unread, id)
	return n.boards[id.Board].find(id), true
}
