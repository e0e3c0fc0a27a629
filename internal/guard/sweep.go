package guard

import (
	"bytes"
	"context"
	"encoding/binary"
	"time"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// SweepJob is the kind of job that removes the Usage that no longer limits anyone. A board has one for as long as it has any.
const SweepJob = "usage"

// Sweeper handles SweepJob.
var Sweeper = catalog.Handler(1, sweep)

const (
	sweepEvery = 10 * time.Minute
	sweepChunk = 1000
)

func nextSweep(now int64) int64 { return int64(sweepAfter(now)) * int64(sweepEvery) }

func startSweeping(tx store.Tx, b *catalog.Board, now int64) {
	jobs.Put(tx, b.JobID(SweepJob), b.ID, nextSweep(now), b.Owner())
}

// sweep takes one chunk. Then the job is queued anew, so that a large board lets others have their turn.
func sweep(ctx context.Context, task catalog.Task, owner *catalog.Owner) error {
	now := task.Now()
	var due [][]byte
	err := task.View(ctx, func(r store.Reader, b *catalog.Board) error {
		var page store.Page
		r.Table(UsageTable(b)).Read(store.Span{High: binary.BigEndian.AppendUint32(nil, sweepAfter(now)), Limit: sweepChunk}, store.EarlierRows, &page)
		due = nil
		for stored := range row.All(page.Rows) {
			due = append(due, bytes.Clone(stored.Member()))
		}
		return nil
	})
	if err != nil {
		return err
	}
	task.Rest()
	return task.Update(ctx, func(tx store.Tx, b *catalog.Board) error {
		table := tx.Edit(UsageTable(b))
		var u Usage
		table.Warm(due, false)
		for _, member := range due {
			if u.Load(table, b, member, now) {
				u.dropClosed(tx, b, now)
				u.Save(tx, table, b, member, now)
			}
		}
		switch {
		case table.Len() == 0:
			task.Finish(tx)
		case b.Guard == nil:
			table.Clear()
			task.Finish(tx)
		case len(due) == sweepChunk:
			task.Again(tx, now, owner)
		default:
			task.Again(tx, nextSweep(now), owner)
		}
		return nil
	})
}
