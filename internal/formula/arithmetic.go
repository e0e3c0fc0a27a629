package formula

import (
	"cmp"
	"math"
	"math/big"
)

// These take numbers, and give zero once they have failed.

func (e *Env) add(a, b Value) Value {
	if small(a, b) {
		x, xFits := product(a.n, b.d)
		y, yFits := product(b.n, a.d)
		d, dFits := product(a.d, b.d)
		if sum := x + y; xFits && yFits && dFits && (sum > x) == (y > 0) && sum != math.MinInt64 {
			return fraction(sum, d)
		}
	}
	return e.fromRat(new(big.Rat).Add(a.rat(), b.rat()))
}

func (e *Env) negate(v Value) Value {
	if v.more != nil {
		return e.fromRat(new(big.Rat).Neg(v.rat()))
	}
	v.n = -v.n
	return v
}

func (e *Env) subtract(a, b Value) Value { return e.add(a, e.negate(b)) }

func (e *Env) multiply(a, b Value) Value {
	if small(a, b) {
		n, nFits := product(a.n, b.n)
		if d, dFits := product(a.d, b.d); nFits && dFits {
			return fraction(n, d)
		}
	}
	return e.fromRat(new(big.Rat).Mul(a.rat(), b.rat()))
}

func (e *Env) divide(a, b Value) Value {
	switch {
	case b.sign() == 0:
		e.fail("division by zero: guard the divisor, as in max(x, 1)")
		return zero
	case b.more != nil:
		return e.fromRat(new(big.Rat).Quo(a.rat(), b.rat()))
	}
	return e.multiply(a, Value{kind: Number, n: b.d * int64(b.sign()), d: abs(b.n)})
}

// remainder has the sign of a.
func (e *Env) remainder(a, b Value) Value {
	return e.subtract(a, e.multiply(b, e.truncate(e.divide(a, b))))
}

// power is exact for a whole exponent.
func (e *Env) power(base, exponent Value) Value {
	if exponent.d != 1 {
		return e.fromFloat(math.Pow(base.float(), exponent.float()), "the power")
	}
	result := integer(1)
	for n := abs(exponent.n); n > 0 && e.spend(1); n >>= 1 {
		if n&1 == 1 {
			result = e.multiply(result, base)
		}
		if n > 1 {
			base = e.multiply(base, base)
		}
	}
	if exponent.n < 0 {
		return e.divide(integer(1), result)
	}
	return result
}

func (e *Env) compareNumbers(a, b Value) int {
	if small(a, b) && a.d == b.d {
		return cmp.Compare(a.n, b.n)
	}
	return e.subtract(a, b).sign()
}

func (e *Env) truncate(v Value) Value {
	if v.more == nil {
		return integer(v.n / v.d)
	}
	return e.fromRat(new(big.Rat).SetInt(new(big.Int).Quo(v.rat().Num(), v.rat().Denom())))
}

func (e *Env) floor(v Value) Value {
	if v.sign() < 0 && !v.whole() {
		return e.subtract(e.truncate(v), integer(1))
	}
	return e.truncate(v)
}

func (e *Env) ceil(v Value) Value { return e.negate(e.floor(e.negate(v))) }

// round takes a half away from zero.
func (e *Env) round(v Value) Value {
	if v.whole() {
		return v
	}
	return e.truncate(e.add(v, Value{kind: Number, n: int64(v.sign()), d: 2}))
}

func (e *Env) absolute(v Value) Value {
	if v.sign() < 0 {
		return e.negate(v)
	}
	return v
}
