package truth

import (
	"bytes"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store/cluster/record"
)

// orderedRows selects whole rows from a ladder that holds a table's order.
const orderedRows = `SELECT CONCAT(LEFT(v,4), k, SUBSTRING(v,5)) FROM laurel_rungs WHERE owner=? `

// maxUncountedRows is the largest table whose distinct scores are counted one
// by one while their ladder is being filled.
const maxUncountedRows = 200_000

// CountsScores reports whether Cold's ScoresBefore is quick enough to call.
func CountsScores(t *record.Table) bool { return t.Scores.Done || t.Rows <= maxUncountedRows }

// Cold is the store.Sorted of a table whose Order is done, read from MySQL
// alone in a session that holds still. It remembers members and counts. After
// an error, which the session keeps, every answer is "absent".
type Cold struct {
	Table *record.Table

	s          *Session
	rows       map[string]row.Row
	counts     map[counted]int
	rehearsing bool
}

type counted struct {
	scores bool
	before string
}

// Cold starts to read a table.
func (s *Session) Cold(t *record.Table) *Cold {
	return &Cold{Table: t, s: s, rows: make(map[string]row.Row), counts: make(map[counted]int)}
}

// Rehearse runs reads on wrong answers, only to queue the counts that they need.
func (c *Cold) Rehearse(reads func()) {
	c.rehearsing = true
	reads()
	c.rehearsing = false
}

// Len implements store.Sorted.
func (c *Cold) Len() int { return c.Table.Rows }

// Warm queues a query for the members.
func (c *Cold) Warm(members [][]byte, _ bool) {
	var wanted []Member
	for _, member := range members {
		if _, known := c.rows[string(member)]; !known && len(member) > 0 {
			c.rows[string(member)], wanted = nil, append(wanted, Member{c.Table.ID, member})
		}
	}
	c.s.Members(wanted, func(_ uint64, r row.Row) { c.rows[string(r.Member())] = bytes.Clone(r) })
}

func (c *Cold) await() {
	if !c.rehearsing {
		c.s.fail(c.s.Flush())
	}
}

// Get implements store.Sorted.
func (c *Cold) Get(member []byte) row.Row {
	c.Warm([][]byte{member}, false)
	c.await()
	return c.rows[string(member)]
}

// Position implements store.Sorted.
func (c *Cold) Position(member []byte) (row.Row, int) {
	r := c.Get(member)
	if r == nil {
		return nil, 0
	}
	return r, c.Before(r.Key())
}

// Before implements store.Sorted.
func (c *Cold) Before(key []byte) int { return c.count(counted{false, string(key)}) }

// ScoresBefore implements store.Sorted.
func (c *Cold) ScoresBefore(score []byte) int { return c.count(counted{true, string(score)}) }

func (c *Cold) count(what counted) int {
	if _, known := c.counts[what]; !known {
		c.counts[what] = 0
		visit := func(f fields) { c.counts[what] = f.int(0) }
		switch t, key := c.Table, []byte(what.before); {
		case !what.scores:
			c.s.rungsBefore(visit, t.Order.ID, key)
		case t.Scores.Done:
			c.s.rungsBefore(visit, t.Scores.ID, key)
		default:
			c.s.query(visit, `SELECT COUNT(DISTINCT LEFT(k, ASCII(v) & 127)) FROM laurel_rungs WHERE owner=? AND k<?`, t.Order.ID, key)
		}
	}
	c.await()
	return c.counts[what]
}

// AppendRows implements store.Sorted.
func (c *Cold) AppendRows(dst []byte, from, to int) []byte {
	if from >= to || c.rehearsing {
		return dst
	}
	low, limit, skip := []byte(nil), pastAllKeys, from
	for _, level := range []int{upper, lower} {
		ranges := c.s.ranges(c.Table.Order.ID, level, low, limit)
		for i, r := range ranges {
			if skip < r.n {
				low, limit = r.low, end(ranges, i, limit)
				break
			}
			skip -= r.n
		}
	}
	c.s.query(c.s.visitRows(func(r row.Row) { dst = append(dst, r...) }),
		orderedRows+`AND k>=? ORDER BY k LIMIT ?,?`, c.Table.Order.ID, low, skip, to-from)
	c.s.fail(c.s.Flush())
	return dst
}

func (s *Session) rungsBefore(visit func(fields), ladder uint64, key []byte) {
	const start = `(SELECT MAX(low) FROM laurel_ranges WHERE owner=? AND level=? AND low<=?)`
	const sum = `(SELECT COALESCE(SUM(n),0) FROM laurel_ranges WHERE owner=? AND level=? AND `
	// The optimizer reads only a range if its bounds are constants, which variables
	// are. SET would not do to fill them: its subqueries read past the snapshot.
	s.exec(`SELECT `+start+`, `+start+` INTO @upper, @lower`, ladder, upper, key, ladder, lower, key)
	s.query(visit, `SELECT `+sum+`low<@upper)+`+sum+`low>=@upper AND low<@lower)+
		(SELECT COUNT(*) FROM laurel_rungs WHERE owner=? AND k>=@lower AND k<?)`, ladder, upper, ladder, lower, ladder, key)
}
