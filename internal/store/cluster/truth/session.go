package truth

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	// tripBytes keeps statements and round trips far below leastPacket.
	tripBytes = 1 << 20
	// listItems stays below the length at which MariaDB turns an IN list into a join.
	listItems = 999
)

// Session collects statements and sends them in one round trip on Flush. A
// method that takes a visit function only queues its query. The first error
// sticks: nothing is sent after it. A Session is not for concurrent use.
type Session struct {
	db            *DB
	ctx           context.Context
	pool          *sql.DB
	conn          *sql.Conn
	inTransaction bool

	text     []byte
	visitors []func(fields)
	err      error
}

// fields is one result row, valid until its visitor returns.
type fields []sql.RawBytes

// uint reads a number, or 0 for NULL.
func (f fields) uint(i int) uint64 {
	n, _ := strconv.ParseUint(string(f[i]), 10, 64)
	return n
}

func (f fields) int(i int) int { return int(f.uint(i)) }

func (db *DB) session(ctx context.Context, pool *sql.DB) *Session {
	return &Session{db: db, ctx: ctx, pool: pool, text: make([]byte, 0, 256)}
}

// Err returns the error that ended the session, if any.
func (s *Session) Err() error { return s.err }

func (s *Session) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Flush sends what is queued and passes the results to their visitors.
func (s *Session) Flush() error {
	if s.conn == nil && s.err == nil && len(s.text) > 0 {
		s.conn, s.err = s.pool.Conn(s.ctx)
	}
	if s.err == nil && len(s.text) > 0 {
		s.fail(s.roundTrip())
	}
	s.text, s.visitors = s.text[:0], s.visitors[:0]
	return s.err
}

func (s *Session) roundTrip() error {
	if len(s.visitors) == 0 {
		_, err := s.conn.ExecContext(s.ctx, string(s.text))
		return err
	}
	rows, err := s.conn.QueryContext(s.ctx, string(s.text))
	if err != nil {
		return err
	}
	defer rows.Close()
	for _, visit := range s.visitors {
		columns, err := rows.Columns()
		if err != nil {
			return err
		}
		result, targets := make(fields, len(columns)), make([]any, len(columns))
		for i := range result {
			targets[i] = &result[i]
		}
		for rows.Next() {
			if err := rows.Scan(targets...); err != nil {
				return err
			}
			if visit(result); s.err != nil {
				return s.err
			}
		}
		if rows.NextResultSet(); rows.Err() != nil {
			return rows.Err()
		}
	}
	return nil
}

// Close rolls back what is not committed, and returns the session's error. A
// connection that failed is in an unknown state, so it is not used again.
func (s *Session) Close() error {
	s.text, s.visitors = s.text[:0], s.visitors[:0]
	if s.conn == nil {
		return s.err
	}
	if s.End(); s.Flush() != nil {
		_ = s.conn.Raw(func(any) error { return driver.ErrBadConn })
	}
	if err := s.conn.Close(); !errors.Is(err, sql.ErrConnDone) {
		s.fail(err)
	}
	s.conn = nil
	return s.err
}

// End queues the end of the transaction, which saves Close a round trip. Flush must follow.
func (s *Session) End() {
	if s.inTransaction {
		s.exec(`ROLLBACK`)
		s.inTransaction = false
	}
}

// Finish is Flush and Close.
func (s *Session) Finish() error {
	s.fail(s.Flush())
	return s.Close()
}

func (s *Session) commit() error {
	s.exec(`COMMIT`)
	s.inTransaction = false
	return s.Flush()
}

// exec queues a statement, with args in place of its question marks.
func (s *Session) exec(text string, args ...any) {
	if len(s.text) >= tripBytes {
		s.fail(s.Flush())
	}
	if len(s.text) > 0 {
		s.text = append(s.text, ';')
	}
	s.add(text, args...)
}

func (s *Session) query(visit func(fields), text string, args ...any) {
	s.exec(text, args...)
	s.visitors = append(s.visitors, visit)
}

// add continues the last statement. Bytes go in as hexadecimal, which means
// the same under every character set and SQL mode.
func (s *Session) add(text string, args ...any) {
	for _, arg := range args {
		before, after, _ := strings.Cut(text, "?")
		s.text, text = append(s.text, before...), after
		switch arg := arg.(type) {
		case int:
			s.text = strconv.AppendInt(s.text, int64(arg), 10)
		case uint64:
			s.text = strconv.AppendUint(s.text, arg, 10)
		case []byte:
			s.text = append(hex.AppendEncode(append(s.text, "x'"...), arg), '\'')
		default:
			s.fail(fmt.Errorf("no SQL form for an argument of %q", before))
		}
	}
	s.text = append(s.text, text...)
}

// list queues statements that hold n items between head and tail, as many as
// their size calls for. Item is told whether it is the first of its statement.
// Visit is nil unless the statement is a query.
func (s *Session) list(visit func(fields), head, tail string, n int, item func(i int, first bool)) {
	for i := 0; i < n; {
		s.exec(head)
		if visit != nil {
			s.visitors = append(s.visitors, visit)
		}
		for first, start := i, len(s.text); i < n && i-first < listItems && len(s.text)-start < tripBytes; i++ {
			item(i, i == first)
		}
		s.add(tail)
	}
}

// each is list for items with a separator between them.
func (s *Session) each(visit func(fields), head, separator, tail string, n int, item func(i int)) {
	s.list(visit, head, tail, n, func(i int, first bool) {
		if !first {
			s.add(separator)
		}
		item(i)
	})
}

// address is a primary key of laurel_rows or laurel_rungs.
type address struct {
	owner uint64
	key   []byte
}

// matching queues head with a WHERE clause that selects the addresses.
func (s *Session) matching(visit func(fields), head string, addresses []address) {
	s.list(visit, head+` WHERE `, `)`, len(addresses), func(i int, first bool) {
		a := addresses[i]
		switch {
		case first:
			s.add(`owner=? AND k IN (?`, a.owner, a.key)
		case a.owner != addresses[i-1].owner:
			s.add(`) OR owner=? AND k IN (?`, a.owner, a.key)
		default:
			s.add(`,?`, a.key)
		}
	})
}

// entry is a row of laurel_rows or laurel_rungs. To write one without a value deletes it.
type entry struct {
	address
	value []byte
}

func (s *Session) writeEntries(table string, entries []entry) {
	var deleted []address
	put := make([]*entry, 0, len(entries))
	for i := range entries {
		if e := &entries[i]; e.value == nil {
			deleted = append(deleted, e.address)
		} else {
			put = append(put, e)
		}
	}
	s.matching(nil, `DELETE FROM `+table, deleted)
	s.each(nil, `INSERT INTO `+table+` VALUES `, `,`, ` ON DUPLICATE KEY UPDATE v=VALUES(v)`, len(put), func(i int) {
		s.add(`(?,?,?)`, put[i].owner, put[i].key, put[i].value)
	})
}
