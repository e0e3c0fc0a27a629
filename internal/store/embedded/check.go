package embedded

import (
	"context"
	"fmt"

	"github.com/laurel/laurel/internal/frozen"
	"github.com/laurel/laurel/internal/store"
)

// checkStepRows is about how many rows of small tables are checked under one hold of the writer lock.
const checkStepRows = 4 << 10

// Check implements store.Store. Reads and writes go on
// meanwhile. Repair replaces a damaged checkpoint with a new one.
func (s *Store) Check(ctx context.Context, repair bool) (store.Report, error) {
	var report store.Report
	s.checkpointing.Lock()
	defer s.checkpointing.Unlock()
	if s.closed {
		return report, errClosed
	}
	for slot, more := 0, true; more && ctx.Err() == nil; {
		slot, more = s.checkTables(slot, &report)
	}
	tablesSound := len(report.Faults) == 0

	if err := s.verifyCheckpoint(ctx); err != nil {
		if repair && tablesSound && s.checkpoint(ctx) == nil {
			report.Repaired = append(report.Repaired, err.Error())
		} else {
			report.Faults = append(report.Faults, err.Error())
		}
	}
	if err := s.db.verify(ctx, s.dir, s.opts); err != nil {
		report.Faults = append(report.Faults, err.Error())
	}
	if s.db.fence.Err() != nil {
		report.Faults = append(report.Faults, s.writable().Error())
	}
	return report, ctx.Err()
}

// checkTables checks some tables from a slot on, and returns where to go on.
func (s *Store) checkTables(slot int, report *store.Report) (next int, more bool) {
	s.writer.Lock()
	defer s.writer.Unlock()
	for rows := 0; slot < len(s.tables.slots) && rows < checkStepRows; slot++ {
		t := s.tables.slots[slot]
		if t == nil || t.board.dropped != 0 {
			continue
		}
		rows += t.tree.Len()
		report.Count(t.id, t.tree.Len())
		if err := t.tree.Check(&s.writer); err != nil {
			report.Faults = append(report.Faults, fmt.Sprintf("%s: %v: restart Laurel to load it from disk again", t.id, err))
		}
	}
	return slot, slot < len(s.tables.slots)
}

func (s *Store) verifyCheckpoint(ctx context.Context) error {
	s.writer.Lock()
	seq := s.journal.checkpoint
	s.writer.Unlock()
	return s.dir.readCheckpoint(seq, func(r *frozen.Reader, _ int64) error {
		return r.Each(func(frozen.Block) error { return ctx.Err() })
	})
}
