// Package snapshots keeps frozen copies of a board's live tables.
package snapshots

import (
	"math"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// Snapshot is one moment of all of a board's live tables.
type Snapshot struct {
	ID string `json:"id"`
	catalog.Frozen
}

// A snapshot never changes, so it is simply stored under both its id and its age.
func idKey(b *catalog.Board, id string) store.Key { return b.Key(store.Snapshots).Text("i").Text(id) }
func ageKey(b *catalog.Board, serial uint64) store.Key {
	return b.Key(store.Snapshots).Text("t").Uint(^serial)
}

// Get returns the snapshot with an id, or nil.
func Get(r store.Reader, b *catalog.Board, id string) *Snapshot {
	return store.GetJSON[Snapshot](r, idKey(b, id))
}

// Require returns the snapshot with an id, or problem.NoSnapshot.
func Require(r store.Reader, b *catalog.Board, id string) (*Snapshot, error) {
	if err := board.CheckID("snapshot", id); err != nil {
		return nil, err
	}
	if s := Get(r, b, id); s != nil {
		return s, nil
	}
	return nil, problem.New(problem.NoSnapshot, "board %q has no snapshot %q", b.ID, id)
}

// Newest is the serial that List starts with.
const Newest = math.MaxUint64

// List returns the first snapshots whose serial is below the given one, newest first.
func List(r store.Reader, b *catalog.Board, below uint64, limit int) []*Snapshot {
	return store.ScanJSON[Snapshot](r, ageKey(b, below).Next(), b.Key(store.Snapshots).PrefixEnd(), limit)
}

func add(tx store.Tx, b *catalog.Board, s *Snapshot) {
	tx.Put(idKey(b, s.ID), store.MustJSON(s))
	tx.Put(ageKey(b, s.Archive.Serial), store.MustJSON(s))
	Prune(tx, b)
}

// Delete removes a snapshot.
func Delete(tx store.Tx, b *catalog.Board, s *Snapshot) {
	remove(tx, b, s)
	Prune(tx, b)
}

func remove(tx store.Tx, b *catalog.Board, s *Snapshot) {
	tx.Delete(idKey(b, s.ID))
	tx.Delete(ageKey(b, s.Archive.Serial))
	discard(tx, b, s.Archive)
	b.UpdateState(tx, func(s *catalog.State) { s.Removals++ })
}

// Prune removes the snapshots beyond the number that the board retains, and notes the newest.
func Prune(tx store.Tx, b *catalog.Board) {
	limit := 1
	if b.SnapshotsKept > 0 {
		limit = store.MaxSpan
	}
	var newest catalog.Landmark
	for i, pair := range tx.Scan(ageKey(b, Newest), b.Key(store.Snapshots).PrefixEnd(), limit) {
		if i == 0 {
			newest = store.FromJSON[Snapshot](pair.Value).Landmark()
		} else if i >= b.SnapshotsKept {
			remove(tx, b, store.FromJSON[Snapshot](pair.Value))
		}
	}
	if newest != b.State(tx).LastSnapshot {
		b.UpdateState(tx, func(s *catalog.State) { s.LastSnapshot = newest })
	}
}
