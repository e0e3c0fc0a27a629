package embedded

import (
	"context"

	"github.com/laurel/laurel/internal/pace"
	"github.com/laurel/laurel/internal/ranktree"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// heldTable is one moment of a table: a copy of its rows if it is small, or else a fork.
type heldTable struct {
	ref  store.TableRef
	size int
	rows []byte
	fork *ranktree.Fork
}

func hold(t *table, buffer []byte) heldTable {
	h := heldTable{ref: t.ref(), size: t.tree.Len(), rows: buffer[:0]}
	if h.size <= smallRows {
		h.rows = t.tree.AppendRows(h.rows, 0, h.size)
	} else {
		h.fork = t.tree.Fork()
	}
	return h
}

func (h *heldTable) eachRun(ctx context.Context, visit func(rows []byte) error) error {
	var pacer pace.Pacer
	for from := 0; from < h.size; from += runRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		if h.fork == nil {
			return visit(h.rows)
		}
		pacer.Step()
		h.rows = h.fork.AppendRows(h.rows[:0], from, min(from+runRows, h.size))
		if err := visit(h.rows); err != nil {
			return err
		}
	}
	return nil
}

func (h *heldTable) release() {
	if h.fork != nil {
		h.fork.Release()
	}
}

func (h *heldTable) copy(ctx context.Context) (*ranktree.Table, error) {
	builder := ranktree.NewBuilder(h.size)
	err := h.eachRun(ctx, func(rows []byte) error {
		for r := range row.All(rows) {
			if err := builder.Add(r); err != nil {
				return err
			}
		}
		return nil
	})
	return builder.Table(), err
}
