package service

import (
	"context"
	"strings"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

// Export is one moment of a board, to be read at leisure. It must be closed.
type Export struct {
	rules    *board.Rules
	snapshot store.Snapshot
}

// Export opens the table at an address, or every table if it names no partition.
func (s *Service) Export(ctx context.Context, c Caller, at Address) (*Export, error) {
	var export Export
	var tables []store.TableID
	err := s.inspect(ctx, c, at.Board, func(r store.Reader, b *catalog.Board) error {
		export.rules, tables = b.Rules, []store.TableID{b.Table(strings.Clone(at.Partition)).TableID}
		if at.Partition != "" {
			return b.CheckPartition(at.Partition)
		}
		for _, partition := range b.ListPartitions(r, "", store.MaxSpan) {
			tables = append(tables, b.Table(partition).TableID)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if export.snapshot, err = s.store.Snapshot(ctx, tables...); err != nil {
		return nil, err
	}
	return &export, nil
}

// Each passes every entry in rank order, table by table, some at a time.
func (e *Export) Each(ctx context.Context, visit func(*standings.Listing) error) error {
	var listing standings.Listing
	var walk standings.Walk
	return e.snapshot.Rows(ctx, func(table store.TableID, rows []byte) error {
		if table.Partition != listing.Partition {
			walk = standings.Walk{}
		}
		listing.Reset(e.rules, strings.Clone(table.Partition))
		for r := range row.All(rows) {
			listing.Entries = append(listing.Entries, walk.Next(&listing, r))
		}
		return visit(&listing)
	})
}

// Close releases the moment.
func (e *Export) Close() error { return e.snapshot.Close() }
