package board

import (
	"encoding/binary"
	"math"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/row"
)

// An entry is stored as a row.Row whose key sorts best first.
//
// The score is the first field as 8 big-endian bytes, then a marker and 8 bytes
// for each further field that is not zero, then scoreEnd. Field i's marker is i
// if its value beats zero and 0xFF-i if not, so a field that is left out sorts
// exactly as a zero would. That is why a field can be appended to a board
// without rewriting a row.
//
// The tie is the entry's time, under ties first and last. The value is empty, or
// a byte of flags followed by the times that they announce and then the meta.
const (
	scoreEnd = 0x80

	hasAt     = 1
	hasNewest = 2

	signBit = 1 << 63

	maxScoreLen = 9 * limit.Fields
)

// NoTime is the time of an undated submission, and of an entry without a time.
const NoTime = math.MinInt64

// Entry is what a board remembers of a member. Times are Unix nanoseconds.
type Entry struct {
	Score Score
	// At is when the entry reached its score.
	At int64
	// Newest is the time that a submission must reach to replace the score.
	Newest int64
	Meta   []byte
}

// sortable turns a value into a number that is smaller when the value is better, and back.
func sortable(v uint64, descending bool) uint64 {
	if descending {
		return v ^ (signBit - 1)
	}
	return v ^ signBit
}

func (f *Field) appendKey(dst []byte, v Value) []byte {
	return binary.BigEndian.AppendUint64(dst, sortable(uint64(v), f.descending))
}

// keyAfter returns a key that follows those of all rows whose first field is v.
func (f *Field) keyAfter(v Value) []byte {
	return append(f.appendKey(make([]byte, 0, 9), v), 0xFF) // no marker is 0xFF
}

func (f *Field) fromKey(key []byte) Value {
	return Value(sortable(binary.BigEndian.Uint64(key), f.descending))
}

// AppendScore adds the bytes that score sorts by.
func (r *Rules) AppendScore(dst []byte, score *Score) []byte {
	dst = r.Criteria[0].appendKey(dst, score[0])
	for i := 1; i < len(r.Criteria); i++ {
		f := &r.Criteria[i]
		switch {
		case score[i] == 0:
		case f.beats(score[i], 0):
			dst = f.appendKey(append(dst, byte(i)), score[i])
		default:
			dst = f.appendKey(append(dst, 0xFF-byte(i)), score[i])
		}
	}
	return append(dst, scoreEnd)
}

func (f *Field) beats(a, b Value) bool { return a != b && (a > b) == f.descending }

// Member returns what id is called in the board's tables: id itself, or bytes added to scratch.
func (r *Rules) Member(scratch, id []byte) []byte {
	if r.Ties == IDDescending {
		return row.AppendReversed(scratch, id)
	}
	return id
}

// AppendRow adds the row that stores e for a member, as Member returns it.
func (r *Rules) AppendRow(dst, member []byte, e *Entry) []byte {
	var scoreSpace [maxScoreLen]byte
	var tieSpace [row.TieLen]byte
	var valueSpace [64]byte
	var tie []byte
	value := valueSpace[:1]
	if r.Ties == First || r.Ties == Last {
		tie = binary.BigEndian.AppendUint64(tieSpace[:0], sortable(uint64(e.At), r.Ties == Last))
	} else if e.At != NoTime {
		value[0] |= hasAt
		value = binary.BigEndian.AppendUint64(value, uint64(e.At))
	}
	if e.Newest != e.At {
		value[0] |= hasNewest
		value = binary.BigEndian.AppendUint64(value, uint64(e.Newest))
	}
	if value = append(value, e.Meta...); len(value) == 1 {
		value = nil
	}
	return row.Append(dst, r.AppendScore(scoreSpace[:0], &e.Score), tie, member, value)
}

// FirstValue returns the first field of a row.
func (r *Rules) FirstValue(stored row.Row) Value {
	return r.Criteria[0].fromKey(stored[row.HeaderLen:])
}

// Decode sets e to the entry that a row stores. Its Meta is part of the row.
func (r *Rules) Decode(stored row.Row, e *Entry) {
	e.Score = Score{r.FirstValue(stored)}
	for rest := stored.Score()[8:]; rest[0] != scoreEnd; rest = rest[9:] {
		// A reader may hold rules from just before a field was appended.
		if i := int(min(rest[0], 0xFF-rest[0])); i < len(r.Criteria) {
			e.Score[i] = r.Criteria[i].fromKey(rest[1:])
		}
	}

	e.At = NoTime
	if tie := stored.Tie(); len(tie) > 0 {
		e.At = int64(sortable(binary.BigEndian.Uint64(tie), r.Ties == Last))
	}
	var flags byte
	value := stored.Value()
	if len(value) > 0 {
		flags, value = value[0], value[1:]
	}
	if flags&hasAt != 0 {
		e.At, value = int64(binary.BigEndian.Uint64(value)), value[8:]
	}
	e.Newest = e.At
	if flags&hasNewest != 0 {
		e.Newest, value = int64(binary.BigEndian.Uint64(value)), value[8:]
	}
	e.Meta = value
}

// Keys returns the keys low <= key < high of the rows whose first field is
// within values. A nil key leaves that side open.
func (r *Rules) Keys(values Range) (low, high []byte) {
	f := &r.Criteria[0]
	best, worst, all := values.Min, values.Max, Everything
	if f.descending {
		best, worst, all = worst, best, Range{Min: all.Max, Max: all.Min}
	}
	if best != all.Min {
		low = f.appendKey(nil, best)
	}
	if worst != all.Max {
		high = f.keyAfter(worst)
	}
	return low, high
}

// Arrival returns the key that a newcomer with this score would take, for
// counting the rows ahead of it. Where ties go by id, it comes after its equals.
func (r *Rules) Arrival(score *Score) []byte {
	key := r.AppendScore(nil, score)
	if r.Ranking == Ordinal && r.Ties != Last {
		key[len(key)-1]++
	}
	return key
}
