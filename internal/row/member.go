package row

import (
	"encoding/binary"
	"slices"
)

// reversedEnd closes a reversed member. UTF-8 never holds it, so it marks the
// form, and it sorts a reversed id after every longer id that starts with it.
const reversedEnd = 0xFF

// Nobody is the member of an archived row whose own has been erased. It is the reversed form of the empty id.
const Nobody = "\xff"

// Erased reports whether r only keeps the place of a member who has been erased.
func (r Row) Erased() bool { return r[1] == 0 && r[r.tieEnd()] == reversedEnd }

// AppendReversed adds the member that makes id sort in descending order. The
// id must not hold a zero byte.
func AppendReversed(dst, id []byte) []byte {
	return append(appendInverted(dst, id), reversedEnd)
}

// AppendID adds the id that member stands for, whether it is reversed or not.
func AppendID(dst, member []byte) []byte {
	if last := len(member) - 1; member[last] == reversedEnd {
		return appendInverted(dst, member[:last])
	}
	return append(dst, member...)
}

// IDLen returns the number of bytes that AppendID adds for member.
func IDLen(member []byte) int {
	if last := len(member) - 1; member[last] == reversedEnd {
		return last
	}
	return len(member)
}

func appendInverted(dst, b []byte) []byte {
	start := len(dst)
	dst = slices.Grow(dst, len(b))[:start+len(b)]
	out := dst[start:]
	if len(b) < 8 {
		for i, c := range b {
			out[i] = ^c
		}
		return dst
	}
	// The last word may overlap the one before it.
	for i := 0; i < len(b); i += 8 {
		i = min(i, len(b)-8)
		binary.LittleEndian.PutUint64(out[i:], ^binary.LittleEndian.Uint64(b[i:]))
	}
	return dst
}
