package privacy

import (
	"cmp"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/snapshots"
	"github.com/laurel/laurel/internal/store"
)

// The sizes of a step, which holds up other writes if it erases.
const (
	boardsAtOnce   = 100
	archivesAtOnce = 100
)

// walk finds a player in everything that boards of players keep, a step at a time.
type walk struct {
	reader  store.Reader
	cache   *archive.Cache
	player  []byte
	visitor visitor
}

// visitor is what is done with the places that a walk comes to.
type visitor interface {
	// unarchived is about all that a board keeps outside its archives.
	unarchived(b *catalog.Board, member []byte)
	// reminders is about some of a rolling board's steps, from the given one. It returns the next, if there is one.
	reminders(b *catalog.Board, member []byte, from int64) (next int64, more bool)
	// sealed is about a seal of b's period, and reports whether its archive is to be looked at.
	sealed(b *catalog.Board, seal *catalog.Seal, member []byte, partitions []string) bool
	// archived is about a table that has a row of the member's. Snapshot is empty for that of a seal.
	archived(b *catalog.Board, frozen *catalog.Frozen, snapshot, partition string, table *archive.Table, member []byte) error
	// listed is about a snapshot's directory that has the member. It reports whether to look there again.
	listed(directory *archive.Table, member []byte) (again bool, err error)
}

// place is where a walk goes on.
type place struct {
	// After is the last board that is done. The rest is about the next one, if it has that Incarnation.
	After       string `json:"after,omitempty"`
	Incarnation uint64 `json:"incarnation,omitempty"`
	Part        int    `json:"part,omitempty"`

	Step      int64  `json:"step,omitempty"`
	Seal      []byte `json:"seal,omitempty"`
	Snapshot  uint64 `json:"snapshot,omitempty"`
	Partition string `json:"partition,omitempty"`
}

// step moves at on, and reports whether there is more.
func (w *walk) step(at *place, now int64) (more bool, err error) {
	boards, err := catalog.List(w.reader, at.After, boardsAtOnce)
	if err != nil {
		return false, err
	}
	for i := range boards {
		if b := &boards[i]; b.OfPlayers() {
			if b.Incarnation != at.Incarnation {
				*at = place{After: at.After, Incarnation: b.Incarnation}
			}
			b.Enter(w.reader, now)
			if more, err := w.board(b, at); more || err != nil {
				return true, err
			}
		}
		*at = place{After: boards[i].ID}
	}
	return len(boards) == boardsAtOnce, nil
}

// board reports whether the step has done enough before it came to b's end.
func (w *walk) board(b *catalog.Board, at *place) (more bool, err error) {
	member := b.Member(nil, w.player)
	parts := []func(*catalog.Board, []byte, *place) (busy, done bool, err error){w.unarchived, w.reminders, w.seals, w.snapshots}
	if b.SortedSet {
		parts = parts[:1]
	}
	for at.Part < len(parts) {
		busy, done, err := parts[at.Part](b, member, at)
		if done {
			at.Part++
		}
		if busy || err != nil {
			return true, err
		}
	}
	return false, nil
}

func (w *walk) unarchived(b *catalog.Board, member []byte, _ *place) (busy, done bool, err error) {
	w.visitor.unarchived(b, member)
	return false, true, nil
}

func (w *walk) reminders(b *catalog.Board, member []byte, at *place) (busy, done bool, err error) {
	if b.Window != nil {
		at.Step, busy = w.visitor.reminders(b, member, at.Step)
	}
	return busy, !busy, nil
}

func (w *walk) seals(b *catalog.Board, member []byte, at *place) (busy, done bool, err error) {
	var seals []*catalog.Seal
	seals, at.Seal = b.Seals(w.reader, at.Seal, archivesAtOnce)
	for _, seal := range seals {
		in, partitions := b.In(seal.Period), []string{seal.Partition}
		if seal.Partition == "" {
			partitions = in.PartitionsOf(w.reader, member)
		}
		if !w.visitor.sealed(&in, seal, member, partitions) || seal.Archive.Serial == 0 || seal.Total == 0 {
			continue
		}
		for _, partition := range partitions {
			// An error does not end the loop, so that a remote store learns of all the blocks in one run.
			err = cmp.Or(w.table(b, &seal.Frozen, "", partition, member), err)
		}
	}
	return len(seals) > 0, at.Seal == nil, err
}

// snapshots takes one at a time. Only an exclusive board's says where its members stood.
func (w *walk) snapshots(b *catalog.Board, member []byte, at *place) (busy, done bool, err error) {
	found := snapshots.List(w.reader, b, cmp.Or(at.Snapshot, snapshots.Newest), 1)
	if len(found) == 0 {
		return false, true, nil
	}
	s, partitions, more := found[0], []string{""}, false
	switch b.Partitions {
	case board.Independent:
		if at.Snapshot != s.Archive.Serial+1 {
			at.Partition = "" // the snapshot that was being walked is done, or has been removed
		}
		if partitions = s.Archive.Partitions(w.reader, at.Partition+"\x00", 10*archivesAtOnce); len(partitions) == 10*archivesAtOnce {
			at.Partition, more = partitions[len(partitions)-1], true
		}
	case board.Exclusive:
		directory := w.cache.Open(w.reader, snapshots.Directory(s.Archive), "")
		if listed := directory.Get(member); listed != nil {
			partitions = []string{string(listed.Value())}
			more, err = w.visitor.listed(directory, member)
		}
		err = cmp.Or(err, directory.Err())
	case board.Unpartitioned:
	}
	for _, partition := range partitions {
		err = cmp.Or(w.table(b, &s.Frozen, s.ID, partition, member), err)
	}
	if at.Snapshot = s.Archive.Serial + 1; !more {
		at.Snapshot, at.Partition = s.Archive.Serial, ""
	}
	return true, false, err
}

func (w *walk) table(b *catalog.Board, frozen *catalog.Frozen, snapshot, partition string, member []byte) (err error) {
	table := w.cache.Open(w.reader, frozen.Archive, partition)
	if table.Get(member) != nil {
		err = w.visitor.archived(b, frozen, snapshot, partition, table, member)
	}
	return cmp.Or(err, table.Err())
}
