package formula

import (
	"bytes"
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/laurel/laurel/internal/limit"
)

// A number is a fraction of two int64 while it fits, and a big.Rat when it does
// not, so that nothing wraps and no step rounds that a field could tell.
const (
	// magnitudeBits is beyond every field's range, floats included.
	magnitudeBits = 1100
	// precisionBits is what stays of a fraction whose denominator has grown longer: 77 digits.
	precisionBits = 256
	// bigSteps is what an operation on large fractions counts as. Those of hundreds of digits count more.
	bigSteps = 25
)

var zero = integer(0)

func integer(n int64) Value {
	if n == math.MinInt64 { // has no negative
		return Value{kind: Number, more: &more{fraction: big.NewRat(n, 1)}}
	}
	return Value{kind: Number, n: n, d: 1}
}

// fraction reduces n/d, where d > 0.
func fraction(n, d int64) Value {
	if d != 1 {
		divisor := d
		for rest := abs(n); rest != 0; {
			divisor, rest = rest, divisor%rest
		}
		n, d = n/divisor, d/divisor
	}
	return Value{kind: Number, n: n, d: d}
}

func abs(n int64) int64 { return max(n, -n) }

func product(a, b int64) (p int64, fits bool) {
	high, low := bits.Mul64(uint64(abs(a)), uint64(abs(b)))
	return a * b, high == 0 && low <= math.MaxInt64
}

func small(a, b Value) bool { return a.more == nil && b.more == nil }

func (v Value) rat() *big.Rat {
	if v.more != nil {
		return v.more.fraction
	}
	return big.NewRat(v.n, v.d)
}

func (v Value) whole() bool { return v.d == 1 || v.more != nil && v.more.fraction.IsInt() }

func (v Value) sign() int {
	if v.more != nil {
		return v.more.fraction.Sign()
	}
	return cmp.Compare(v.n, 0)
}

func (v Value) float() float64 {
	if v.more == nil && max(abs(v.n), v.d) <= 1<<53 {
		return float64(v.n) / float64(v.d)
	}
	x, _ := v.rat().Float64()
	return x
}

func (e *Env) fromRat(r *big.Rat) Value {
	n, d := r.Num().BitLen(), r.Denom().BitLen()
	e.spend(bigSteps + max(n+d-3*precisionBits, 0)/3)
	switch {
	case n < 64 && d < 64:
		return Value{kind: Number, n: r.Num().Int64(), d: r.Denom().Int64()}
	case n-d > magnitudeBits || d-n > magnitudeBits:
		return e.overflow()
	case d > precisionBits:
		r, _ = new(big.Float).SetPrec(precisionBits).SetRat(r).Rat(nil)
	}
	return Value{kind: Number, more: &more{fraction: r}}
}

func (e *Env) overflow() Value {
	e.fail("a number overflows: it is beyond the range of every field")
	return zero
}

// fromFloat takes a float as the shortest decimal that stands for it.
func (e *Env) fromFloat(x float64, of string) Value {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		e.fail("%s has no finite result here", of)
		return zero
	}
	return e.parseNumber(strconv.FormatFloat(x, 'e', -1, 64))
}

// parseNumber reads a decimal number exactly.
func (e *Env) parseNumber(s string) Value {
	if v, ok := parseShort(s); ok {
		return v
	}
	const longestExponent = len("e+308")
	if i := strings.IndexAny(s, "eE"); len(s) > limit.NumberBytes || i >= 0 && len(s)-i > longestExponent {
		e.fail("%.40q is too long or too large for a number", s)
		return zero
	}
	if strings.Trim(s, "0123456789+-.eE") == "" {
		if r, ok := new(big.Rat).SetString(s); ok {
			return e.fromRat(r)
		}
	}
	e.fail("%.40q is not a number", s)
	return zero
}

// parseShort reads up to 18 digits with an optional minus and point.
func parseShort(s string) (v Value, ok bool) {
	digits, negative := strings.CutPrefix(s, "-")
	if digits == "" || len(digits) > 18 {
		return v, false
	}
	n, d, point := int64(0), int64(1), false
	for i := range len(digits) {
		switch c := digits[i]; {
		case c-'0' <= 9:
			if n = n*10 + int64(c-'0'); point {
				d *= 10
			}
		case c == '.' && !point && i > 0:
			point = true
		default:
			return v, false
		}
	}
	if negative {
		n = -n
	}
	return fraction(n, d), true
}

// appendNumber writes a number's exact digits, or the first 18 decimals of one that has no end.
func (v Value) appendNumber(dst []byte) []byte {
	if v.d == 1 {
		return strconv.AppendInt(dst, v.n, 10)
	}
	places, exact := v.rat().FloatPrec()
	if !exact {
		places = limit.Decimals
	}
	return append(dst, v.rat().FloatString(places)...)
}

// appendFixed writes a number for a field with so many decimals. It forgives
// the noise of a sender's floats, as in 0.30000000000000004, and no more.
func (e *Env) appendFixed(dst []byte, v Value, decimals int) []byte {
	if v.whole() {
		return v.appendNumber(dst)
	}
	units := e.multiply(v, integer(int64(math.Pow10(decimals))))
	nearest := e.round(units)
	if !units.whole() {
		noise := min(max(math.Abs(units.float())*1e-14, 1e-9), 1e-3)
		if math.Abs(e.subtract(units, nearest).float()) > noise {
			e.fail("the result, %.40s, has more decimals than the field's %d: write round(..., %d), or set decimals on the board", v, decimals, decimals)
			return dst
		}
	}
	start := len(dst)
	if dst = nearest.appendNumber(dst); decimals == 0 {
		return dst
	}
	if nearest.sign() < 0 {
		start++
	}
	if missing := decimals + 1 - (len(dst) - start); missing > 0 {
		dst = slices.Insert(dst, start, bytes.Repeat([]byte("0"), missing)...)
	}
	return slices.Insert(dst, len(dst)-decimals, '.')
}
