package storetest

import (
	"bytes"
	"maps"
	"slices"
	"sort"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// model is the plainest store.Tx that could be right. It shares no code with
// the stores, not even store.Ranked, so that it can find faults there too.
type model struct {
	tables    map[store.TableID]*modelTable
	pairs     map[string][]byte
	discarded [][2]store.Key
}

func newModel() *model {
	return &model{tables: map[store.TableID]*modelTable{}, pairs: map[string][]byte{}}
}

func (m *model) clone() *model {
	c := newModel()
	for id, t := range m.tables {
		c.tables[id] = &modelTable{rows: slices.Clone(t.rows), members: maps.Clone(t.members)}
	}
	c.pairs, c.discarded = maps.Clone(m.pairs), slices.Clone(m.discarded)
	return c
}

func (m *model) table(id store.TableID) *modelTable {
	if m.tables[id] == nil {
		m.tables[id] = &modelTable{members: map[string]row.Row{}}
	}
	return m.tables[id]
}

func (m *model) Table(ref store.TableRef) store.Table  { return m.table(ref.TableID) }
func (m *model) Edit(ref store.TableRef) store.TableTx { return m.table(ref.TableID) }
func (m *model) Get(key store.Key) []byte              { return m.pairs[string(key)] }
func (m *model) Put(key store.Key, value []byte)       { m.pairs[string(key)] = bytes.Clone(value) }
func (m *model) Delete(key store.Key)                  { delete(m.pairs, string(key)) }
func (m *model) Stamp(now int64) int64                 { return now }

// Post is never called: a store may leave notes out, so no model could say what the outbox holds.
func (m *model) Post(uint64, []byte) { panic("the model has no outbox") }

func (m *model) DropBoard(board uint64) {
	maps.DeleteFunc(m.tables, func(id store.TableID, _ *modelTable) bool { return id.Board == board })
}

func (m *model) Scan(from, to store.Key, limit int) []store.Pair {
	var pairs []store.Pair
	for key, value := range m.pairs {
		if string(from) <= key && key < string(to) {
			pairs = append(pairs, store.Pair{Key: store.Key(key), Value: value})
		}
	}
	slices.SortFunc(pairs, func(a, b store.Pair) int { return bytes.Compare(a.Key, b.Key) })
	return pairs[:min(limit, len(pairs))]
}

func (m *model) Discard(from, to store.Key) {
	m.discarded = append(m.discarded, [2]store.Key{bytes.Clone(from), bytes.Clone(to)})
	maps.DeleteFunc(m.pairs, func(key string, _ []byte) bool { return m.isDiscarded(key) })
}

func (m *model) isDiscarded(key string) bool {
	return slices.ContainsFunc(m.discarded, func(r [2]store.Key) bool {
		return string(r[0]) <= key && key < string(r[1])
	})
}

// modelTable is a slice of rows in rank order.
type modelTable struct {
	rows    []row.Row
	members map[string]row.Row
}

func (t *modelTable) Len() int                  { return len(t.rows) }
func (t *modelTable) Warm([][]byte, bool)       {}
func (t *modelTable) Get(member []byte) row.Row { return t.members[string(member)] }
func (t *modelTable) Clear()                    { t.rows, t.members = nil, map[string]row.Row{} }

func (t *modelTable) Put(r row.Row) {
	r = bytes.Clone(r)
	t.Delete(r.Member())
	t.rows = slices.Insert(t.rows, t.Before(r.Key()), r)
	t.members[string(r.Member())] = r
}

func (t *modelTable) Delete(member []byte) {
	if r := t.Get(member); r != nil {
		at := t.Before(r.Key())
		t.rows = slices.Delete(t.rows, at, at+1)
		delete(t.members, string(member))
	}
}

func (t *modelTable) Before(key []byte) int {
	return sort.Search(len(t.rows), func(i int) bool { return bytes.Compare(t.rows[i].Key(), key) >= 0 })
}

func (t *modelTable) ScoresBefore(score []byte) int {
	count := 0
	for i, r := range t.rows {
		if bytes.Compare(r.Score(), score) >= 0 {
			break
		}
		if i == 0 || !bytes.Equal(r.Score(), t.rows[i-1].Score()) {
			count++
		}
	}
	return count
}

func (t *modelTable) Find(member []byte, by store.Counting) (row.Row, int) {
	r := t.Get(member)
	switch {
	case r == nil:
		return nil, 0
	case by == store.EarlierRows:
		return r, t.Before(r.Key())
	case by == store.BetterRows:
		return r, t.Before(r.Score())
	default:
		return r, t.ScoresBefore(r.Score())
	}
}

func (t *modelTable) Read(span store.Span, by store.Counting, page *store.Page) {
	*page = store.Page{Total: len(t.rows)}
	if span.Anchor == store.AtMember && t.Get(span.At) == nil {
		return
	}
	page.High = len(t.rows)
	if span.Low != nil {
		page.Low = t.Before(span.Low)
	}
	if span.High != nil {
		page.High = max(page.Low, t.Before(span.High))
	}

	start := span.Offset
	switch span.Anchor {
	case store.AtTop:
		start += page.Low
	case store.AtBottom:
		start += page.High
	case store.AtKey:
		start += t.Before(span.At)
	case store.AtMember:
		start += t.Before(t.Get(span.At).Key())
	}
	if span.Inward && start+span.Limit > page.High {
		start = page.High - span.Limit
	}
	if span.Inward && start < page.Low {
		start = page.Low
	}

	page.First = min(max(start, page.Low), page.High)
	for p := page.First; p < start+span.Limit && p < page.High; p++ {
		page.Rows = append(page.Rows, t.rows[p]...)
		page.Count++
	}
	if page.Count > 0 {
		_, page.Ahead = t.Find(t.rows[page.First].Member(), by)
	}
}
