package cluster

import (
	"bytes"
	"context"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/truth"
)

// base is the staging.Base of one attempt to commit: the committed state as far
// as it has been fetched. A run that misses something is thrown away.
type base struct {
	keyed
	store  *Store
	tables map[store.TableID]*baseTable
	// session holds the write lock. It is nil in the first run, which only
	// finds out what to fetch along with the lock.
	session *truth.Session
	// eager fetches each miss at once, which is slow but sure to end.
	eager bool
	// previewing is set once the transactions are decided, after which nothing is fetched on the spot.
	previewing bool

	// The rest is about the present run.
	spoiled bool
	// stalled is why the running transaction cannot be answered.
	stalled error
	// Work for the store's own sake, which requests in the queue ask for.
	amendments []truth.Edit
	leaveSpace bool
}

func (b *base) begin() {
	b.resident = b.store.mirror.resident.Load()
	b.spoiled, b.amendments, b.leaveSpace = false, nil, false
}

// miss notes that something is wanted, and reports whether it is there now.
func (b *base) miss() bool {
	if b.eager {
		return b.fetch() == nil
	}
	b.spoiled = true
	return false
}

// misses counts what the next fetch asks for.
func (b *base) misses() int {
	n := len(b.wantedKeys) + len(b.wantedScans)
	for _, t := range b.tables {
		if n += len(t.wanted); t.table == nil {
			n++
		}
	}
	return n
}

func (b *base) Get(key store.Key) []byte {
	value := b.keyed.Get(key)
	if b.missed() && b.miss() {
		return b.keyed.Get(key)
	}
	return value
}

func (b *base) Scan(from, to store.Key, limit int) []store.Pair {
	pairs := b.keyed.Scan(from, to, limit)
	if b.missed() && b.miss() {
		return b.keyed.Scan(from, to, limit)
	}
	return pairs
}

func (b *base) Table(ref store.TableRef) store.Sorted { return b.table(ref) }

func (b *base) table(ref store.TableRef) *baseTable {
	t := b.tables[ref.TableID]
	if t == nil {
		ref.TableID = ownName(ref.TableID)
		t = &baseTable{base: b, ref: ref, table: b.store.mirror.table(ref.TableID), rows: make(map[string]row.Row)}
		b.tables[ref.TableID] = t
	}
	if t.table == nil {
		b.miss()
	}
	return t
}

// lock takes the write lock, catches up with other nodes' commits and fetches
// what the first run missed, nearly always in one round trip.
func (b *base) lock() error {
	ctx := context.Background()
	b.session = b.store.db.Lock(ctx)
	b.request(b.session)
	b.requestRows()
	if err := b.store.mirror.catchUp(ctx, b.session); err != nil {
		return err
	}
	for _, t := range b.tables {
		current := b.store.mirror.table(t.ref.TableID)
		if t.table != nil && (current == nil || current.ID != t.table.ID) {
			t.wantAgain()
		}
		t.table = current
	}
	return b.fetch()
}

func (b *base) fetch() error {
	b.request(b.session)
	var names []store.TableID
	for name, t := range b.tables {
		if t.table == nil {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		loaded, err := b.store.mirror.load(context.Background(), b.session, names)
		if err != nil {
			b.spoiled = true
			return err
		}
		for name, table := range loaded {
			b.tables[name].table = table
		}
	}
	b.requestRows()
	return b.session.Flush()
}

func (b *base) requestRows() {
	var members []truth.Member
	byID := make(map[uint64]*baseTable)
	for _, t := range b.tables {
		if t.table == nil {
			continue
		}
		if byID[t.table.ID] = t; t.table.ID != 0 {
			for _, member := range t.wanted {
				members = append(members, truth.Member{Table: t.table.ID, Member: []byte(member)})
			}
		}
		t.wanted = nil
	}
	b.session.Members(members, func(table uint64, r row.Row) { byID[table].rows[string(r.Member())] = bytes.Clone(r) })
}

// baseReader lets a view read the committed state under the write lock.
type baseReader struct{ *base }

func (r baseReader) Table(ref store.TableRef) store.Table { return store.Ranked{Sorted: r.table(ref)} }
