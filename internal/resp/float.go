package resp

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"sync"
)

// appendFloat writes x as Redis does. Its digits come from Loitsch's Grisu2,
// which always reads back exactly but now and then gives other digits than
// strconv, so a client that compares replies as text would notice.
func appendFloat(dst []byte, x float64) []byte {
	if math.Abs(x) <= 1<<62 && x == math.Trunc(x) && (x != 0 || !math.Signbit(x)) {
		return strconv.AppendInt(dst, int64(x), 10)
	}
	if math.Signbit(x) {
		dst, x = append(dst, '-'), -x
	}
	switch {
	case x == 0:
		return append(dst, '0')
	case math.IsInf(x, 0):
		return append(dst, "inf"...)
	}

	var space [20]byte
	digits, scale := grisu2(space[:0], x)
	whole := len(digits) + scale // digits before the point
	exponent := max(whole-1, 1-whole)
	const zeros = "00000000"
	switch {
	case scale >= 0 && exponent < len(digits)+7:
		return append(append(dst, digits...), zeros[:scale]...)
	case scale < 0 && (scale > -7 || exponent < 4) && whole <= 0:
		return append(append(append(dst, "0."...), zeros[:-whole]...), digits...)
	case scale < 0 && (scale > -7 || exponent < 4):
		return append(append(append(dst, digits[:whole]...), '.'), digits[whole:]...)
	}
	if dst = append(dst, digits[0]); len(digits) > 1 {
		dst = append(append(dst, '.'), digits[1:]...)
	}
	if dst = append(dst, 'e'); whole > 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(whole-1), 10)
}

// The powers of ten that a float is scaled by are 10^(firstPower + powerStep×i).
const (
	firstPower = -348
	powerStep  = 8
	powerCount = 87
)

// power is mantissa × 2^exponent, with the top bit of the mantissa set.
type power struct {
	mantissa uint64
	exponent int
}

var powers = sync.OnceValue(func() (table []power) {
	for i := range powerCount {
		exact, _ := new(big.Rat).SetString("1e" + strconv.Itoa(firstPower+powerStep*i))
		rounded := new(big.Float).SetPrec(64).SetRat(exact)
		exponent := rounded.MantExp(nil) - 64
		mantissa, _ := rounded.SetMantExp(rounded, -exponent).Uint64()
		table = append(table, power{mantissa, exponent})
	}
	return table
})

// grisu2 appends digits such that digits × 10^scale reads back as x, which is positive and finite.
func grisu2(digits []byte, x float64) (_ []byte, scale int) {
	const hidden = 1 << 52
	mantissa, exponent := math.Float64bits(x)&(hidden-1), int(math.Float64bits(x)>>52)
	if exponent > 0 {
		mantissa |= hidden
	}
	shift := bits.LeadingZeros64(mantissa)
	exponent = max(exponent, 1) - 1075 - shift

	// Every number between the midpoints to x's neighbours reads back as x.
	value, halfGap := mantissa<<shift, uint64(1)<<(shift-1)
	low, high := value-halfGap, value+halfGap
	if mantissa == hidden {
		low += halfGap / 2
	}

	// Scaling leaves between 32 and 60 bits after the point.
	table := powers()
	i := (int(-float64(exponent+powerCount)*(math.Ln2/math.Ln10)) - firstPower) / powerStep
	for exponent+table[i].exponent+64 < -60 {
		i++
	}
	for exponent+table[i].exponent+64 > -32 {
		i--
	}
	scaled := func(n uint64) uint64 {
		upper, lower := bits.Mul64(n, table[i].mantissa)
		return upper + lower>>63
	}
	digits, scale = cutDigits(digits, scaled(low)+1, scaled(value), scaled(high)-1, -(exponent + table[i].exponent + 64))
	return digits, scale - (firstPower + powerStep*i)
}

// cutDigits takes digits of high, which has point bits after its point, until what is left out would not take it below low.
func cutDigits(digits []byte, low, value, high uint64, point int) (_ []byte, scale int) {
	room, above, one := high-low, high-value, uint64(1)<<point
	whole, fraction := high>>point, high&(one-1)
	scale = 9
	for unit := uint64(1e9); unit > 0; unit /= 10 {
		if digit := whole / unit; digit > 0 || len(digits) > 0 {
			digits = append(digits, '0'+byte(digit))
		}
		whole %= unit
		if rest := whole<<point + fraction; rest <= room {
			return approach(digits, rest, unit<<point, room, above), scale
		}
		scale--
	}
	for ; ; scale-- {
		fraction, room, above = fraction*10, room*10, above*10
		if digit := fraction >> point; digit > 0 || len(digits) > 0 {
			digits = append(digits, '0'+byte(digit))
		}
		if fraction &= one - 1; fraction < room {
			return approach(digits, fraction, one, room, above), scale
		}
	}
}

// approach lowers the last digit while that brings it nearer the value. Rest, room and above are distances down from high.
func approach(digits []byte, rest, unit, room, above uint64) []byte {
	for rest < above && room-rest >= unit && (rest+unit < above || above-rest > rest+unit-above) {
		digits[len(digits)-1]--
		rest += unit
	}
	return digits
}
