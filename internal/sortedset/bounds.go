package sortedset

import (
	"bytes"
	"math"
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

var nothing = board.Range{Min: board.Everything.Max, Max: board.Everything.Min}

func (s *Set) scoreKeys(lowest, highest Bound) (low, high []byte, err error) {
	under, from, err := s.split(lowest.Number)
	if err != nil {
		return nil, nil, err
	}
	upTo, over, err := s.split(highest.Number)
	if lowest.Exclusive {
		from = complement(under)
	}
	if highest.Exclusive {
		upTo = complement(over)
	}
	low, high = s.Rules().Keys(from.Intersect(upTo))
	return low, high, err
}

func (s *Set) split(n Number) (atMost, atLeast board.Range, err error) {
	switch f, all := s.Field(), board.Everything; {
	case f.Type == board.Float:
		v := board.FloatValue(n.Float)
		return board.Range{Min: all.Min, Max: v}, board.Range{Min: v, Max: all.Max}, nil
	case math.IsInf(n.Float, 1):
		return all, nothing, nil
	case math.IsInf(n.Float, -1):
		return nothing, all, nil
	default:
		return f.Split(n.Text)
	}
}

// complement returns the values outside a range that is empty or open on one side.
func complement(r board.Range) board.Range {
	switch all := board.Everything; {
	case r.Min > r.Max:
		return all
	case r == all:
		return nothing
	case r.Min == all.Min:
		return board.Range{Min: r.Max + 1, Max: all.Max}
	default:
		return board.Range{Min: all.Min, Max: r.Min - 1}
	}
}

// lexKeys needs every member to have the same score, as Redis does.
func (s *Set) lexKeys(lowest, highest Bound) (low, high []byte, err error) {
	ties := s.Rules().Ties
	if ties != board.IDAscending && ties != board.IDDescending {
		return nil, nil, invalid("board %q orders equal scores by time, so it has no ranges of ids", s.Writer.Board.ID)
	}
	first, last := s.scoreAt(store.AtTop, 0), s.scoreAt(store.AtBottom, -1)
	if !bytes.Equal(first, last) {
		return nil, nil, invalid("a range of ids needs all members to have the same score, and those of %q differ", s.Writer.Board.ID)
	}
	if ties == board.IDAscending {
		return lexKey(first, lowest, lowest.Exclusive, false), lexKey(first, highest, !highest.Exclusive, false), nil
	}
	return lexKey(first, highest, !highest.Exclusive, true), lexKey(first, lowest, lowest.Exclusive, true), nil
}

func (s *Set) scoreAt(anchor store.Anchor, offset int) []byte {
	s.table.Read(store.Span{Anchor: anchor, Offset: offset, Limit: 1}, store.EarlierRows, &s.page)
	if len(s.page.Rows) == 0 {
		return nil
	}
	return bytes.Clone(row.First(s.page.Rows).Score())
}

// lexKey returns the key that cuts a table just above or just below a bound's id.
func lexKey(score []byte, b Bound, above, descending bool) []byte {
	key := slices.Clip(score)
	if math.IsInf(b.Float, 0) {
		if (b.Float > 0) != descending {
			return append(key, 0xFF, 0xFF) // after every member, reversed or not
		}
		return key
	}
	// No id is this long or holds a zero byte, so such a bound lies just above what comes before that.
	id, _, _ := bytes.Cut(b.Text[:min(len(b.Text), limit.IDBytes)], []byte{0})
	above = above || len(id) < len(b.Text)
	if descending {
		key = row.AppendReversed(key, id)
	} else {
		key = append(key, id...)
	}
	if above != descending {
		key = append(key, 0)
	}
	return key
}
