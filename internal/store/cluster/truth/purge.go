package truth

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/laurel/laurel/internal/store/cluster/record"
)

// Borders and ranges start at the key of some row, and stay where they are when
// that row goes. Moving them up to the next row's key changes no count.

// firstRung queues the search for a ladder's first key with from <= key < to. Found stays nil if there is none.
func (s *Session) firstRung(found *[]byte, ladder uint64, from, to []byte) {
	*found = nil
	s.query(func(f fields) { *found = bytes.Clone(f[0]) },
		`SELECT k FROM laurel_rungs WHERE owner=? AND k>=? AND k<? ORDER BY k LIMIT 1`, ladder, from, to)
}

func (w *committer) realign(t *record.Table) {
	if t.Border != nil {
		w.firstRung(&t.Border, t.Order.ID, t.Border, pastAllKeys)
	}
	for _, l := range []*record.Ladder{&t.Order, &t.Scores} {
		if through := l.Through; through != nil {
			l.Through = nil
			w.query(func(f fields) { l.Through = bytes.Clone(f[0]) },
				`SELECT k FROM laurel_rows WHERE owner=? AND k<=? ORDER BY k DESC LIMIT 1`, t.ID, through)
		}
	}
	w.fail(w.Flush())
}

// RealignRanges has every range of a ladder start at a rung, and drops those
// that have none. It takes the write lock for one upper range at a time.
func (db *DB) RealignRanges(ctx context.Context, ladder uint64) error {
	for from := []byte{}; from != nil; {
		s := db.Lock(ctx)
		from = s.realignUpper(ladder, from)
		s.fail(s.commit())
		if err := s.Close(); err != nil {
			return err
		}
	}
	return nil
}

// realignUpper realigns the upper range that holds key, and returns where the next starts, or nil.
func (s *Session) realignUpper(ladder uint64, key []byte) (next []byte) {
	var uppers []keyRange
	// A ladder that has been given up is left to Reclaim, which takes no lock.
	dead := false
	s.query(func(fields) { dead = true }, `SELECT id FROM laurel_garbage WHERE kind=? AND owner=?`, deadLadder, ladder)
	if s.readRanges(&uppers, ladder, upper, nil, pastAllKeys); s.Flush() != nil || dead || len(uppers) == 0 {
		return nil
	}
	i := holding(uppers, key)
	if i+1 < len(uppers) {
		next = uppers[i+1].low
	}
	limit := end(uppers, i, pastAllKeys)
	old := s.ranges(ladder, lower, uppers[i].low, limit)
	lowers := slices.Clone(old)
	for j, r := range old {
		if len(r.low) > 0 {
			s.firstRung(&lowers[j].low, ladder, r.low, end(old, j, limit))
		} else {
			lowers[j].low = []byte{}
		}
	}
	if s.Flush() != nil {
		return nil
	}
	lowers = slices.DeleteFunc(lowers, func(r keyRange) bool { return r.low == nil })
	if slices.EqualFunc(old, lowers, func(a, b keyRange) bool { return bytes.Equal(a.low, b.low) }) {
		return next
	}
	var moved []keyRange
	if len(lowers) > 0 {
		moved = []keyRange{{low: lowers[0].low, n: uppers[i].n, layout: rand.Uint64()}}
	}
	s.replaceRanges(ladder, lower, old, lowers)
	s.replaceRanges(ladder, upper, uppers[i:i+1], moved)
	return next
}

// LoggedTables returns the tables that have rows, and changes in the log.
func (s *Session) LoggedTables() (tables []*record.Table) {
	var ids []uint64
	s.query(func(f fields) { ids = append(ids, f.uint(0)) }, `SELECT DISTINCT owner FROM laurel_log WHERE owner<?`, summaries)
	s.fail(s.Flush())
	s.TablesByID(ids, func(t *record.Table) { tables = append(tables, t) })
	s.fail(s.Flush())
	return tables
}

// RedactLog leaves only the marks of the commits before one. Those stay
// because a node that lost the reply to its commit goes by them.
func (db *DB) RedactLog(ctx context.Context, before uint64) error {
	s := db.Read(ctx)
	var first uint64
	s.query(func(f fields) { first = f.uint(0) }, `SELECT MIN(seq) FROM laurel_log WHERE owner=? AND LENGTH(data)>?`, summaries, record.MarkLen)
	s.fail(s.Flush())
	for ; first < before && s.err == nil; first += commitsAtOnce {
		last := min(first+commitsAtOnce, before) - 1
		// The summaries go last, for they say which changes there are.
		s.deleteLogged(s.touched(first, last), first, last)
		s.exec(`START TRANSACTION`)
		s.exec(`DELETE FROM laurel_log WHERE owner=? AND seq BETWEEN ? AND ? AND part>0`, summaries, first, last)
		s.exec(`UPDATE laurel_log SET data=LEFT(data,?) WHERE owner=? AND seq BETWEEN ? AND ?`, record.MarkLen, summaries, first, last)
		s.fail(s.commit())
	}
	return s.Close()
}

func redacted(summary []byte) bool { return len(summary) == record.MarkLen }
