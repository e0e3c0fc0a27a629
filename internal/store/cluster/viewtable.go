package cluster

import (
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/index"
	"github.com/laurel/laurel/internal/store/cluster/record"
)

// viewTable is a store.Table within a view. All its answers come from one step
// of Redis or one moment of MySQL: a run that misses one has them all asked again.
type viewTable struct {
	ref store.TableRef
	// table is nil until the record has been loaded.
	table *record.Table
	total int
	// mark is the commit that total and the answers are as of.
	mark record.Mark
	// doubted says that an index has failed to match the record once, which a stale record would explain.
	doubted bool

	known   []*index.Op
	byQuery map[index.Query]*index.Op

	// What the present run has asked.
	asked  []*index.Op
	missed bool
	step   *step
}

// recall gives t its record if the mirror has it.
func (v *view) recall(t *viewTable) {
	if table := v.store.mirror.table(t.ref.TableID); table != nil {
		v.adopt(t, table)
	}
}

// adopt gives t its record, and has the table reshaped if the hints have changed.
// Hints from a run that the mirror has overtaken may be older than the record, and would undo a change.
func (v *view) adopt(t *viewTable, table *record.Table) {
	t.table, t.total, t.mark, t.ref.TableID = table, table.Rows, table.Mark, table.Name
	if !table.Suits(t.ref) && v.resident == v.store.mirror.resident.Load() {
		v.store.reshape(t.ref)
	}
}

func (t *viewTable) empty() bool { return t.table != nil && t.table.ID == 0 }

// reset forgets the record and the answers.
func (t *viewTable) reset() { *t = viewTable{ref: t.ref, doubted: t.doubted} }

func (t *viewTable) begin() { t.asked, t.missed = t.known[:0:0], false }

// accept takes the answers of what was asked.
func (t *viewTable) accept(total int, mark record.Mark) {
	t.total, t.mark, t.known, t.byQuery = total, mark, t.asked, nil
}

// reaches reports whether t's answers are at least as new as a record of its table, which may be nil.
func (t *viewTable) reaches(newest *record.Table) bool {
	return newest != nil && t.table != nil && newest.ID == t.table.ID && (t.mark == newest.Mark || t.mark.Seq > newest.Mark.Seq)
}

// ask returns the answer to q, which is "absent" if the run has missed it.
func (t *viewTable) ask(q index.Query) *store.Page {
	if t.empty() {
		return &store.Page{}
	}
	// A run mostly asks what the one before it did, in the same order.
	if n := len(t.asked); n < len(t.known) && t.known[n].Query == q && (n == 0 || &t.asked[0] == &t.known[0]) {
		t.asked = t.known[: n+1 : n+1]
		return &t.known[n].Page
	}
	op := t.lookUp(q)
	if op == nil {
		op, t.missed = &index.Op{Query: q}, true
	}
	t.asked = append(t.asked, op)
	return &op.Page
}

func (t *viewTable) lookUp(q index.Query) *index.Op {
	if t.byQuery == nil && len(t.known) > 0 {
		t.byQuery = make(map[index.Query]*index.Op, len(t.known))
		for _, op := range t.known {
			t.byQuery[op.Query] = op
		}
	}
	return t.byQuery[q]
}

func (t *viewTable) Len() int {
	t.missed = t.missed || t.table == nil
	return t.total
}

// Warm has nothing to do, for all reads of a run are fetched together.
func (t *viewTable) Warm([][]byte, bool) {}

func (t *viewTable) Get(member []byte) row.Row {
	return t.ask(index.Query{Kind: index.Get, Arg: string(member)}).Rows
}

func (t *viewTable) Find(member []byte, by store.Counting) (row.Row, int) {
	answer := t.ask(index.Query{Kind: index.Find, By: by, Arg: string(member)})
	return answer.Rows, answer.Ahead
}

func (t *viewTable) Before(key []byte) int {
	return t.ask(index.Query{Kind: index.Before, Arg: string(key)}).Ahead
}

func (t *viewTable) ScoresBefore(score []byte) int {
	return t.ask(index.Query{Kind: index.ScoresBefore, Arg: string(score)}).Ahead
}

func (t *viewTable) Read(span store.Span, by store.Counting, page *store.Page) {
	answer := t.ask(index.SpanQuery(span, by))
	buffer := page.Rows[:0]
	*page = *answer
	buffer = append(buffer, answer.Rows...)
	page.Rows = buffer
}
