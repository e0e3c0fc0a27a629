package formula

import (
	"fmt"
	"math"
	"strconv"

	"github.com/laurel/laurel/internal/limit"
)

// Formula is a checked expression. It is safe for concurrent use.
type Formula struct {
	run   code
	parts int
	// Series are its calls of recent.
	Series []Series
	// Canonical is its text, however that was spaced.
	Canonical string
}

// code computes one node of an expression. After a failure it still gives a
// value of the kind that was asked for, so nothing checks for errors on the way.
type code func(*Env) Value

// Env is the event that formulas run on, and their scratch memory.
type Env struct {
	Member, Type string
	// At is in Unix nanoseconds.
	At int64
	// Data is a well-formed JSON object.
	Data string
	// Recent is what Remember returned for this event.
	Recent []byte
	// Work is the steps of all the formulas that have run here.
	Work int

	err   error
	steps int
	// slots hold the variables of let, and the # of each predicate.
	slots []Value
	spare []Value
}

func (e *Env) fail(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
}

// spend counts work, and reports whether the formula may go on.
func (e *Env) spend(steps int) bool {
	if e.steps += steps; e.steps > limit.FormulaSteps {
		e.fail("the formula takes more than %d steps, the limit: send shorter lists, or loop over them less", limit.FormulaSteps)
	}
	return e.err == nil
}

// read counts work on text.
func (e *Env) read(bytes int) bool { return e.spend(bytes / 16) }

// need returns v if it is of one of the kinds, and otherwise fails.
func (e *Env) need(v Value, kinds Kind, by string) Value {
	if v.kind&kinds != 0 {
		return v
	}
	return e.mismatch(v, kinds, by)
}

func (e *Env) mismatch(v Value, kinds Kind, by string) Value {
	switch {
	case v.kind == Nil && v.text != "":
		e.fail("%s is missing from the event: send it, or give a default with ??", v.text)
	case v.kind == Text && kinds&Number != 0:
		e.fail("%s needs %s, not %s: send a number, or convert it with float()", by, kinds, v)
	default:
		e.fail("%s needs %s, not %s", by, kinds, v)
	}
	return Value{kind: kinds & -kinds, d: 1}
}

// room returns an empty list that lasts until the formula ends.
func (e *Env) room(items int) []Value {
	if cap(e.spare)-len(e.spare) < items {
		e.spare = make([]Value, 0, 2*cap(e.spare)+items)
	}
	used := len(e.spare)
	e.spare = e.spare[:used+items]
	return e.spare[used : used : used+items]
}

func (f *Formula) eval(e *Env, kinds Kind) Value {
	e.err, e.steps, e.spare = nil, 0, e.spare[:0]
	v := e.need(f.run(e), kinds, "the result")
	e.Work += f.parts + e.steps
	return v
}

// Holds evaluates a condition.
func (f *Formula) Holds(e *Env) (bool, error) {
	v := f.eval(e, Bool)
	return v.n != 0, e.err
}

// ID evaluates to text, or to the digits of a whole number.
func (f *Formula) ID(e *Env) (string, error) {
	v := f.eval(e, Text|Number)
	if v.kind == Text {
		return v.text, e.err
	}
	if !v.whole() {
		e.fail("the result needs text or a whole number, not %.40s", v)
	}
	return v.String(), e.err
}

// AppendFixed writes the result for a field with so many decimals.
func (f *Formula) AppendFixed(dst []byte, e *Env, decimals int) ([]byte, error) {
	dst = e.appendFixed(dst, f.number(e), decimals)
	return dst, e.err
}

// AppendFloat writes the float that is nearest to the result.
func (f *Formula) AppendFloat(dst []byte, e *Env) ([]byte, error) {
	v := f.number(e)
	x := v.float()
	if math.IsInf(x, 0) || x == 0 && v.sign() != 0 {
		e.overflow()
	}
	return strconv.AppendFloat(dst, x, 'g', -1, 64), e.err
}

// number takes a number that was sent as text, as a submission does.
func (f *Formula) number(e *Env) Value {
	v := f.eval(e, Number|Text)
	if v.kind == Number {
		return v
	}
	if v.n != 0 {
		e.fail("+ joined texts where the field needs a number: convert each with float()")
	}
	return e.parseNumber(v.text)
}
