package truth

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/laurel/laurel/internal/store/cluster/record"
)

// The kinds of garbage. The values are stored.
const (
	deadRows = iota + 1
	deadLadder
	deadBoard
	deadKeys

	deadBoardSQL = "3"
)

// reclaimRows is how many rows one statement deletes.
const reclaimRows = 2000

// commitsAtOnce is how many commits one step takes out of the log.
const commitsAtOnce = 500

type garbage struct {
	id, owner uint64
	kind      int
	low, high []byte
}

func appendRemains(dst []garbage, t *record.Table) []garbage {
	for _, g := range []garbage{{kind: deadRows, owner: t.ID}, {kind: deadLadder, owner: t.Order.ID}, {kind: deadLadder, owner: t.Scores.ID}} {
		if g.owner != 0 {
			dst = append(dst, g)
		}
	}
	return dst
}

func (s *Session) writeGarbage(list []garbage) {
	s.each(nil, `INSERT INTO laurel_garbage (kind, owner, low, high) VALUES `, `,`, ``, len(list), func(i int) {
		s.add(`(?,?,?,?)`, list[i].kind, list[i].owner, list[i].low, list[i].high)
	})
}

// Reclaim deletes what commits have given up, in small steps that need no
// write lock and that any node can repeat or resume. It calls retire with the
// id of each table before it deletes the rows.
func (db *DB) Reclaim(ctx context.Context, retire func(table uint64)) error {
	s := db.Read(ctx)
	for {
		var list []garbage
		s.query(func(f fields) {
			list = append(list, garbage{f.uint(0), f.uint(1), f.int(2), bytes.Clone(f[3]), bytes.Clone(f[4])})
		}, `SELECT id, owner, kind, low, high FROM laurel_garbage ORDER BY id LIMIT 100`)
		if s.Flush() != nil || len(list) == 0 {
			return s.Close()
		}
		for _, g := range list {
			switch g.kind {
			case deadRows:
				retire(g.owner)
				s.deleteRange(`laurel_rows`, `k`, nil, pastAllKeys, `owner=?`, g.owner)
			case deadLadder:
				s.deleteRange(`laurel_rungs`, `k`, nil, pastAllKeys, `owner=?`, g.owner)
				s.deleteRange(`laurel_ranges`, `low`, nil, pastAllKeys, `owner=? AND level=?`, g.owner, lower)
				s.exec(`DELETE FROM laurel_ranges WHERE owner=?`, g.owner)
			case deadBoard:
				s.retireBoard(g.owner)
			case deadKeys:
				s.deleteRange(`laurel_state`, `k`, g.low, g.high, `TRUE`)
			}
			s.exec(`DELETE FROM laurel_garbage WHERE id=?`, g.id)
			s.fail(s.Flush())
		}
	}
}

// deleteRange moves a cursor along, so that no step wades through the rows
// that earlier ones deleted and InnoDB has yet to purge.
func (s *Session) deleteRange(table, column string, from, to []byte, filter string, args ...any) {
	where := ` FROM ` + table + ` WHERE ` + filter + ` AND ` + column + `>=? AND ` + column + `<?`
	for s.err == nil && bytes.Compare(from, to) < 0 {
		next := to
		s.query(func(f fields) { next = bytes.Clone(f[0]) },
			`SELECT `+column+where+` ORDER BY `+column+` LIMIT ?,1`, slices.Concat(args, []any{from, to, reclaimRows})...)
		s.fail(s.Flush())
		s.exec(`DELETE`+where, slices.Concat(args, []any{from, next})...)
		from = next
	}
}

// retireBoard turns a dropped board's tables into garbage of their own.
func (s *Session) retireBoard(board uint64) {
	for {
		var tables []*record.Table
		s.query(s.visitTables(func(t *record.Table) { tables = append(tables, t) }),
			`SELECT data FROM laurel_tables WHERE board=? LIMIT 500`, board)
		if s.Flush() != nil || len(tables) == 0 {
			return
		}
		var remains []garbage
		for _, t := range tables {
			remains = appendRemains(remains, t)
		}
		s.writeGarbage(remains)
		s.each(nil, `DELETE FROM laurel_tables WHERE id IN (`, `,`, `)`, len(tables), func(i int) { s.add(`?`, tables[i].ID) })
	}
}

// TrimLog deletes the records of commits older than age, but never the newest.
func (db *DB) TrimLog(ctx context.Context, age time.Duration) error {
	s := db.Read(ctx)
	newest := s.Head().Seq
	for first := uint64(0); ; {
		var last uint64
		s.query(func(f fields) { last = f.uint(0) }, `SELECT MAX(seq) FROM
			(SELECT seq, made FROM laurel_log WHERE owner=? AND seq>=? AND seq<? ORDER BY seq LIMIT ?) oldest
			WHERE made<=UNIX_TIMESTAMP()-?`, summaries, first, newest, commitsAtOnce, int(age.Seconds()))
		if s.Flush() != nil || last == 0 {
			return s.Close()
		}
		// The summaries go last, for they say which changes there are.
		s.deleteLogged(s.touched(first, last), first, last)
		s.deleteLogged([]uint64{summaries}, first, last)
		first = last + 1
	}
}

// touched returns the tables that a run of commits changed.
func (s *Session) touched(first, last uint64) []uint64 {
	touched := make(map[uint64]bool)
	for _, c := range s.commits(first, last) {
		for _, t := range c.Tables {
			touched[t.ID] = true
		}
	}
	return slices.Collect(maps.Keys(touched))
}

func (s *Session) deleteLogged(owners []uint64, first, last uint64) {
	s.list(nil, `DELETE FROM laurel_log WHERE `, `)`, len(owners), func(i int, starts bool) {
		if starts {
			s.add(`seq BETWEEN ? AND ? AND owner IN (?`, first, last, owners[i])
		} else {
			s.add(`,?`, owners[i])
		}
	})
}
