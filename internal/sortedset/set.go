// Package sortedset gives a table of a board the meaning of a Redis sorted
// set: its order is numeric whichever way the board runs, and a rank is a
// position that starts at 0.
package sortedset

import (
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/store"
)

// Rules are those of a board that a write to an unknown key makes.
var Rules = func() *board.Rules {
	rules, err := board.Compile(board.Definition{
		Fields:    []board.FieldDefinition{{Name: "score", Type: board.Float}},
		Ties:      board.IDDescending,
		SortedSet: true,
	})
	if err != nil {
		panic(err)
	}
	return rules
}()

// WarmStride is how many members are worth warming at once.
const WarmStride = 64

// Set is one table within a view or transaction. A method that returns an error
// has changed nothing. It reuses its memory when it is opened again.
type Set struct {
	// Writer holds the board, whose Rules are nil while the key is free. Its Tx is nil in a view.
	Writer scores.Writer
	// Room is how many more rows the transaction may change.
	Room int

	partition string
	table     store.Table

	member   [row.MaxMemberLen]byte
	page     store.Page
	reversed []byte
	warmed   [][]byte
	warmIDs  []byte
}

var noTable store.Table = store.Ranked{Sorted: store.Empty}

// Open points s at a partition of s.Writer.Board.
func (s *Set) Open(r store.Reader, partition string) {
	s.partition, s.table = partition, noTable
	if b := &s.Writer.Board; b.Rules != nil {
		s.table = r.Table(b.Table(partition))
	}
}

// ReadFrom has s read the archive that has replaced its table.
func (s *Set) ReadFrom(archived store.Table) { s.table = archived }

// Exists reports whether a board stands behind the key.
func (s *Set) Exists() bool { return s.Writer.Board.Rules != nil }

// Rules returns the rules that decode the set's rows.
func (s *Set) Rules() *board.Rules {
	if s.Exists() {
		return s.Writer.Board.Rules
	}
	return Rules
}

// Field returns the field that is the set's score.
func (s *Set) Field() *board.Field { return &s.Rules().Criteria[0] }

// Len returns the number of members.
func (s *Set) Len() int { return s.table.Len() }

// runsDown reports whether the table starts with the highest score.
func (s *Set) runsDown() bool { return s.Field().Order == board.Descending }

// stored returns a checked id as the table holds it, valid until the next call.
func (s *Set) stored(id []byte) []byte { return s.Rules().Member(s.member[:0], id) }

// Warm says that these ids, which need not be valid, are about to be used.
func (s *Set) Warm(ids [][]byte, ranks bool) {
	if len(ids) < 2 {
		return
	}
	s.warmed, s.warmIDs = s.warmed[:0], s.warmIDs[:0]
	reversed := s.Rules().Ties == board.IDDescending
	for _, member := range ids {
		if len(member) == 0 || len(member) > limit.IDBytes {
			continue
		}
		if start := len(s.warmIDs); reversed {
			s.warmIDs = row.AppendReversed(s.warmIDs, member)
			member = s.warmIDs[start:]
		}
		s.warmed = append(s.warmed, member)
	}
	s.table.Warm(s.warmed, ranks)
	clear(s.warmed)
}

// Score returns a member's score.
func (s *Set) Score(id []byte) (score board.Value, found bool, err error) {
	if err := board.CheckID("member", id); err != nil {
		return 0, false, err
	}
	score, found = s.score(s.stored(id))
	return score, found, nil
}

func (s *Set) score(member []byte) (board.Value, bool) {
	if r := s.table.Get(member); r != nil {
		return s.Rules().FirstValue(r), true
	}
	return 0, false
}

// Rank returns a member's position from the lowest score, or with reverse from the highest. It is -1 for none.
func (s *Set) Rank(id []byte, reverse bool) (rank int, score board.Value, err error) {
	if err := board.CheckID("member", id); err != nil {
		return 0, 0, err
	}
	last := 0
	if reverse != s.runsDown() {
		last = s.table.Len() - 1
	}
	r, rank := s.table.Find(s.stored(id), store.EarlierRows)
	if r == nil {
		return -1, 0, nil
	}
	if reverse != s.runsDown() {
		rank = last - rank
	}
	return rank, s.Rules().FirstValue(r), nil
}

// Close lets go of the table, and of the memory that a large read has left.
func (s *Set) Close() {
	const keptBytes = 256 << 10
	s.table = nil
	if cap(s.page.Rows) > keptBytes {
		s.page.Rows, s.reversed = nil, nil
	}
}

func invalid(format string, args ...any) error { return problem.New(problem.Invalid, format, args...) }
