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

// everyTable walks the slots.
type everyTable struct {
	tables    *tableSet
	slot, end int
}

func (ts *tableSet) every() *everyTable { return &everyTable{tables: ts, end: len(ts.slots)} }

func (e *everyTable) claim(t *table) bool { return int(t.slot) >= e.slot }

func (e *everyTable) next() (*table, bool) {
	if e.slot == e.end {
		return nil, false
	}
	e.slot++
	return e.tables.slots[e.slot-1], true
}

// partitionTables walks the tables of one board and period, in order of partition.
type partitionTables struct {
	board *board
	// at names the table taken last, once started.
	at      store.TableID
	started bool
	order   []string
}

// everyPartition leaves the order unsorted, as it runs under the store's lock.
func (ts *tableSet) everyPartition(id store.TableID) *partitionTables {
	p := &partitionTables{board: ts.boards[id.Board], at: store.TableID{Board: id.Board, Period: strings.Clone(id.Period)}, order: []string{""}}
	if p.board == nil {
		return p
	}
	for name := range p.board.named {
		if name.period == id.Period && name.partition != "" {
			p.order = append(p.order, name.partition)
		}
	}
	return p
}

func (p *partitionTables) claim(t *table) bool {
	return t.id.Board == p.at.Board && t.id.Period == p.at.Period && (!p.started || t.id.Partition > p.at.Partition)
}

func (p *partitionTables) next() (*table, bool) {
	if len(p.order) == 0 {
		return nil, false
	}
	p.at.Partition, p.order, p.started = p.order[0], p.order[1:], true
	return p.board.find(p.at), true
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
