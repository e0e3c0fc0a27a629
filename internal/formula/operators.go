package formula

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/expr-lang/expr/ast"
)

func (c *compiler) unary(n *ast.UnaryNode) term {
	switch n.Operator {
	case "+":
		return c.operand(n.Node, Number, "+")
	case "-":
		x := c.operand(n.Node, Number, "-")
		return term{func(e *Env) Value { return e.negate(x.run(e)) }, Number}
	}
	x := c.operand(n.Node, Bool, n.Operator)
	return term{func(e *Env) Value { return boolean(x.run(e).n == 0) }, Bool}
}

// operator is a binary operator that evaluates both its sides.
type operator struct {
	left, right Kind
	// gives is 0 if the result may be of either side's kind.
	gives Kind
	apply func(e *Env, a, b Value) Value
}

const ordered = Number | Text | Time

var operators = map[string]operator{
	"+":  {ordered, Number | Text, 0, (*Env).plus},
	"-":  {Number | Time, Number | Time, 0, (*Env).minus},
	"*":  {Number, Number, Number, (*Env).multiply},
	"/":  {Number, Number, Number, (*Env).divide},
	"%":  {Number, Number, Number, (*Env).remainder},
	"**": {Number, Number, Number, (*Env).power},
	"^":  {Number, Number, Number, (*Env).power},

	"==": {anyKind, anyKind, Bool, func(e *Env, a, b Value) Value { return boolean(e.equal(a, b)) }},
	"!=": {anyKind, anyKind, Bool, func(e *Env, a, b Value) Value { return boolean(!e.equal(a, b)) }},
	"<":  {ordered, ordered, Bool, func(e *Env, a, b Value) Value { return boolean(e.compare(a, b) < 0) }},
	"<=": {ordered, ordered, Bool, func(e *Env, a, b Value) Value { return boolean(e.compare(a, b) <= 0) }},
	">":  {ordered, ordered, Bool, func(e *Env, a, b Value) Value { return boolean(e.compare(a, b) > 0) }},
	">=": {ordered, ordered, Bool, func(e *Env, a, b Value) Value { return boolean(e.compare(a, b) >= 0) }},
	"in": {anyKind, List | Object, Bool, (*Env).within},

	"contains":   onTexts(strings.Contains),
	"startsWith": onTexts(strings.HasPrefix),
	"endsWith":   onTexts(strings.HasSuffix),
}

func onTexts(test func(a, b string) bool) operator {
	return operator{Text, Text, Bool, func(e *Env, a, b Value) Value { return boolean(e.read(len(a.text)) && test(a.text, b.text)) }}
}

func (c *compiler) binary(n *ast.BinaryNode) term {
	switch n.Operator {
	case "&&", "and":
		return c.logical(n, 0)
	case "||", "or":
		return c.logical(n, 1)
	case "??":
		return c.fallback(n)
	case "matches":
		return c.matches(n)
	}
	op, known := operators[n.Operator]
	if !known {
		return c.refuse(n, "%s is not part of formulas: for a range, write 1 <= x <= 5", n.Operator)
	}
	a, b := c.operand(n.Left, op.left, n.Operator), c.operand(n.Right, op.right, n.Operator)
	if n.Operator != "in" && a.kinds&b.kinds == 0 && (op.gives == Bool || a.kinds&Time == 0 || b.kinds&Number == 0) {
		return c.refuse(n, "%s has %s on one side and %s on the other: convert one with string(), float() or date()", n.Operator, a.kinds, b.kinds)
	}
	gives := cmp.Or(op.gives, a.kinds|b.kinds)
	if n.Operator == "-" {
		gives |= Number
	}
	return term{func(e *Env) Value { return op.apply(e, a.run(e), b.run(e)) }, gives}
}

// logical skips its right side if the left has the deciding value.
func (c *compiler) logical(n *ast.BinaryNode, deciding int64) term {
	a, b := c.operand(n.Left, Bool, n.Operator), c.operand(n.Right, Bool, n.Operator)
	return term{func(e *Env) Value {
		if v := a.run(e); v.n == deciding {
			return v
		}
		return b.run(e)
	}, Bool}
}

func (c *compiler) fallback(n *ast.BinaryNode) term {
	a, b := c.compile(n.Left), c.compile(n.Right)
	return term{func(e *Env) Value {
		if v := a.run(e); v.kind != Nil {
			return v
		}
		return b.run(e)
	}, a.kinds&^Nil | b.kinds}
}

func (c *compiler) matches(n *ast.BinaryNode) term {
	subject, source := c.operand(n.Left, Text, n.Operator), c.literal(n.Right, "the pattern")
	pattern, err := regexp.Compile(source)
	if err != nil {
		return c.refuse(n.Right, "%v", err)
	}
	size := patternSize(source)
	return term{func(e *Env) Value {
		s := subject.run(e).text
		return boolean(e.read(len(s)*size) && pattern.MatchString(s))
	}, Bool}
}

// patternSize is the most work that a valid pattern does for a byte of text.
func patternSize(source string) int {
	parsed, _ := syntax.Parse(source, syntax.Perl)
	program, _ := syntax.Compile(parsed.Simplify())
	return len(program.Inst)
}

// literal returns the text of a node that must be written out in quotes.
func (c *compiler) literal(node ast.Node, what string) string {
	if s, ok := node.(*ast.StringNode); ok {
		return s.Value
	}
	c.refuse(node, "%s must be written out, in quotes", what)
	return ""
}

func (e *Env) plus(a, b Value) Value {
	switch {
	case a.kind == Text && b.kind == Text:
		if !e.spend(len(a.text) + len(b.text)) {
			return a
		}
		return Value{kind: Text, n: 1, text: a.text + b.text}
	case a.kind == Time:
		return e.later(a, e.need(b, Number, "+"))
	}
	if a.kind != b.kind {
		e.fail("+ has %s on one side and %s on the other: convert one with string() or float()", a, b)
		return a
	}
	return e.add(a, b)
}

func (e *Env) minus(a, b Value) Value {
	switch {
	case a.kind == Number:
		return e.subtract(a, e.need(b, Number, "-"))
	case b.kind == Time:
		return e.divide(e.subtract(integer(a.n), integer(b.n)), nanosPerSecond)
	}
	return e.later(a, e.negate(b))
}

func (e *Env) compare(a, b Value) int {
	switch {
	case a.kind != b.kind:
		e.fail("%s cannot be compared with %s: convert one with float(), string() or date()", a, b)
		return 0
	case a.kind == Number:
		return e.compareNumbers(a, b)
	case a.kind == Text:
		e.read(min(len(a.text), len(b.text)))
		return strings.Compare(a.text, b.text)
	}
	return cmp.Compare(a.n, b.n)
}
