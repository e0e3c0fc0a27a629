package index

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"strconv"

	"github.com/redis/rueidis"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/record"
)

//go:embed step.lua
var stepSource string

var (
	stepScript = rueidis.NewLuaScript(stepSource)

	errBadReply = errors.New("the index script's reply has an unknown form")
)

// State describes an index. Its Mark is zero if the index is missing or incomplete.
type State struct {
	Mark          record.Mark
	Rows, Indexed int
	// Scores counts the distinct scores of a Dense index.
	Scores int
	Dense  bool
}

// Step applies each change that follows on from the index's mark and skips the
// others, so a change can be sent any number of times. It then answers ops, all
// atomically. A table's first change makes an index, with scores if dense.
func (c *Client) Step(ctx context.Context, k Key, dense bool, changes []*record.Change, ops []*Op) (State, error) {
	args := append(make([]string, 0, 2+2*len(ops)), flag(dense), strconv.Itoa(len(changes)))
	for _, change := range changes {
		args = appendChange(args, change)
	}
	ops, repeats := distinct(ops)
	for _, op := range ops {
		args = appendQuery(args, &op.Query)
	}
	reply, err := stepScript.Exec(ctx, c.redis, keysAt(c.stem(k)), args).ToArray()
	if err != nil || len(reply) == 0 {
		return State{}, err
	}

	const stateLen = 4
	if len(reply) != stateLen+2*len(ops) {
		return State{}, errBadReply
	}
	var p parser
	state := State{Rows: p.int(reply[1]), Indexed: p.int(reply[2]), Scores: p.int(reply[3])}
	state.Dense = state.Scores >= 0
	if state.Mark, err = record.ParseMark([]byte(p.string(reply[0]))); err != nil {
		return State{}, err
	}
	for i, op := range ops {
		op.Page, op.Cold = store.Page{Total: state.Rows, Ahead: p.int(reply[stateLen+2*i+1])}, false
		p.answer(op, reply[stateLen+2*i])
	}
	for repeat, op := range repeats {
		*repeat = *op
	}
	return state, p.err
}

// distinct sets aside the shared ops that repeat an earlier one, and says which.
func distinct(all []*Op) (ops []*Op, repeats map[*Op]*Op) {
	if len(all) < 2 || !slices.ContainsFunc(all, (*Op).Shared) {
		return all, nil
	}
	first, repeats := make(map[Query]*Op), make(map[*Op]*Op)
	for _, op := range all {
		if earlier := first[op.Query]; earlier != nil {
			repeats[op] = earlier
			continue
		}
		if ops = append(ops, op); op.Shared() {
			first[op.Query] = op
		}
	}
	return ops, repeats
}

func flag(set bool) string {
	if set {
		return "1"
	}
	return "0"
}

// appendChange adds: previous mark, mark, rows, indexed rows, number of puts,
// number of removals, member and element of each put, each removed member.
func appendChange(args []string, c *record.Change) []string {
	args = append(args, string(c.Prev.Append(nil)), string(c.Mark.Append(nil)),
		strconv.Itoa(c.Rows), strconv.Itoa(c.Indexed), "", strconv.Itoa(len(c.Removed)))
	start := len(args)
	for r := range row.All(c.Puts) {
		args = append(args, string(r.Member()), element(r))
	}
	args[start-2] = strconv.Itoa((len(args) - start) / 2)
	return append(args, c.Removed...)
}

func appendQuery(args []string, q *Query) []string {
	switch q.Kind {
	case Get:
		return append(args, "G", q.Arg)
	case Find:
		return append(args, strconv.Itoa(int(q.By)), q.Arg)
	case Before:
		return append(args, "B", bound(q.Arg))
	case ScoresBefore:
		return append(args, "S", bound(q.Arg))
	case Verify:
		r := row.Row(q.Arg)
		return append(args, "V", string(r.Member()), element(r))
	}
	place, low, high := q.Arg, "", ""
	if q.Anchor == store.AtKey {
		place = bound(q.Arg)
	}
	if q.HasLow {
		low = bound(q.Low)
	}
	if q.HasHigh {
		high = bound(q.High)
	}
	return append(args, "R", strconv.Itoa(int(q.By)), strconv.Itoa(int(q.Anchor)), place, low, high,
		strconv.Itoa(q.Offset), strconv.Itoa(q.Limit), flag(q.Inward))
}

// parser reads a reply and keeps the first error.
type parser struct{ err error }

func (p *parser) note(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) int(m rueidis.RedisMessage) int {
	n, err := m.ToInt64()
	p.note(err)
	return int(n)
}

func (p *parser) string(m rueidis.RedisMessage) string {
	s, err := m.ToString()
	p.note(err)
	return s
}

// answer reads 0 for no row, -1 for cold, an element, or a span's elements,
// low, high, first and ahead.
func (p *parser) answer(op *Op, m rueidis.RedisMessage) {
	if m.IsInt64() {
		op.Cold = p.int(m) < 0
		return
	}
	page := &op.Page
	if op.Kind == Read {
		span, err := m.ToArray()
		if err != nil || len(span) != 5 {
			p.note(errBadReply)
			return
		}
		m, page.Low, page.High, page.First, page.Ahead = span[0], p.int(span[1]), p.int(span[2]), p.int(span[3]), p.int(span[4])
	}
	var err error
	page.Rows, page.Count, err = parseElements(p.string(m))
	p.note(err)
}
