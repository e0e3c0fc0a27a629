package scorefile

import (
	"bytes"
	"unicode/utf8"
)

// The ways to read a number.
const (
	decimalPoint readings = 1 << iota
	decimalComma
)

var decimalMarks = map[string]readings{"": decimalPoint | decimalComma, "point": decimalPoint, "comma": decimalComma}

// isInteger recognises the spelling that nearly every cell has.
func isInteger(text []byte) bool {
	if len(text) > 1 && text[0] == '-' {
		text = text[1:]
	}
	return len(text) > 0 && leadingDigits(text) == len(text)
}

func leadingDigits(text []byte) int {
	for i, c := range text {
		if c < '0' || c > '9' {
			return i
		}
	}
	return len(text)
}

// number is a spelling and what it means under each decimal mark.
type number struct {
	ascii        []byte
	point, comma []byte
}

// read returns the marks under which text is a number.
func (n *number) read(text []byte) (valid readings) {
	n.ascii = appendASCII(n.ascii[:0], text)
	var ok bool
	if n.point, ok = appendPlain(n.point[:0], n.ascii, '.', ','); ok {
		valid |= decimalPoint
	}
	if n.comma, ok = appendPlain(n.comma[:0], n.ascii, ',', '.'); ok {
		valid |= decimalComma
	}
	return valid
}

// under returns the number in plain form, unless the marks disagree about it.
func (n *number) under(marks readings) (plain []byte, agreed bool) {
	if marks == decimalComma {
		return n.comma, true
	}
	return n.point, marks == decimalPoint || bytes.Equal(n.point, n.comma)
}

// appendASCII replaces the typographic and full-width forms of the characters
// in numbers and dates.
func appendASCII(dst, text []byte) []byte {
	for len(text) > 0 {
		if text[0] < utf8.RuneSelf {
			dst, text = append(dst, text[0]), text[1:]
			continue
		}
		r, size := utf8.DecodeRune(text)
		switch text = text[size:]; {
		case r >= '！' && r <= '～':
			r -= '！' - '!'
		case r == '−':
			r = '-'
		case r == '’':
			r = '\''
		case r == '\u00a0' || r == '\u2009' || r == '\u202f' || r == '\u3000':
			r = ' '
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst
}

// appendPlain adds text with a decimal point and without thousands separators,
// and reports whether it is a number when mark is its decimal mark.
func appendPlain(dst, text []byte, mark, thousands byte) (plain []byte, ok bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		if text[0] == '-' {
			dst = append(dst, '-')
		}
		text = text[1:]
	}
	signEnd := len(dst)
	if dst, text, ok = appendWhole(dst, text, thousands); !ok {
		return dst, false
	}
	if len(text) > 1 && text[0] == mark {
		fraction := text[1 : 1+leadingDigits(text[1:])]
		if len(fraction) == 0 {
			return dst, false
		}
		if len(dst) == signEnd {
			dst = append(dst, '0')
		}
		dst = append(append(dst, '.'), fraction...)
		text = text[1+len(fraction):]
	}
	return append(dst, text...), len(dst) > signEnd && (len(text) == 0 || isExponent(text))
}

// appendWhole adds the digits before the decimal mark. They may stand in
// threes, or in twos before the last three as in India.
func appendWhole(dst, text []byte, thousands byte) (plain, rest []byte, ok bool) {
	lead := leadingDigits(text)
	dst, rest = append(dst, text[:lead]...), text[lead:]
	if len(rest) == 0 || rest[0] != thousands && rest[0] != ' ' && rest[0] != '\'' {
		return dst, rest, true
	}
	if lead == 0 || lead > 3 || text[0] == '0' {
		return dst, rest, false
	}
	separator, size, inner := rest[0], 0, 0
	for len(rest) > 0 && rest[0] == separator {
		if size != 0 {
			if size < max(lead, 2) || size > 3 || inner != 0 && size != inner {
				return dst, rest, false
			}
			inner = size
		}
		if size = leadingDigits(rest[1:]); size == 0 {
			return dst, rest, false
		}
		dst, rest = append(dst, rest[1:1+size]...), rest[1+size:]
	}
	return dst, rest, size == 3
}

func isExponent(text []byte) bool {
	if len(text) < 2 || text[0] != 'e' && text[0] != 'E' {
		return false
	}
	digits := text[1:]
	if digits[0] == '+' || digits[0] == '-' {
		digits = digits[1:]
	}
	return len(digits) > 0 && leadingDigits(digits) == len(digits)
}
