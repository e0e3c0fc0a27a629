package storetest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// entry makes a row without a tie. Lower scores are better.
func entry(member string, score uint64, value string) row.Row {
	return row.Append(nil, number(score), nil, []byte(member), []byte(value))
}

func number(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

// numberOf undoes number. An absent value is 0.
func numberOf(b []byte) uint64 {
	if b == nil {
		return 0
	}
	return binary.BigEndian.Uint64(b)
}

// scoreOf returns the score of an entry, or 0 for an absent member.
func scoreOf(r row.Row) uint64 {
	if r == nil {
		return 0
	}
	return numberOf(r.Score())
}

func player(i int) string { return fmt.Sprintf("player-%012d", i) }

// The countings that a view and a transaction support.
var (
	viewCountings = []store.Counting{store.EarlierRows, store.BetterRows, store.BetterScores}
	txCountings   = viewCountings[:2]
)

// everything is the span of a whole table.
var everything = store.Span{Limit: store.MaxSpan}

// note is one read and its result.
type note struct{ question, answer string }

// script is one run of a test's function. It notes the result of each read, so
// that two runs can be compared. It hands the store only copies, which it
// overwrites after each call, so a store that keeps a caller's bytes goes wrong.
type script struct {
	reader    store.Reader
	tx        store.Tx // nil in a view
	countings []store.Counting
	notes     []note
	page      store.Page
	lent      [][]byte
}

func (s *script) lend(b []byte) []byte {
	b = bytes.Clone(b)
	s.lent = append(s.lent, b)
	return b
}

func (s *script) reclaim() {
	for _, b := range s.lent {
		scribble(b)
	}
	s.lent = s.lent[:0]
}

func scribble(b []byte) {
	for i := range b {
		b[i] = '?'
	}
}

func (s *script) note(answer, format string, args ...any) {
	s.notes = append(s.notes, note{fmt.Sprintf(format, args...), answer})
	s.reclaim()
}

// show tells nil from empty, which the seam does too.
func show(b []byte) string {
	if b == nil {
		return "absent"
	}
	return "=" + string(b)
}

func (s *script) put(ref store.TableRef, rows ...row.Row) {
	table := s.tx.Edit(ref)
	for _, r := range rows {
		table.Put(s.lend(r))
		s.reclaim()
	}
}

func (s *script) remove(ref store.TableRef, members ...string) {
	table := s.tx.Edit(ref)
	for _, member := range members {
		table.Delete(s.lend([]byte(member)))
		s.reclaim()
	}
}

func (s *script) set(key store.Key, value string) {
	s.tx.Put(s.lend(key), s.lend([]byte(value)))
	s.reclaim()
}

func (s *script) unset(key store.Key) {
	s.tx.Delete(s.lend(key))
	s.reclaim()
}

func (s *script) discard(from, to store.Key) {
	s.tx.Discard(s.lend(from), s.lend(to))
	s.reclaim()
}

func (s *script) length(ref store.TableRef) {
	s.note(fmt.Sprint(s.reader.Table(ref).Len()), "%v: Len", ref)
}

func (s *script) get(ref store.TableRef, member string) {
	s.note(show(s.reader.Table(ref).Get(s.lend([]byte(member)))), "%v: Get(%q)", ref, member)
}

func (s *script) warm(ref store.TableRef, ranks bool, members ...string) {
	var lent [][]byte
	for _, member := range members {
		lent = append(lent, s.lend([]byte(member)))
	}
	s.reader.Table(ref).Warm(lent, ranks)
	s.reclaim()
}

func (s *script) find(ref store.TableRef, member string, by store.Counting) {
	r, ahead := s.reader.Table(ref).Find(s.lend([]byte(member)), by)
	if r == nil {
		ahead = 0
	}
	s.note(fmt.Sprintf("ahead %d row %s", ahead, show(r)), "%v: Find(%q, %d)", ref, member, by)
}

func (s *script) before(ref store.TableRef, key []byte) {
	s.note(fmt.Sprint(s.reader.Table(ref).Before(s.lend(key))), "%v: Before(%q)", ref, key)
}

func (s *script) scoresBefore(ref store.TableRef, score []byte) {
	s.note(fmt.Sprint(s.reader.Table(ref).ScoresBefore(s.lend(score))), "%v: ScoresBefore(%q)", ref, score)
}

func (s *script) read(ref store.TableRef, span store.Span, by store.Counting) {
	lent, p := span, &s.page
	lent.Low, lent.High, lent.At = s.lend(span.Low), s.lend(span.High), s.lend(span.At)
	s.reader.Table(ref).Read(lent, by, p)
	if p.Count == 0 {
		p.Ahead = 0
	}
	s.note(fmt.Sprintf("count %d first %d ahead %d low %d high %d total %d rows %s",
		p.Count, p.First, p.Ahead, p.Low, p.High, p.Total, p.Rows), "%v: Read(%+v, %d)", ref, span, by)
}

// survey reads a whole table, and the given members in every way.
func (s *script) survey(ref store.TableRef, members ...string) {
	s.length(ref)
	s.read(ref, everything, store.EarlierRows)
	for _, member := range members {
		s.get(ref, member)
		for _, by := range s.countings {
			s.find(ref, member, by)
			s.read(ref, store.Span{Anchor: store.AtMember, At: []byte(member), Offset: -1, Limit: 3, Inward: true}, by)
		}
	}
}

func (s *script) value(key store.Key) {
	s.note(show(s.reader.Get(s.lend(key))), "Get(%q)", key)
}

func (s *script) scan(from, to store.Key, limit int) {
	var answer strings.Builder
	for _, pair := range s.reader.Scan(s.lend(from), s.lend(to), limit) {
		fmt.Fprintf(&answer, "%s=%s; ", pair.Key, pair.Value)
	}
	s.note(answer.String(), "Scan(%q, %q, %d)", from, to, limit)
}

func (s *script) scanSpace(space store.Space) {
	s.scan(space.Key(), space.Key().PrefixEnd(), 100_000)
}
