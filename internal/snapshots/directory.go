package snapshots

import (
	"context"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Directory names the archive that goes with a snapshot of an exclusive board,
// whose members may have moved since. It has one table, in no order, where
// each member's value is their partition.
func Directory(snapshot archive.ID) archive.ID {
	snapshot.Shelf = catalog.DirectoryShelf
	return snapshot
}

// write copies source into an archive, and its directory if it needs one, and returns the number of rows.
func write(ctx context.Context, task catalog.Task, source store.Snapshot, id archive.ID, withDirectory bool) (total int, err error) {
	tables, directory := task.NewArchive(ctx, id), task.NewArchive(ctx, Directory(id))
	var listed []byte
	err = source.Rows(ctx, func(table store.TableID, rows []byte) error {
		if err := tables.Add(table.Partition, rows); err != nil || !withDirectory {
			return err
		}
		listed = listed[:0]
		for r := range row.All(rows) {
			listed = row.Append(listed, []byte{0}, nil, r.Member(), []byte(table.Partition))
		}
		return directory.Add("", listed)
	})
	if err == nil {
		_, err = directory.Finish()
	}
	if err != nil {
		return 0, err
	}
	return tables.Finish()
}

// discard gives up what write stored, whole or in part.
func discard(tx store.Tx, b *catalog.Board, id archive.ID) {
	if id.Discard(tx); b.Partitions == board.Exclusive {
		Directory(id).Discard(tx)
	}
}
