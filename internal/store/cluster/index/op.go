package index

import "github.com/laurel/laurel/internal/store"

// Kind is the kind of a read. Most are named after the methods of store.Table.
type Kind uint8

// The kinds.
const (
	Get Kind = iota
	Find
	Before
	ScoresBefore
	Read
	// Verify asks whether the index holds the row in Arg, and counts 1 if so.
	Verify
)

// Query is a read in a form that can be compared.
type Query struct {
	Kind Kind
	By   store.Counting
	// Arg is the member, key or score, or what a span is anchored at.
	Arg string

	// The rest is a store.Span.
	Anchor          store.Anchor
	Inward          bool
	HasLow, HasHigh bool
	Low, High       string
	Offset, Limit   int
}

// SpanQuery returns the query that reads a span.
func SpanQuery(s store.Span, by store.Counting) Query {
	return Query{
		Kind: Read, By: by, Arg: string(s.At), Anchor: s.Anchor, Inward: s.Inward, Offset: s.Offset, Limit: s.Limit,
		HasLow: s.Low != nil, HasHigh: s.High != nil, Low: string(s.Low), High: string(s.High),
	}
}

// Dense reports whether the query needs an index with scores.
func (q *Query) Dense() bool { return q.Kind == ScoresBefore || q.By == store.BetterScores }

// Shared reports whether the query is a page from one of the table's ends,
// which many readers ask for alike.
func (q *Query) Shared() bool {
	return q.Kind == Read && (q.Anchor == store.AtTop || q.Anchor == store.AtBottom)
}

// Op is a read with its answer. One that is not about a span has its row, if
// any, in Page.Rows and its count in Page.Ahead.
type Op struct {
	Query
	Page store.Page
	// Cold says that the answer lies among rows that Redis does not hold.
	Cold bool
}

// Answer fills in the op from another source than Redis.
func (op *Op) Answer(table store.Table) {
	page, arg := &op.Page, []byte(op.Arg)
	*page, op.Cold = store.Page{}, false
	switch op.Kind {
	case Get:
		page.Rows = table.Get(arg)
	case Find:
		page.Rows, page.Ahead = table.Find(arg, op.By)
	case Before:
		page.Ahead = table.Before(arg)
	case ScoresBefore:
		page.Ahead = table.ScoresBefore(arg)
	case Read:
		span := store.Span{Anchor: op.Anchor, At: arg, Offset: op.Offset, Limit: op.Limit, Inward: op.Inward}
		if op.HasLow {
			span.Low = []byte(op.Low)
		}
		if op.HasHigh {
			span.High = []byte(op.High)
		}
		table.Read(span, op.By, page)
	}
}
