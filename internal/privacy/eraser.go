package privacy

import (
	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/history"
	"github.com/laurel/laurel/internal/review"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/window"
)

// eraser is the visitor that erases. The player's live entries are gone before it
// starts, so one that it meets is new, and it leaves what such an entry rests on.
type eraser struct {
	tx     store.Tx
	player []byte
	now    int64
}

func (e eraser) unarchived(b *catalog.Board, member []byte) {
	if b.SortedSet {
		return
	}
	history.Erase(e.tx, b, member)
	review.Erase(e.tx, b, e.player, e.now)
	for _, account := range window.AccountsOf(e.tx, b, member) {
		if e.tx.Table(b.Table(account.Partition)).Get(member) == nil {
			account.Parts = nil
			account.Save(e.tx, b)
		}
	}
	if !b.Partitioned() {
		return
	}
	// A placement outlives its entry after a wipe, and in a partition that was closed on its own.
	for _, p := range b.LivePeriods(e.tx) {
		in, _ := b.Beside(e.tx, p)
		for _, partition := range in.PartitionsOf(e.tx, member) {
			if e.tx.Table(in.Table(partition)).Get(member) == nil {
				in.Unplace(e.tx, member, partition)
			}
		}
	}
}

func (e eraser) reminders(b *catalog.Board, member []byte, from int64) (next int64, more bool) {
	return window.EraseReminders(e.tx, b, member, from)
}

// sealed leaves a closing that is under way to pay from its archive: it began after the player had gone.
func (e eraser) sealed(b *catalog.Board, seal *catalog.Seal, member []byte, partitions []string) bool {
	if seal.Settled && seal.Partition == "" && b.Partitions != board.Unpartitioned {
		for _, partition := range partitions {
			b.Unplace(e.tx, member, partition)
		}
	}
	return seal.Settled
}

func (e eraser) archived(_ *catalog.Board, _ *catalog.Frozen, _, _ string, table *archive.Table, member []byte) error {
	return table.Erase(e.tx, member)
}

// listed looks again, since a member who has left a closed partition stands in two.
func (e eraser) listed(directory *archive.Table, member []byte) (again bool, err error) {
	return true, directory.Erase(e.tx, member)
}
