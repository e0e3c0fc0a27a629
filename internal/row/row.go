// Package row defines the bytes of one table row. Memory, journal, checkpoint
// and backup all hold this one form, so rows move between them by copying.
package row

import (
	"encoding/binary"
	"iter"
	"math"
)

// Sizes of a row's parts, in bytes.
const (
	HeaderLen    = 4
	MaxScoreLen  = 127
	TieLen       = 8
	MaxMemberLen = 256
	MaxKeyLen    = MaxScoreLen + TieLen + MaxMemberLen
	MaxValueLen  = math.MaxUint16
)

const hasTie = 0x80

// Row is a header followed by score, tie, member and value:
//
//	byte 0    length of the score, plus 0x80 if a tie follows it
//	byte 1    length of the member, less one
//	byte 2-3  length of the value, little-endian
//
// Score, tie and member together are the key. A table sorts its keys as plain
// bytes, best row first, and holds each member once. Within a table no score
// is a prefix of another, so rows with equal scores are neighbours. A nil Row
// stands for an absent member.
type Row []byte

// Append adds a row to dst. The tie is empty or TieLen bytes long; score and
// member are not empty.
func Append(dst, score, tie, member, value []byte) []byte {
	shape := byte(len(score))
	if len(tie) > 0 {
		shape |= hasTie
	}
	dst = append(dst, shape, byte(len(member)-1), byte(len(value)), byte(len(value)>>8))
	dst = append(dst, score...)
	dst = append(dst, tie...)
	dst = append(dst, member...)
	return append(dst, value...)
}

// Size returns the length of the row whose header starts b.
func Size(b []byte) int {
	return Row(b).keyEnd() + int(binary.LittleEndian.Uint16(b[2:]))
}

// First returns the row at the start of b, which must hold a whole one.
func First(b []byte) Row {
	size := Size(b)
	return b[:size:size]
}

// Cut is First for bytes that may be damaged: it reports whether b starts with
// a whole row, and returns what follows it.
func Cut(b []byte) (r Row, rest []byte, ok bool) {
	if len(b) < HeaderLen || b[0]&^hasTie == 0 || len(b) < Size(b) {
		return nil, b, false
	}
	r = First(b)
	return r, b[len(r):], true
}

// All yields the rows that lie end to end in b.
func All(b []byte) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for rest := b; len(rest) > 0; {
			r := First(rest)
			if !yield(r) {
				return
			}
			rest = rest[len(r):]
		}
	}
}

// Key returns the bytes that the row sorts by.
func (r Row) Key() []byte { return r[HeaderLen:r.keyEnd()] }

// Score returns the part of the key that rows of one shared rank have in common.
func (r Row) Score() []byte { return r[HeaderLen:r.scoreEnd()] }

// Tie returns the part of the key between score and member. It may be empty.
func (r Row) Tie() []byte { return r[r.scoreEnd():r.tieEnd()] }

// Member returns the part of the key that identifies the row in its table.
func (r Row) Member() []byte { return r[r.tieEnd():r.keyEnd()] }

// Value returns the bytes that do not affect the order.
func (r Row) Value() []byte { return r[r.keyEnd():] }

func (r Row) scoreEnd() int { return HeaderLen + int(r[0]&^hasTie) }
func (r Row) tieEnd() int   { return r.scoreEnd() + int(r[0]>>7)*TieLen }
func (r Row) keyEnd() int   { return r.tieEnd() + int(r[1]) + 1 }
