package staging

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Batch is the store.Tx of a group of transactions, which run one after
// another and each see those before. It changes nothing in its Base. The zero
// Batch is ready for Reset.
type Batch struct {
	base  Base
	arena arena

	tables []*table
	byID   map[store.TableID]*table
	recent *table
	spare  []*table

	pairs     []store.Pair
	byKey     map[string]int
	written   [256]bool // by Space
	orderings map[store.Space]*ordering
	undo      []undoStep
	outbox    outbox
	commit    Commit
}

// undoStep takes back one write of the running transaction. Row writes are too
// frequent to afford a closure each.
type undoStep struct {
	layer  *layer
	index  int
	before row.Row
	other  func()
}

// Reset starts an empty batch on base, whose newest stamp is given. It ends
// the life of the previous Commit.
func (b *Batch) Reset(base Base, stamp int64) {
	for _, t := range b.tables {
		if len(b.spare) < retainedEntries {
			t.reset()
			b.spare = append(b.spare, t)
		}
	}
	b.base, b.recent = base, nil
	b.tables, b.byID = truncated(b.tables), emptied(b.byID)
	b.pairs, b.byKey = truncated(b.pairs), emptied(b.byKey)
	clear(b.written[:])
	b.orderings = emptied(b.orderings)
	b.commit = Commit{Tables: truncated(b.commit.Tables), Stamp: stamp}
	b.arena.reset()
	b.outbox.reset()
}

// Run runs one transaction. If it fails or panics, it leaves no trace.
func (b *Batch) Run(write func(store.Tx) error) (err error) {
	notes := len(b.outbox.notes)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("transaction panicked: %v\n%s", cause, debug.Stack())
		}
		if err != nil {
			b.rollBack()
			b.outbox.truncate(notes)
		}
		b.undo = truncated(b.undo)
	}()
	return write(b)
}

func (b *Batch) rollBack() {
	for _, step := range slices.Backward(b.undo) {
		if step.other != nil {
			step.other()
		} else {
			step.layer.set(step.index, step.before)
		}
	}
}

func (b *Batch) onRollback(undo func()) { b.undo = append(b.undo, undoStep{other: undo}) }

// Bytes is about how much the batch has written, for a store that bounds its commits.
func (b *Batch) Bytes() int { return b.arena.used }

// Commit returns the batch's net effect. After it the batch may still be read, but not written.
func (b *Batch) Commit() *Commit {
	c := &b.commit
	c.Tables = c.Tables[:0]
	for _, t := range b.tables {
		if rows := t.netChanges(); len(rows) > 0 || t.cleared {
			c.Tables = append(c.Tables, TableChange{Ref: t.ref, Cleared: t.cleared, Rows: rows})
		}
	}
	b.sendNotes()
	c.Pairs = b.pairs
	return c
}

// Table implements store.Reader.
func (b *Batch) Table(ref store.TableRef) store.Table { return b.Edit(ref) }

// Edit implements store.Tx.
func (b *Batch) Edit(ref store.TableRef) store.TableTx {
	t := b.recent
	if t == nil || t.ref.TableID != ref.TableID {
		if t = b.byID[ref.TableID]; t == nil {
			t = b.open(ref)
		}
		b.recent = t
	}
	t.ref.Dense, t.ref.Hot = ref.Dense, ref.Hot
	return t
}

func (b *Batch) open(ref store.TableRef) *table {
	ref.Period, ref.Partition = strings.Clone(ref.Period), strings.Clone(ref.Partition)
	var t *table
	if last := len(b.spare) - 1; last >= 0 {
		t, b.spare = b.spare[last], b.spare[:last]
	} else {
		t = &table{batch: b}
		t.use(&layer{})
	}
	t.ref, t.layer.base = ref, b.base.Table(ref)
	b.tables = append(b.tables, t)
	b.byID[ref.TableID] = t
	return t
}

// DropBoard implements store.Tx.
func (b *Batch) DropBoard(board uint64) {
	before := b.commit.DroppedBoards
	b.commit.DroppedBoards = append(b.commit.DroppedBoards, board)
	b.onRollback(func() { b.commit.DroppedBoards = before })
}

// Stamp implements store.Tx.
func (b *Batch) Stamp(now int64) int64 {
	b.commit.Stamp = max(now, b.commit.Stamp+1)
	return b.commit.Stamp
}
