package truth

import (
	"bytes"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/record"
)

// orderedRows selects whole rows from a ladder that holds a table's order.
const orderedRows = `SELECT CONCAT(LEFT(v,4), k, SUBSTRING(v,5)) FROM laurel_rungs WHERE owner=? `

// maxUncountedRows is the largest table whose distinct scores are counted one
// by one while their ladder is being filled.
const maxUncountedRows = 200_000

// CountsScores reports whether Cold's ScoresBefore is quick enough to call.
func CountsScores(t *record.Table) bool { return t.Scores.Done || t.Rows <= maxUncountedRows }

// cold reads a table from MySQL alone. After an error, which the session
// keeps, every answer is "absent".
type cold struct {
	s *Session
	t *record.Table
	// counted remembers positions: reads of a span ask for the same ones again.
	counted map[string]int
}

// Cold reads a table whose Order is done. The session must hold still.
func (s *Session) Cold(t *record.Table) store.Sorted {
	return &cold{s: s, t: t, counted: make(map[string]int)}
}

func (c *cold) Len() int { return c.t.Rows }

func (c *cold) Warm([][]byte, bool) {}

func (c *cold) Get(member []byte) (found row.Row) {
	if len(member) > 0 {
		c.s.Members([]Member{{c.t.ID, member}}, func(_ uint64, r row.Row) { found = bytes.Clone(r) })
		c.s.fail(c.s.Flush())
	}
	return found
}

func (c *cold) Position(member []byte) (row.Row, int) {
	r := c.Get(member)
	if r == nil {
		return nil, 0
	}
	return r, c.Before(r.Key())
}

func (c *cold) Before(key []byte) int {
	n, ok := c.counted[string(key)]
	if !ok {
		n = c.s.rungsBefore(c.t.Order.ID, key)
		c.counted[string(key)] = n
	}
	return n
}

func (c *cold) ScoresBefore(score []byte) (n int) {
	if c.t.Scores.Done {
		return c.s.rungsBefore(c.t.Scores.ID, score)
	}
	c.s.query(func(f fields) { n = f.int(0) },
		`SELECT COUNT(DISTINCT LEFT(k, ASCII(v) & 127)) FROM laurel_rungs WHERE owner=? AND k<?`, c.t.Order.ID, score)
	c.s.fail(c.s.Flush())
	return n
}

func (c *cold) AppendRows(dst []byte, from, to int) []byte {
	if from >= to {
		return dst
	}
	low, limit, skip := []byte(nil), pastAllKeys, from
	for _, level := range []int{upper, lower} {
		ranges := c.s.ranges(c.t.Order.ID, level, low, limit)
		for i, r := range ranges {
			if skip < r.n {
				low, limit = r.low, end(ranges, i, limit)
				break
			}
			skip -= r.n
		}
	}
	c.s.query(c.s.visitRows(func(r row.Row) { dst = append(dst, r...) }),
		orderedRows+`AND k>=? ORDER BY k LIMIT ?,?`, c.t.Order.ID, low, skip, to-from)
	c.s.fail(c.s.Flush())
	return dst
}

func (s *Session) rungsBefore(ladder uint64, key []byte) (n int) {
	const start = `(SELECT MAX(low) FROM laurel_ranges WHERE owner=? AND level=? AND low<=?)`
	const sum = `(SELECT COALESCE(SUM(n),0) FROM laurel_ranges WHERE owner=? AND level=? AND `
	// The optimizer reads only a range if its bounds are constants, which variables
	// are. SET would not do to fill them: its subqueries read past the snapshot.
	s.exec(`SELECT `+start+`, `+start+` INTO @upper, @lower`, ladder, upper, key, ladder, lower, key)
	s.query(func(f fields) { n = f.int(0) },
		`SELECT `+sum+`low<@upper)+`+sum+`low>=@upper AND low<@lower)+
		(SELECT COUNT(*) FROM laurel_rungs WHERE owner=? AND k>=@lower AND k<?)`, ladder, upper, ladder, lower, ladder, key)
	s.fail(s.Flush())
	return n
}
