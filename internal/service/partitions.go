package service

import (
	"cmp"
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/store"
)

// Partition is a table of a board that has entries.
type Partition struct {
	ID    string
	Total int
	// Closed says that its standings are final.
	Closed bool
}

// Partitions returns up to pageSize of the partitions at an address, in order of
// id, starting after the given one. If there are more, next is the id to continue after.
func (s *Service) Partitions(ctx context.Context, c Caller, at Address, after string, pageSize int) (partitions []Partition, next string, err error) {
	err = s.inspect(ctx, c, access.Reader, at.Board, func(r store.Reader, b *catalog.Board) error {
		finder := moment.Finder{Reader: r, Cache: s.archives}
		m, err := finder.Find(b, at.Period, at.Snapshot)
		if err = cmp.Or(checkListing(after, pageSize), err); err != nil {
			return err
		}
		ids, last := pageOfIDs(finder.Partitions(&m, after, pageSize+1), pageSize)
		partitions, next = make([]Partition, 0, len(ids)), last
		for _, id := range ids {
			one := m
			total := finder.Table(&one, id).Len()
			closed := !m.Snapshot && m.Board.CheckOpen(r, id, s.now()) != nil
			if total > 0 {
				partitions = append(partitions, Partition{ID: id, Total: total, Closed: closed})
			}
		}
		return finder.Err()
	})
	return partitions, next, err
}

// WipePartition removes all of a partition's entries at once. Wiping an empty one does nothing.
func (s *Service) WipePartition(ctx context.Context, c Caller, at Address) error {
	var table store.TableID
	var period schedule.Period
	err := s.inspect(ctx, c, access.Admin, at.Board, func(r store.Reader, b *catalog.Board) error {
		err := cmp.Or(b.CheckPartition(at.Partition), turnTo(r, b, at.Period))
		table, period = b.Table(at.Partition).TableID, b.Period
		return err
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
	whileOpen := func(change func(*scores.Writer)) error {
		return s.edit(ctx, c, access.Admin, at.Board, func(w *scores.Writer) error {
			if w.Board.Incarnation != table.Board {
				return nil
			}
			w.Board = w.Board.In(period)
			err := w.CheckOpen(at.Partition)
			if err == nil {
				change(w)
			}
			return err
		})
	}
	for more := true; more; {
		more = false
		err := whileOpen(func(w *scores.Writer) {
			if more = w.Wipe(at.Partition); !more {
				s.auditTable(w, c, "partition.wipe", period.ID, at.Partition, "", "")
			}
		})
		if err != nil {
			return err
		}
	}
	// The index is tidied in steps, so that a large partition does not hold up other writes.
	err = wiped.Rows(ctx, func(_ store.TableID, rows []byte) error {
		return whileOpen(func(w *scores.Writer) {
			for r := range row.All(rows) {
				w.Forget(at.Partition, r.Member())
			}
		})
	})
	if err != nil {
		s.log.Warn("a wiped partition left unused index entries", "board", at.Board, "partition", at.Partition, "error", err)
	}
	return nil
}
