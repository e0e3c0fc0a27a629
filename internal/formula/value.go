// Package formula evaluates the expressions of a board's feed. expr-lang parses
// them; they run here, because its own machine computes with floats and
// wrapping integers, and on maps that each event would have to be decoded into.
// Numbers are exact fractions, and an event's data is read where it lies.
package formula

import (
	"math/big"
	"strconv"
	"strings"
	"time"
)

// Kind is the type of a value, or a set of the types that an expression may give.
type Kind uint8

// The kinds.
const (
	Nil Kind = 1 << iota
	Bool
	Number
	Text
	Time
	List
	Object

	anyKind = Object<<1 - 1
)

var kindNames = [...]string{"nil", "true or false", "a number", "text", "a time", "a list", "an object"}

func (k Kind) String() string {
	var names []string
	for i, name := range kindNames {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// Value is small enough to pass in registers.
//
//	Nil     text names the data that was missing
//	Bool    n is 0 or 1
//	Number  n/d in lowest terms with d > 0, or else more.fraction
//	Text    text; n is 1 if + made it
//	Time    n in Unix nanoseconds, shown in more.zone or UTC
//	List    text is its JSON, or else more.items
//	Object  text is its JSON, or else more.keys and more.items
type Value struct {
	kind Kind
	n, d int64
	text string
	more *more
}

type more struct {
	fraction *big.Rat
	zone     *time.Location
	keys     []string
	items    []Value
}

var null = Value{kind: Nil}

func boolean(b bool) Value {
	if b {
		return Value{kind: Bool, n: 1}
	}
	return Value{kind: Bool}
}

func text(s string) Value { return Value{kind: Text, text: s} }

func list(items []Value) Value { return Value{kind: List, more: &more{items: items}} }

// String shows a value in a message.
func (v Value) String() string {
	switch v.kind {
	case Bool:
		return strconv.FormatBool(v.n != 0)
	case Number:
		return string(v.appendNumber(nil))
	case Text:
		const shown = 40
		return "the text " + strconv.Quote(v.text[:min(len(v.text), shown)])
	}
	return v.kind.String()
}

func (e *Env) equal(a, b Value) bool {
	switch {
	case a.kind != b.kind:
		return false
	case a.kind == Number:
		return e.compareNumbers(a, b) == 0
	case a.kind == Text:
		return e.compare(a, b) == 0
	case a.kind&(List|Object) != 0:
		e.fail("%s cannot be compared: compare its parts", a.kind)
	}
	return a.n == b.n
}
