package board

import (
	"math"
	"strconv"

	"github.com/laurel/laurel/internal/limit"
)

// Value is a field's number in a form that compares as an integer: a count of
// the last decimal place, or a float's bits. Zero is 0 in both.
type Value int64

// Score holds an entry's values in the order of the board's fields. The rest are 0.
type Score [limit.Fields]Value

// Range is the values from Min to Max, both included. It is empty if Min > Max.
type Range struct{ Min, Max Value }

// Everything is the range of all values.
var Everything = Range{Min: math.MinInt64, Max: math.MaxInt64}

var nothing = Range{Min: Everything.Max, Max: Everything.Min}

// Intersect returns the values in both ranges.
func (r Range) Intersect(other Range) Range {
	return Range{Min: max(r.Min, other.Min), Max: min(r.Max, other.Max)}
}

// FloatValue returns the Value of x in a float field. Negative zero is zero.
func FloatValue(x float64) Value {
	magnitude := Value(math.Float64bits(math.Abs(x)))
	if x < 0 {
		return -magnitude
	}
	return magnitude
}

// Float undoes FloatValue.
func (v Value) Float() float64 {
	if v < 0 {
		return -math.Float64frombits(uint64(-v))
	}
	return math.Float64frombits(uint64(v))
}

// infinities are spelled as Append writes them.
var infinities = map[string]float64{"inf": math.Inf(1), "-inf": math.Inf(-1)}

// Parse reads a number that the field can hold exactly. It does not check min and max.
func (f *Field) Parse(text []byte) (Value, error) {
	d, err := f.scan(text)
	if err != nil {
		if x, named := infinities[string(text)]; named && f.infinite {
			return FloatValue(x), nil
		}
		return 0, err
	}
	if f.float {
		x, err := strconv.ParseFloat(string(text), 64)
		if err != nil || x == 0 && (d.units != 0 || d.excess > 0) {
			return 0, invalid("%s %s is beyond the range of a 64-bit float", f.Name, string(text))
		}
		return FloatValue(x), nil
	}
	v, fits := d.value()
	switch {
	case !fits:
		return 0, invalid("%s %s is outside %s", f.Name, string(text), f.capacity())
	case d.excess > 0:
		return 0, invalid("%s has %s, but field %q allows %d: round it, or set decimals on the board",
			string(text), countDecimals(f.Decimals+d.excess), f.Name, f.Decimals)
	}
	return v, nil
}

func (f *Field) scan(text []byte) (decimal, error) {
	if len(text) > limit.NumberBytes {
		return decimal{}, invalid("%s has %d characters: a number may have %d", f.Name, len(text), limit.NumberBytes)
	}
	d, ok := parseDecimal(text, f.Decimals)
	if !ok {
		return d, invalid("%s %.40q is not a number", f.Name, string(text))
	}
	return d, nil
}

func countDecimals(n int) string {
	if n == 1 {
		return "1 decimal"
	}
	return strconv.Itoa(n) + " decimals"
}

func (f *Field) capacity() string {
	if f.float {
		return "the range of a 64-bit float"
	}
	return "the field's range, " + f.Format(Everything.Min) + " to " + f.Format(Everything.Max)
}

// Split returns the field's values that are at most, and those that are at
// least, a number which the field itself need not be able to hold.
func (f *Field) Split(text []byte) (atMost, atLeast Range, err error) {
	var v Value
	var d decimal
	if f.float {
		v, err = f.Parse(text)
	} else if d, err = f.scan(text); err == nil {
		var fits bool
		v, fits = d.value()
		switch beyond := !fits || d.excess > 0 && (v == Everything.Min || v == Everything.Max); {
		case beyond && d.negative:
			return nothing, Everything, nil
		case beyond:
			return Everything, nothing, nil
		}
	}
	floor, ceiling := v, v
	if d.excess > 0 && d.negative {
		floor--
	} else if d.excess > 0 {
		ceiling++
	}
	return Range{Min: Everything.Min, Max: floor}, Range{Min: ceiling, Max: Everything.Max}, err
}

// Append writes v with its exact digits. An infinity is inf or -inf.
func (f *Field) Append(dst []byte, v Value) []byte {
	if !f.float {
		return appendDecimal(dst, v, f.Decimals)
	}
	switch x, size := v.Float(), math.Abs(v.Float()); {
	case size < 1<<53 && x == math.Trunc(x):
		return strconv.AppendInt(dst, int64(x), 10)
	case math.IsInf(x, 1):
		return append(dst, "inf"...)
	case math.IsInf(x, -1):
		return append(dst, "-inf"...)
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(dst, x, 'e', -1, 64)
	default:
		return strconv.AppendFloat(dst, x, 'f', -1, 64)
	}
}

// Format is Append for a message.
func (f *Field) Format(v Value) string { return string(f.Append(nil, v)) }

// Finite reports whether v is a number that JSON can hold.
func (f *Field) Finite(v Value) bool { return !f.float || !math.IsInf(v.Float(), 0) }

// Sum returns a + b if the field can hold it.
func (f *Field) Sum(a, b Value) (Value, error) {
	sum := a + b
	overflow := (sum > a) != (b > 0)
	if f.float {
		x := a.Float() + b.Float()
		sum, overflow = FloatValue(x), math.IsNaN(x) || math.IsInf(x, 0) && !f.infinite
	}
	if overflow {
		return 0, invalid("%s %s plus %s overflows %s", f.Name, f.Format(a), f.Format(b), f.capacity())
	}
	return sum, nil
}

// CheckBounds verifies v against the field's min and max; what names v in the error.
func (f *Field) CheckBounds(what string, v Value) error {
	switch {
	case v < f.bounds.Min:
		return invalid("%s %s is below the min of field %q, %s", what, f.Format(v), f.Name, f.Min)
	case v > f.bounds.Max:
		return invalid("%s %s is above the max of field %q, %s", what, f.Format(v), f.Name, f.Max)
	}
	return nil
}
