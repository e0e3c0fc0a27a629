package embedded

import (
	"errors"
	"fmt"

	"github.com/laurel/laurel/internal/frozen"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/ranktree"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/staging"
)

const (
	// smallRows is the size up to which an O(n) job on a table is too short to matter.
	smallRows = 1024
)

// table is a ranked table with at least one row.
type table struct {
	store.Ranked // over tree, kept here so that a view hands it out without allocating
	tree         *ranktree.Table
	id           store.TableID
	board        *board
	changed      uint64 // the clock at its last write
	slot         int32
	dense        bool
	wasteful     bool // it waits to be compacted
	wantsScores  bool // its compacted copy is to count distinct scores
}

func (t *table) use(tree *ranktree.Table) { t.tree, t.Sorted = tree, tree }

func (t *table) ref() store.TableRef {
	return store.TableRef{TableID: t.id, Dense: t.dense || t.tree.ScoresIndexed()}
}

// indexScores spares the first dense read of a large table from doing so.
func (t *table) indexScores() {
	if t.tree.Len() > smallRows {
		t.tree.IndexScores()
	}
}

type tableName struct{ period, partition string }

// board holds the tables of one incarnation.
type board struct {
	whole   *table // with no period and no partition: most boards need no map
	named   map[tableName]*table
	dropped uint64 // the clock when it was dropped, or 0
}

func (b *board) find(id store.TableID) *table {
	switch {
	case b == nil:
		return nil
	case id.Period == "" && id.Partition == "":
		return b.whole
	}
	return b.named[tableName{id.Period, id.Partition}]
}

// set adds a table, or removes it if t is nil.
func (b *board) set(id store.TableID, t *table) {
	switch name := (tableName{id.Period, id.Partition}); {
	case name == tableName{}:
		b.whole = t
	case t == nil:
		delete(b.named, name)
	case b.named == nil:
		b.named = map[tableName]*table{name: t}
	default:
		b.named[name] = t
	}
}

func (b *board) empty() bool { return b.whole == nil && len(b.named) == 0 }

// tableSet is all the tables. Besides its place in a board each has a slot,
// which gives a scan an order that holds while tables come and go. A dropped
// board's tables keep their slots until they are swept.
type tableSet struct {
	boards map[uint64]*board
	slots  []*table
	vacant []int32
	rows   int
	clock  uint64 // counts commits

	snapshots []*snapshot
	untidy    untidy
	puts      [256]row.Row
	deletes   [256][]byte
	batch     ranktree.Writer
}

func newTableSet() *tableSet {
	return &tableSet{boards: make(map[uint64]*board), untidy: untidy{bell: newBell()}}
}

func (ts *tableSet) find(id store.TableID) *table { return ts.boards[id.Board].find(id) }

func (ts *tableSet) add(id store.TableID, tree *ranktree.Table) *table {
	b := ts.boards[id.Board]
	if b == nil {
		b = new(board)
		ts.boards[id.Board] = b
	}
	t := &table{id: id, board: b, changed: ts.clock, slot: int32(len(ts.slots))}
	t.use(tree)
	if last := len(ts.vacant) - 1; last >= 0 {
		t.slot, ts.vacant = ts.vacant[last], ts.vacant[:last]
		ts.slots[t.slot] = t
	} else {
		ts.slots = append(ts.slots, t)
	}
	b.set(id, t)
	ts.rows += tree.Len()
	return t
}

func (ts *tableSet) remove(t *table) {
	ts.willChange(t)
	ts.rows -= t.tree.Len()
	ts.slots[t.slot], ts.vacant = nil, append(ts.vacant, t.slot)
	if t.board.set(t.id, nil); t.board.empty() && t.board.dropped == 0 {
		delete(ts.boards, t.id.Board)
	}
}

// willChange lets open snapshots keep what they still need of t.
func (ts *tableSet) willChange(t *table) {
	for _, s := range ts.snapshots {
		s.preserve(t)
	}
	t.changed = ts.clock
}

func (ts *tableSet) checkRoom(c *staging.Commit) error {
	for i := range c.Tables {
		change := &c.Tables[i]
		size := 0
		for _, r := range change.Rows {
			size += len(r.New)
		}
		if t := ts.find(change.Ref.TableID); t != nil && size > 0 && !change.Cleared && !t.tree.Room(size) {
			return problem.New(problem.TooLarge, "the table is full at %d entries: remove some, or split the board into partitions", t.tree.Len())
		}
	}
	return nil
}

// prepare does the part of applying c that readers need not wait for.
func (ts *tableSet) prepare(c *staging.Commit) {
	for i := range c.Tables {
		change := &c.Tables[i]
		if t := ts.find(change.Ref.TableID); t != nil && !change.Cleared && change.Ref.Dense {
			if t.slowToIndex() {
				ts.untidy.askForScores(t)
			} else {
				t.indexScores()
			}
		}
	}
}

func (ts *tableSet) apply(c *staging.Commit) {
	ts.clock++
	for i := range c.Tables {
		ts.applyChange(&c.Tables[i])
	}
	for _, id := range c.DroppedBoards {
		if b := ts.boards[id]; b != nil {
			b.dropped = ts.clock
			delete(ts.boards, id)
			ts.untidy.addDropped(b)
		}
	}
}

func (ts *tableSet) applyChange(change *staging.TableChange) {
	t := ts.find(change.Ref.TableID)
	if t != nil && change.Cleared {
		ts.remove(t)
		t = nil
	}
	if t == nil {
		t = ts.add(change.Ref.TableID, ranktree.New())
	}
	ts.willChange(t)
	t.dense = change.Ref.Dense

	ts.rows -= t.tree.Len()
	puts, deletes := ts.puts[:0], ts.deletes[:0]
	for _, r := range change.Rows {
		if r.New == nil {
			if deletes = append(deletes, r.Member); len(deletes) == cap(deletes) {
				ts.batch.DeleteAll(t.tree, deletes)
				deletes = deletes[:0]
			}
		} else if puts = append(puts, r.New); len(puts) == cap(puts) {
			ts.batch.PutAll(t.tree, puts)
			puts = puts[:0]
		}
	}
	ts.batch.DeleteAll(t.tree, deletes)
	ts.batch.PutAll(t.tree, puts)
	clear(ts.deletes[:min(len(ts.deletes), len(change.Rows))])
	clear(ts.puts[:min(len(ts.puts), len(change.Rows))])
	ts.rows += t.tree.Len()

	if t.tree.Len() == 0 {
		ts.remove(t)
	} else {
		ts.untidy.noteWrites(t, change.Rows)
	}
}

// load adds the tables of a checkpoint.
func (ts *tableSet) load(r *frozen.Reader) error {
	var builder *ranktree.Builder
	var ref store.TableRef
	finish := func() {
		if builder == nil {
			return
		}
		t := ts.add(ref.TableID, builder.Table())
		if t.dense = ref.Dense; t.dense {
			t.indexScores()
		}
	}
	err := r.Each(func(b frozen.Block) error {
		if b.First == 0 {
			finish()
			if b.Rows == nil || ts.find(b.Table.TableID) != nil {
				return errors.New("it is not a checkpoint")
			}
			builder, ref = ranktree.NewBuilder(b.Size), b.Table
		}
		for r := range row.All(b.Rows) {
			if err := builder.Add(r); err != nil {
				return fmt.Errorf("%s: %w", ref.TableID, err)
			}
		}
		return nil
	})
	if err == nil {
		finish()
	}
	return err
}
