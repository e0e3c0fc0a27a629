package board

import (
	"math"
	"math/bits"
	"strconv"
)

// decimal is a number's text, cut after a given number of decimal places.
type decimal struct {
	negative bool
	// units counts the last kept place. It is meaningless with overflow.
	units    uint64
	overflow bool
	// excess is how many more places the text has, not counting trailing zeros.
	excess int
}

// parseDecimal reads [sign] digits [. digits] [e [sign] digits] without rounding.
func parseDecimal(text []byte, places int) (d decimal, ok bool) {
	d.negative, text = cutSign(text)
	whole, text := cutDigits(text)
	var fraction []byte
	if len(text) > 0 && text[0] == '.' {
		fraction, text = cutDigits(text[1:])
	}
	exponent, ok := parseExponent(text)
	if !ok || len(whole)+len(fraction) == 0 {
		return d, false
	}

	kept := len(whole) + exponent + places // digits of the text still to go into units
	for _, digits := range [2][]byte{whole, fraction} {
		for _, c := range digits {
			if kept--; kept >= 0 {
				d.push(c - '0')
			} else if c != '0' {
				d.excess = -kept
			}
		}
	}
	for ; kept > 0 && d.units != 0 && !d.overflow; kept-- {
		d.push(0)
	}
	return d, true
}

func (d *decimal) push(digit byte) {
	high, low := bits.Mul64(d.units, 10)
	sum, carry := bits.Add64(low, uint64(digit), 0)
	d.units, d.overflow = sum, d.overflow || high|carry != 0
}

// value returns the units with their sign, if they fit.
func (d decimal) value() (Value, bool) {
	if d.negative {
		return -Value(d.units), !d.overflow && d.units <= -math.MinInt64
	}
	return Value(d.units), !d.overflow && d.units <= math.MaxInt64
}

func parseExponent(text []byte) (exponent int, ok bool) {
	if len(text) == 0 {
		return 0, true
	}
	if text[0] != 'e' && text[0] != 'E' {
		return 0, false
	}
	negative, text := cutSign(text[1:])
	digits, text := cutDigits(text)
	const saturated = 1_000_000 // beyond every range, and safe to add to
	for _, c := range digits {
		exponent = min(exponent*10+int(c-'0'), saturated)
	}
	if negative {
		exponent = -exponent
	}
	return exponent, len(digits) > 0 && len(text) == 0
}

func cutSign(text []byte) (negative bool, rest []byte) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[0] == '-', text[1:]
	}
	return false, text
}

func cutDigits(text []byte) (digits, rest []byte) {
	i := 0
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return text[:i], text[i:]
}

// appendDecimal writes units of the given decimal place, without trailing zeros.
func appendDecimal(dst []byte, v Value, places int) []byte {
	units := uint64(v)
	if v < 0 {
		dst, units = append(dst, '-'), -units
	}
	for ; places > 0 && units%10 == 0; places-- {
		units /= 10
	}
	if places == 0 {
		return strconv.AppendUint(dst, units, 10)
	}
	one := uint64(math.Pow10(places))
	dst = strconv.AppendUint(dst, units/one, 10)
	// Adding one keeps the fraction's leading zeros, behind a digit that makes room for the point.
	point := len(dst)
	dst = strconv.AppendUint(dst, one+units%one, 10)
	dst[point] = '.'
	return dst
}
