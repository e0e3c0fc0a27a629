// Package backup copies a whole store to a stream in the frozen format, and
// such a stream into a new store of either kind.
package backup

import (
	"context"
	"io"

	"github.com/laurel/laurel/internal/frozen"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Write streams a snapshot of a whole store. If it fails, what it wrote lacks
// the end mark, and no reader takes it for a backup.
func Write(ctx context.Context, snapshot store.Snapshot, out io.Writer) error {
	w := frozen.NewWriter(out, snapshot.Stamp())
	// Definitions come before rows, so that a restore knows how to index each table.
	if err := snapshot.Pairs(ctx, w.Pair); err != nil {
		return err
	}
	err := snapshot.Rows(ctx, func(table store.TableID, rows []byte) error {
		return w.Rows(store.TableRef{TableID: table}, rows)
	})
	if err != nil {
		return err
	}
	return w.Finish()
}

// Summary says what a backup holds.
type Summary struct {
	Boards, Entries int
}

func (s *Summary) add(block frozen.Block) {
	if block.Table.HoldsEntries() {
		for range row.All(block.Rows) {
			s.Entries++
		}
	}
	for _, pair := range block.Pairs {
		if pair.Key.Space() == store.Boards {
			s.Boards++
		}
	}
}

// Verify reads a backup to its end, and fails unless it is whole.
func Verify(in io.Reader) (Summary, error) {
	var summary Summary
	r, err := frozen.NewReader(in)
	if err != nil {
		return summary, err
	}
	err = r.Each(func(block frozen.Block) error {
		summary.add(block)
		return nil
	})
	return summary, err
}
