package cluster

import (
	"context"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/index"
	"github.com/laurel/laurel/internal/store/staging"
)

// A view that follows a write is mostly about the rows just written: their
// ranks are counts in the index as it was before the commit, corrected by the
// batch's own changes. So those counts are asked for while MySQL commits, and
// the writers need not wait for the index to take their changes.

// preview is such a view. One that needs anything else is left unanswered, and runs as any view does.
type preview struct {
	read     func(store.Reader) error
	answered bool
}

// countsAhead is the counts that a batch's previews wait for in one table.
type countsAhead struct {
	table *baseTable
	ops   []*index.Op
	step  *step
}

// previewReader reads the batch, which cannot count distinct scores.
type previewReader struct {
	*staging.Batch
	base *base
}

func (r previewReader) Table(ref store.TableRef) store.Table {
	if ref.Dense {
		r.base.spoiled = true
		return store.Ranked{Sorted: store.Empty}
	}
	return r.Batch.Table(ref)
}

// runPreviews answers the previews that miss nothing.
func (w *writer) runPreviews() {
	b := &w.base
	b.eager, b.previewing = false, true
	for _, p := range w.previews {
		b.spoiled = false
		err := w.batch.Run(func(store.Tx) error { return p.read(previewReader{&w.batch, b}) })
		p.answered = !b.spoiled && err == nil
	}
}

// askAhead sends for the counts that the previews miss.
func (w *writer) askAhead() (asked []countsAhead) {
	w.runPreviews()
	for _, t := range w.base.tables {
		if len(t.wantedCounts) > 0 {
			asked = append(asked, countsAhead{t, t.wantedCounts, w.store.lanes.ask(w.store.key(t.table.ID), t.wantedCounts)})
		}
	}
	return asked
}

// answerPreviews runs the previews again, on the counts that have come from an index at exactly its table's mark.
func (w *writer) answerPreviews(asked []countsAhead) {
	if len(asked) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), previewPatience)
	defer cancel()
	for _, a := range asked {
		if state, err := a.step.wait(ctx); err == nil && state.Mark == a.table.table.Mark {
			for _, op := range a.ops {
				if !op.Cold {
					a.table.noteCount(op.Arg, op.Page.Ahead)
				}
			}
		}
	}
	w.runPreviews()
}
