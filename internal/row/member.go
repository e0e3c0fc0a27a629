package row

import "encoding/binary"

// reversedEnd closes a reversed member. UTF-8 never holds it, so it marks the
// form, and it sorts a reversed id after every longer id that starts with it.
const reversedEnd = 0xFF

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
	for ; len(b) >= 8; b = b[8:] {
		dst = binary.LittleEndian.AppendUint64(dst, ^binary.LittleEndian.Uint64(b))
	}
	for _, c := range b {
		dst = append(dst, ^c)
	}
	return dst
}
