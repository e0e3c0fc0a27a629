package truth

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/record"
)

// liveTables selects the tables whose boards have not been dropped.
const liveTables = `SELECT data FROM laurel_tables t WHERE NOT EXISTS
	(SELECT 1 FROM laurel_garbage g WHERE g.kind=` + deadBoardSQL + ` AND g.owner=t.board) AND `

// runBytes is the size of the runs in which a scan passes rows.
const runBytes = 256 << 10

var errDamagedRow = errors.New("a row in laurel_rows is damaged")

// storedMember turns a reversed member back into its id, so that SQL can read
// it, and keeps the byte that marks it as reversed.
func storedMember(member []byte) []byte {
	if n := row.IDLen(member); n < len(member) {
		return append(row.AppendID(make([]byte, 0, len(member)), member), member[n])
	}
	return member
}

func (s *Session) visitTables(visit func(*record.Table)) func(fields) {
	return func(f fields) {
		if t, err := record.ParseTable(f[0]); err != nil {
			s.fail(err)
		} else {
			visit(t)
		}
	}
}

func (s *Session) visitRows(visit func(row.Row)) func(fields) {
	return func(f fields) {
		if r, rest, ok := row.Cut(f[0]); !ok || len(rest) > 0 {
			s.fail(errDamagedRow)
		} else {
			visit(r)
		}
	}
}

func (s *Session) addName(name store.TableID) {
	s.add(`board=? AND period_id=?`, name.Board, []byte(name.Period))
	if name.Partition != store.AllPartitions {
		s.add(` AND partition_id=?`, []byte(name.Partition))
	}
}

// Tables visits those of the named tables that have rows.
func (s *Session) Tables(names []store.TableID, visit func(*record.Table)) {
	s.each(s.visitTables(visit), liveTables+`(`, ` OR `, `)`, len(names), func(i int) { s.addName(names[i]) })
}

// Table returns one table, which may be empty.
func (s *Session) Table(name store.TableID) *record.Table {
	table := &record.Table{Name: name}
	s.Tables([]store.TableID{name}, func(t *record.Table) { table = t })
	s.fail(s.Flush())
	return table
}

// TablesAfter returns the next few tables with rows, in the order of their ids.
func (s *Session) TablesAfter(id uint64) (tables []*record.Table) {
	s.query(s.visitTables(func(t *record.Table) { tables = append(tables, t) }), liveTables+`id>? ORDER BY id LIMIT 1000`, id)
	s.fail(s.Flush())
	return tables
}

// TablesByID visits those of the tables that still have rows under these ids.
func (s *Session) TablesByID(ids []uint64, visit func(*record.Table)) {
	s.each(s.visitTables(visit), liveTables+`id IN (`, `,`, `)`, len(ids), func(i int) { s.add(`?`, ids[i]) })
}

// Member names a row.
type Member struct {
	Table  uint64
	Member []byte
}

// Members visits the rows that exist. Visit must copy what it keeps.
func (s *Session) Members(members []Member, visit func(table uint64, r row.Row)) {
	addresses := make([]address, len(members))
	for i, m := range members {
		addresses[i] = address{m.Table, storedMember(m.Member)}
	}
	var table uint64
	visitRow := s.visitRows(func(r row.Row) { visit(table, r) })
	s.matching(func(f fields) {
		table = f.uint(1)
		visitRow(f)
	}, `SELECT v, owner FROM laurel_rows`, addresses)
}

func visitPairs(visit func(store.Pair)) func(fields) {
	return func(f fields) { visit(store.Pair{Key: bytes.Clone(f[0]), Value: bytes.Clone(f[1])}) }
}

// Pairs visits the keys that exist.
func (s *Session) Pairs(keys []string, visit func(store.Pair)) {
	s.each(visitPairs(visit), `SELECT k, v FROM laurel_state WHERE k IN (`, `,`, `)`, len(keys), func(i int) {
		s.add(`?`, []byte(keys[i]))
	})
}

// Scan visits the first limit pairs with from <= key < to.
func (s *Session) Scan(from, to store.Key, limit int, visit func(store.Pair)) {
	s.query(visitPairs(visit), `SELECT k, v FROM laurel_state WHERE k>=? AND k<? ORDER BY k LIMIT ?`, []byte(from), []byte(to), max(limit, 0))
}

// AllPairs passes the whole keyed state in key order. Here and in the scans of
// rows, an error from visit ends the scan but not the session.
func (s *Session) AllPairs(visit func(store.Pair) error) (stopped error) {
	s.query(visitPairs(func(p store.Pair) {
		if stopped == nil {
			stopped = visit(p)
		}
	}), `SELECT k, v FROM laurel_state ORDER BY k`)
	return cmp.Or(s.Flush(), stopped)
}

// SortedRows passes a table's rows in rank order.
func (s *Session) SortedRows(t *record.Table, visit func(rows []byte) error) error {
	if t.Order.Done {
		return s.runs(visit, orderedRows+`ORDER BY k`, t.Order.ID)
	}
	// The expression is row.Row's Key.
	return s.runs(visit, `SELECT v FROM laurel_rows WHERE owner=?
		ORDER BY LEFT(SUBSTRING(v, 5, (ASCII(v) & 127) + (ASCII(v) >> 7) * 8 + LENGTH(k)), ?)`, t.ID, row.MaxKeyLen)
}

// AllRows passes a table's rows in any order.
func (s *Session) AllRows(t *record.Table, visit func(rows []byte) error) error {
	return s.runs(visit, `SELECT v FROM laurel_rows WHERE owner=?`, t.ID)
}

// IndexedRows passes the rows that belong in Redis, in any order.
func (s *Session) IndexedRows(t *record.Table, visit func(rows []byte) error) error {
	if t.Border == nil {
		return s.AllRows(t, visit)
	}
	return s.runs(visit, orderedRows+`AND k<?`, t.Order.ID, t.Border)
}

// runs passes the rows that a query selects, laid end to end in a buffer that it reuses.
func (s *Session) runs(visit func(rows []byte) error, text string, args ...any) (stopped error) {
	var run []byte
	s.query(s.visitRows(func(r row.Row) {
		if stopped != nil {
			return
		}
		if run = append(run, r...); len(run) >= runBytes {
			stopped, run = visit(run), run[:0]
		}
	}), text, args...)
	if s.Flush() == nil && len(run) > 0 {
		stopped = visit(run)
	}
	return cmp.Or(s.err, stopped)
}
