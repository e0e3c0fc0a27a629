package service

import (
	"context"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/store"
)

// Partition is a table of a board that has entries.
type Partition struct {
	ID    string
	Total int
}

// Partitions returns up to pageSize partitions in order of id, starting after
// the given one. If there are more, next is the id to continue after.
func (s *Service) Partitions(ctx context.Context, c Caller, boardID, after string, pageSize int) (partitions []Partition, next string, err error) {
	err = s.inspect(ctx, c, boardID, func(r store.Reader, b *catalog.Board) error {
		if err := checkListing(after, pageSize); err != nil {
			return err
		}
		ids := b.ListPartitions(r, after, pageSize+1)
		partitions, next = make([]Partition, 0, len(ids)), ""
		if len(ids) > pageSize {
			ids, next = ids[:pageSize], ids[pageSize-1]
		}
		for _, id := range ids {
			partitions = append(partitions, Partition{ID: id, Total: r.Table(b.Table(id)).Len()})
		}
		return nil
	})
	return partitions, next, err
}

// WipePartition removes all of a partition's entries at once. Wiping an empty one does nothing.
func (s *Service) WipePartition(ctx context.Context, c Caller, at Address) error {
	var table store.TableID
	err := s.inspect(ctx, c, at.Board, func(_ store.Reader, b *catalog.Board) error {
		table = b.Table(at.Partition).TableID
		return b.CheckPartition(at.Partition)
	})
	if err != nil {
		return err
	}
	wiped, err := s.store.Snapshot(ctx, table)
	if err != nil {
		return err
	}
	defer wiped.Close()

	// A board that has been replaced meanwhile has lost the partition already.
	onSameBoard := func(change func(*scores.Writer)) error {
		return s.edit(ctx, c, at.Board, func(w *scores.Writer) error {
			if w.Board.Incarnation == table.Board && w.Board.Partitioned() {
				change(w)
			}
			return nil
		})
	}
	if err := onSameBoard(func(w *scores.Writer) { w.Wipe(at.Partition) }); err != nil {
		return err
	}
	// The index is tidied in steps, so that a large partition does not hold up other writes.
	err = wiped.Rows(ctx, func(_ store.TableID, rows []byte) error {
		return onSameBoard(func(w *scores.Writer) { w.Forget(at.Partition, rows) })
	})
	if err != nil {
		s.log.Warn("a wiped partition left unused index entries", "board", at.Board, "partition", at.Partition, "error", err)
	}
	return nil
}
