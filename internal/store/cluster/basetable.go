package cluster

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/index"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/cluster/truth"
)

const (
	blockRows = 64
	// stepRows keeps a long read from stalling Redis, and from outlasting lockedPatience.
	stepRows = 10_000
	// lockedPatience is how long a read waits for Redis while all writers wait for it.
	lockedPatience = 500 * time.Millisecond
)

// baseTable is a committed table as transactions see it. Members come from
// MySQL, in batches. Reads by order are rarer and are made as they come, from
// the table's ladder if it has one, or else from an index at exactly its mark.
type baseTable struct {
	base  *base
	ref   store.TableRef
	table *record.Table

	rows   map[string]row.Row
	wanted []string

	blocks map[int][]row.Row
	counts map[string]int
	// wantedCounts are the reads of Before that previews have missed.
	wantedCounts []*index.Op
	// stalled is why the index cannot be read in this attempt.
	stalled error
}

func (t *baseTable) empty() bool { return t.table != nil && t.table.ID == 0 }

func (t *baseTable) wantAgain() {
	t.wanted = slices.Collect(maps.Keys(t.rows))
	for _, member := range t.wanted {
		t.rows[member] = nil
	}
}

// want reports whether member has to be fetched.
func (t *baseTable) want(member []byte) bool {
	if _, known := t.rows[string(member)]; known || len(member) == 0 || t.empty() && t.base.session != nil {
		return false
	}
	if t.base.previewing {
		return true // and it stays unknown, since no fetch follows
	}
	wanted := string(member)
	t.rows[wanted], t.wanted = nil, append(t.wanted, wanted)
	return true
}

func (t *baseTable) Len() int {
	if t.table == nil {
		t.base.spoiled = true // previews share a batch, which opens each table only once
		return 0
	}
	return t.table.Rows
}

func (t *baseTable) Warm(members [][]byte, _ bool) {
	for _, member := range members {
		t.want(member)
	}
	if len(t.wanted) > 0 {
		t.base.miss()
	}
}

func (t *baseTable) Get(member []byte) row.Row {
	r, known := t.rows[string(member)]
	if !known && t.want(member) && t.base.miss() {
		return t.rows[string(member)]
	}
	return r
}

func (t *baseTable) Position(member []byte) (row.Row, int) {
	r := t.Get(member)
	if r == nil {
		return nil, 0
	}
	return r, t.Before(r.Key())
}

// ordered reports whether a read by order is worth making.
func (t *baseTable) ordered() bool {
	if t.base.session == nil || t.base.previewing && !t.empty() {
		t.base.spoiled = true
	}
	return !t.base.spoiled && t.Len() > 0
}

func (t *baseTable) Before(key []byte) int {
	n, known := t.counts[string(key)]
	if !known && t.base.previewing && t.Len() > 0 && !t.table.Order.Done {
		t.wantedCounts = append(t.wantedCounts, &index.Op{Query: index.Query{Kind: index.Before, Arg: string(key)}})
	}
	if known || !t.ordered() {
		return n
	}
	if t.table.Order.Done {
		n = t.base.session.Cold(t.table).Before(key)
	} else {
		n = t.ask(index.Query{Kind: index.Before, Arg: string(key)}).Ahead
	}
	if t.base.stalled == nil {
		t.noteCount(string(key), n)
	}
	return n
}

func (t *baseTable) noteCount(key string, n int) {
	if t.counts == nil {
		t.counts = make(map[string]int)
	}
	t.counts[key] = n
}

func (t *baseTable) ScoresBefore(score []byte) int {
	switch {
	case !t.ordered():
		return 0
	case !t.table.Order.Done:
		return t.ask(index.Query{Kind: index.ScoresBefore, Arg: string(score)}).Ahead
	case !truth.CountsScores(t.table):
		t.base.stalled = errCountingScores
		return 0
	}
	return t.base.session.Cold(t.table).ScoresBefore(score)
}

func (t *baseTable) AppendRows(dst []byte, from, to int) []byte {
	if to-from > blockRows {
		return append(dst, t.read(from, to)...)
	}
	for p := from; p < to; p++ {
		block := t.blocks[p/blockRows]
		if block == nil {
			start := p - p%blockRows
			if block = slices.Collect(row.All(t.read(start, min(start+blockRows, t.Len())))); t.blocks == nil {
				t.blocks = make(map[int][]row.Row)
			}
			t.blocks[p/blockRows] = block
		}
		if p%blockRows >= len(block) {
			break
		}
		dst = append(dst, block[p%blockRows]...)
	}
	return dst
}

// read fetches rows by position. They are likely to be deleted next, so it
// also keeps them by member.
func (t *baseTable) read(from, to int) (rows []byte) {
	switch {
	case !t.ordered():
	case t.table.Order.Done:
		rows = t.base.session.Cold(t.table).AppendRows(nil, from, to)
	default:
		for ; from < to; from += stepRows {
			rows = append(rows, t.ask(index.Query{Kind: index.Read, Offset: from, Limit: min(stepRows, to-from)}).Rows...)
		}
	}
	for r := range row.All(rows) {
		t.rows[string(r.Member())] = r
	}
	return rows
}

// ask reads the index, or stalls the running transaction and answers "absent".
func (t *baseTable) ask(q index.Query) store.Page {
	op := &index.Op{Query: q}
	if t.stalled == nil {
		t.stalled = t.consult(op)
	}
	if t.stalled != nil {
		t.base.stalled = t.stalled
		return store.Page{}
	}
	return op.Page
}

func (t *baseTable) consult(op *index.Op) error {
	s := t.base.store
	ctx, cancel := context.WithTimeout(context.Background(), lockedPatience)
	defer cancel()
	for {
		state, err := s.lanes.ask(s.key(t.table.ID), []*index.Op{op}).wait(ctx)
		if ctx.Err() == nil && (err != nil || state.Mark == t.table.Mark && (state.Dense || !op.Dense())) {
			return err
		}
		repair := s.mend(store.TableRef{TableID: t.ref.TableID, Dense: t.ref.Dense || op.Dense()})
		select {
		case <-repair.done:
			if repair.err == nil && ctx.Err() == nil {
				continue
			}
		case <-repair.slow:
		case <-ctx.Done():
		}
		return repair
	}
}
