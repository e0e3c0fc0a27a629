package staging

import (
	"slices"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// table is the store.TableTx of one table in a batch.
type table struct {
	store.Ranked
	batch   *Batch
	ref     store.TableRef
	layer   *layer
	cleared bool
}

func (t *table) use(l *layer) { t.layer, t.Sorted = l, l }

func (t *table) reset() {
	t.cleared = false
	t.layer.reset()
}

func (t *table) Put(r row.Row) {
	r = t.batch.arena.copy(r)
	t.write(r.Member(), r)
}

func (t *table) Delete(member []byte) { t.write(t.batch.arena.copy(member), nil) }

func (t *table) write(member []byte, r row.Row) {
	i := t.layer.track(member)
	t.batch.undo = append(t.batch.undo, undoStep{layer: t.layer, index: i, before: t.layer.changes[i].New})
	t.layer.set(i, r)
}

func (t *table) Clear() {
	before, wasCleared := t.layer, t.cleared
	t.use(&layer{base: store.Empty})
	t.cleared = true
	t.batch.onRollback(func() {
		t.use(before)
		t.cleared = wasCleared
	})
}

// netChanges leaves out the members that ended as they began.
func (t *table) netChanges() []RowChange {
	unchanged := func(c RowChange) bool { return string(c.Old) == string(c.New) }
	if !slices.ContainsFunc(t.layer.changes, unchanged) {
		return t.layer.changes
	}
	return slices.DeleteFunc(slices.Clone(t.layer.changes), unchanged)
}
