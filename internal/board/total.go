package board

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/laurel/laurel/internal/limit"
)

// Total is a sum of scores. Its integers have 128 bits, so it stays exact
// whatever the order of its terms, even while it is too large to show.
type Total [limit.Fields]struct{ high, low uint64 }

// Add adds a score to t.
func (r *Rules) Add(t *Total, score *Score) {
	for i := range r.Criteria {
		sum, v := &t[i], score[i]
		if r.Criteria[i].float {
			sum.low = math.Float64bits(math.Float64frombits(sum.low) + v.Float())
			continue
		}
		var carry uint64
		sum.low, carry = bits.Add64(sum.low, uint64(v), 0)
		sum.high += uint64(v>>63) + carry
	}
}

// Subtract takes a score that was added out of t. The board has no float field.
func (r *Rules) Subtract(t *Total, score *Score) {
	for i := range r.Criteria {
		sum, v := &t[i], score[i]
		var borrow uint64
		sum.low, borrow = bits.Sub64(sum.low, uint64(v), 0)
		sum.high -= uint64(v>>63) + borrow
	}
}

// ScoreOf returns t as a score. A field that overflows has the nearest value that it can hold, and is named.
func (r *Rules) ScoreOf(t *Total) (score Score, overflowed string) {
	for i := range r.Criteria {
		f, sum := &r.Criteria[i], t[i]
		fits := sum.high == uint64(int64(sum.low)>>63)
		switch x := math.Float64frombits(sum.low); {
		case f.float:
			score[i], fits = FloatValue(max(-math.MaxFloat64, min(x, math.MaxFloat64))), !math.IsInf(x, 0)
		case fits:
			score[i] = Value(sum.low)
		case int64(sum.high) < 0:
			score[i] = math.MinInt64
		default:
			score[i] = math.MaxInt64
		}
		if !fits {
			overflowed = f.Name
		}
	}
	return score, overflowed
}

// AppendTotal adds the bytes that ReadTotal reads.
func (r *Rules) AppendTotal(dst []byte, t *Total) []byte {
	for _, sum := range t[:len(r.Criteria)] {
		dst = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, sum.high), sum.low)
	}
	return dst
}

// ReadTotal returns the total that stored holds. Fields that were appended since are 0.
func ReadTotal(stored []byte) (t Total) {
	for i := range len(stored) / 16 {
		t[i].high, t[i].low = binary.BigEndian.Uint64(stored[16*i:]), binary.BigEndian.Uint64(stored[16*i+8:])
	}
	return t
}
