package sortedset

import (
	"cmp"
	"errors"
	"slices"

	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/scores"
)

// Number is a score as it was sent and as Redis reads it. A sorted set takes
// the Float; a defined board reads the Text, so that nothing is rounded.
type Number struct {
	Text  []byte
	Float float64
}

// Conditions are the flags of ZADD that can hold a write back.
type Conditions struct {
	IfAbsent, IfPresent, IfGreater, IfLess bool
}

func (c Conditions) allow(old, next board.Value, present bool) bool {
	if !present {
		return !c.IfPresent
	}
	return !c.IfAbsent && (!c.IfGreater || next > old) && (!c.IfLess || next < old)
}

var errNaN = invalid("resulting score is not a number (NaN)")

// ErrNoRoom says that a write could change more rows than the Set has Room for.
var ErrNoRoom = errors.New("too many changes for one transaction")

func (s *Set) reserve(rows int) error {
	if rows > s.Room {
		return ErrNoRoom
	}
	s.Room -= rows
	return nil
}

func (s *Set) checkWritable() error {
	if n := len(s.Rules().Criteria); n > 1 {
		return invalid("board %q has %d fields, so it is read-only on this port: submit over HTTP", s.Writer.Board.ID, n)
	}
	if !s.Exists() {
		return nil
	}
	if s.Rules().Window != nil {
		return invalid("board %q is a rolling window, so it is read-only on this port: submit over HTTP", s.Writer.Board.ID)
	}
	if s.Rules().League != nil {
		return invalid("board %q is a league, which chooses each member's partition, so it is read-only on this port: submit over HTTP", s.Writer.Board.ID)
	}
	return s.Writer.CheckOpen(s.partition)
}

// keepsBetter reports whether the board's own operator chooses between scores.
func (s *Set) keepsBetter() bool {
	operator := cmp.Or(s.Field().Operator, s.Rules().Operator)
	return operator != board.Set && operator != board.Add
}

// prepare checks one member and score, and puts the score in u.
func (s *Set) prepare(id []byte, n Number, u *board.Update) (err error) {
	if err := board.CheckID("member", id); err != nil {
		return err
	}
	rules := s.Rules()
	if rules.SortedSet {
		u.Score[0] = board.FloatValue(n.Float)
		return nil
	}
	if u.Score[0], err = rules.Criteria[0].Parse(n.Text); err != nil {
		return err
	}
	return rules.Check(u)
}

func (s *Set) checkPlayer(id []byte) error {
	if !s.Rules().OfPlayers() {
		return nil
	}
	return ban.Check(s.Writer.Tx, id, ban.Undated)
}

// apply makes a checked update, and the board first if the key is free.
func (s *Set) apply(member []byte, u *board.Update) (scores.Result, error) {
	if w := &s.Writer; !s.Exists() {
		if err := s.checkPlayer(row.AppendID(nil, member)); err != nil {
			return scores.Result{}, err
		}
		w.Board = catalog.New(w.Tx, w.Board.ID, Rules, w.Now)
		if err := w.Board.Save(w.Tx); err != nil {
			w.Board.Rules = nil
			return scores.Result{}, err
		}
		s.Open(w.Tx, "")
	}
	return s.Writer.Apply(s.partition, member, u)
}

// Add gives each id its number, and counts the members that are new and those whose score changed.
func (s *Set) Add(ids [][]byte, numbers []Number, when Conditions) (added, changed int, err error) {
	if err := cmp.Or(s.checkWritable(), s.reserve(len(ids))); err != nil {
		return 0, 0, err
	}
	u := board.Update{Given: 1, At: board.NoTime}
	if !s.keepsBetter() {
		u.Operator = board.Set
	}
	if len(ids) > 1 { // all are checked before the first is written
		for i, id := range ids {
			if err := cmp.Or(s.prepare(id, numbers[i], &u), s.checkPlayer(id)); err != nil {
				return 0, 0, err
			}
		}
		if err := s.vet(ids, numbers, when, &u); err != nil {
			return 0, 0, err
		}
	}
	for i, id := range ids {
		if i%WarmStride == 0 {
			s.Warm(ids[i:min(i+WarmStride, len(ids))], false)
		}
		if err := s.prepare(id, numbers[i], &u); err != nil {
			return 0, 0, err
		}
		member := s.stored(id)
		if when != (Conditions{}) {
			if old, present := s.score(member); !when.allow(old, u.Score[0], present) {
				continue
			}
		}
		switch result, err := s.apply(member, &u); {
		case err != nil:
			return 0, 0, err
		case result.Outcome != scores.Applied:
		case result.Old == nil:
			added++
		default:
			changed++
		}
	}
	return added, changed, nil
}

// Increase adds to a member's score and returns the sum, unless a condition holds it back.
func (s *Set) Increase(id []byte, by Number, when Conditions) (sum board.Value, done bool, err error) {
	if err := cmp.Or(s.checkWritable(), s.reserve(1)); err != nil {
		return 0, false, err
	}
	if s.keepsBetter() {
		return 0, false, invalid("board %q keeps each member's best score, so nothing can be added to one: use ZADD", s.Writer.Board.ID)
	}
	u := board.Update{Given: 1, At: board.NoTime, Operator: board.Add}
	if err := s.prepare(id, by, &u); err != nil {
		return 0, false, err
	}
	member := s.stored(id)
	if when != (Conditions{}) {
		// A sum that cannot be made goes on, to be refused below.
		old, present := s.score(member)
		if sum, err := s.Field().Sum(old, u.Score[0]); (err == nil || when.IfAbsent) && !when.allow(old, sum, present) {
			return 0, false, nil
		}
	}
	result, err := s.apply(member, &u)
	switch {
	case problem.CodeOf(err) == problem.Invalid && s.Exists() && s.Rules().SortedSet:
		return 0, false, errNaN
	case result.Outcome == scores.Held && result.New == nil:
		return 0, true, nil
	case err != nil || result.New == nil:
		return 0, false, err
	}
	return s.Rules().FirstValue(result.New), true, nil
}

// Remove takes members out, even those that a ban hides, and counts those that were there.
func (s *Set) Remove(ids [][]byte) (removed int, err error) {
	err = cmp.Or(s.checkWritable(), s.reserve(len(ids)))
	for _, id := range ids {
		err = cmp.Or(err, board.CheckID("member", id))
	}
	if err != nil {
		return 0, err
	}
	for stride := range slices.Chunk(ids, WarmStride) {
		s.Warm(stride, false)
		for _, id := range stride {
			if s.Exists() && s.Writer.Remove(s.partition, s.stored(id)) {
				removed++
			} else if s.Exists() {
				ban.Forfeit(s.Writer.Tx, &s.Writer.Board, s.partition, id)
			}
		}
	}
	s.Open(s.Writer.Tx, s.partition)
	return removed, nil
}

// RemoveRange takes out the members that q selects, and counts them.
func (s *Set) RemoveRange(q *Query) (int, error) {
	from, to, err := s.locate(q)
	if err = cmp.Or(s.checkWritable(), err); err != nil || !s.Exists() {
		return 0, err
	}
	changes := to - from
	if !s.Rules().Partitioned() && len(s.Rules().Followers) == 0 {
		changes = min(changes, s.Len()-changes) // the rows that stay are written afresh if they are fewer
	}
	if err := s.reserve(changes); err != nil {
		return 0, err
	}
	if q.By == ByRank && q.Start == 0 && q.Stop == -1 {
		ban.NoteWipe(s.Writer.Tx, &s.Writer.Board, s.partition, s.Writer.Now)
	}
	if from < to {
		s.Writer.RemoveRange(s.partition, from, to)
		s.Open(s.Writer.Tx, s.partition)
	}
	return to - from, nil
}

// Pop takes out and returns the lowest members, or with reverse the highest.
func (s *Set) Pop(count int64, reverse bool) (Rows, error) {
	if err := s.checkWritable(); err != nil || count == 0 {
		return Rows{Rules: s.Rules()}, err
	}
	if err := s.reserve(min(clamp(count), s.Len())); err != nil {
		return Rows{Rules: s.Rules()}, err
	}
	rows, err := s.Range(&Query{Stop: count - 1, Reverse: reverse})
	for r := range row.All(rows.Bytes) {
		if s.Exists() {
			s.Writer.Remove(s.partition, r.Member())
		}
	}
	s.Open(s.Writer.Tx, s.partition)
	return rows, err
}
