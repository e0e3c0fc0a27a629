package board

import (
	"math"
	"math/big"
	"slices"
)

// FiniteValues returns the field's values that JSON can hold.
func (f *Field) FiniteValues() Range {
	if f.float {
		return Range{Min: FloatValue(-math.MaxFloat64), Max: FloatValue(math.MaxFloat64)}
	}
	return Everything
}

// Buckets covers some finite values with at most n adjacent ranges, n ≥ 2, in rising
// order. They are as narrow as can be with a round width: 1, 2 or 5 times a
// power of ten. So they read well, and stay put while the extremes move a little.
func (f *Field) Buckets(values Range, n int) []Range {
	low, high := f.exact(values.Min), f.exact(values.Max)
	width, first, count := roundWidth(low, high, n, f.float)
	starts := make([]Value, count+1)
	for i := range starts {
		edge := new(big.Rat).SetInt(new(big.Int).Add(first, big.NewInt(int64(i))))
		starts[i] = f.nearest(edge.Mul(edge, width))
	}
	// Edges may lie beyond the field's range, or closer together than two floats do.
	end := max(values.Max, starts[count]-1)
	if starts[count] == f.FiniteValues().Max {
		end = starts[count]
	}
	starts = slices.Compact(starts[:count])
	buckets := make([]Range, len(starts))
	for i, start := range slices.Backward(starts) {
		buckets[i], end = Range{Min: start, Max: end}, start-1
	}
	return buckets
}

// roundWidth returns the width, how many widths from zero the first bucket starts, and the number of buckets.
func roundWidth(low, high *big.Rat, n int, fractions bool) (width *big.Rat, first *big.Int, count int) {
	power, ten := big.NewRat(1, 1), big.NewRat(10, 1)
	if span := new(big.Rat).Sub(high, low); fractions && span.Sign() > 0 {
		for span.Quo(span, big.NewRat(int64(n), 1)); power.Cmp(span) > 0; {
			power.Quo(power, ten)
		}
	}
	floor := func(x *big.Rat) *big.Int {
		quotient := new(big.Rat).Quo(x, width)
		return new(big.Int).Div(quotient.Num(), quotient.Denom())
	}
	for ; ; power.Mul(power, ten) {
		for _, factor := range []int64{1, 2, 5} {
			width = new(big.Rat).Mul(power, big.NewRat(factor, 1))
			first = floor(low)
			if further := new(big.Int).Sub(floor(high), first); further.Cmp(big.NewInt(int64(n))) < 0 {
				return width, first, int(further.Int64()) + 1
			}
		}
	}
}

// exact returns a fixed-point value as a count of its last place, and a float as it is written.
func (f *Field) exact(v Value) *big.Rat {
	x := big.NewRat(int64(v), 1)
	if f.float {
		x.SetString(f.Format(v))
	}
	return x
}

// nearest undoes exact, within the finite values.
func (f *Field) nearest(x *big.Rat) Value {
	finite := f.FiniteValues()
	switch {
	case f.float:
		rounded, _ := x.Float64()
		return min(max(FloatValue(rounded), finite.Min), finite.Max)
	case x.Num().IsInt64():
		return Value(x.Num().Int64())
	case x.Sign() < 0:
		return finite.Min
	}
	return finite.Max
}
