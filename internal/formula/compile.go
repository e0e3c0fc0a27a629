package formula

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/laurel/laurel/internal/limit"
)

// compiler turns a syntax tree into closures. It knows the kinds that each node
// may give, and refuses what could never run. What is in data shows only later.
type compiler struct {
	source []rune
	// scope tells this formula's series from others of the same text. Without one, recent is refused.
	scope  string
	series []Series
	// names are the variables in reach, each at the index of its slot.
	names []variable
	nodes int
	err   error
}

type variable struct {
	name  string
	kinds Kind
}

// term is a compiled node.
type term struct {
	run   code
	kinds Kind
}

// Compile checks an expression that must give one of the kinds. It may call
// recent only if it has a scope, which names the events that its series follow.
func Compile(source string, kinds Kind, scope string) (*Formula, error) {
	switch {
	case len(source) > limit.FormulaBytes:
		return nil, fmt.Errorf("the formula has %d bytes: the limit is %d", len(source), limit.FormulaBytes)
	case strings.TrimSpace(source) == "":
		return nil, errors.New("the formula is empty")
	}
	tree, err := parser.Parse(source)
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		return nil, fmt.Errorf("%s, at character %d", syntax.Message, syntax.From+1)
	} else if err != nil {
		return nil, err
	}
	c := compiler{source: []rune(source), scope: scope}
	root := c.compile(tree.Node)
	if c.expect(tree.Node, root, kinds, "the result"); c.err != nil {
		return nil, c.err
	}
	return &Formula{run: root.run, parts: c.nodes, Series: c.series, Canonical: tree.Node.String()}, nil
}

func (c *compiler) refuse(at ast.Node, format string, args ...any) term {
	if c.err == nil {
		c.err = fmt.Errorf("%s, at character %d", fmt.Sprintf(format, args...), at.Location().From+1)
	}
	return term{kinds: anyKind}
}

func (c *compiler) expect(node ast.Node, t term, kinds Kind, by string) {
	if t.kinds&kinds == 0 {
		c.refuse(node, "%s needs %s, not %s", by, kinds, t.kinds)
	}
}

// operand compiles a node whose value is sure to be of one of the kinds.
func (c *compiler) operand(node ast.Node, kinds Kind, by string) term {
	t := c.compile(node)
	if c.expect(node, t, kinds, by); t.kinds&^kinds == 0 {
		return t
	}
	return term{func(e *Env) Value { return e.need(t.run(e), kinds, by) }, t.kinds & kinds}
}

func constant(v Value) term { return term{func(*Env) Value { return v }, v.kind} }

// fold computes a constant now.
func (c *compiler) fold(node ast.Node, run code) term {
	var e Env
	v := run(&e)
	if e.err != nil {
		return c.refuse(node, "%v", e.err)
	}
	return constant(v)
}

func (c *compiler) compile(node ast.Node) term {
	// The parser shares nodes, as in a < b < c, so short text can be a large tree.
	if c.nodes++; c.nodes > limit.FormulaNodes || c.err != nil {
		return c.refuse(node, "the formula has more than %d parts, the limit", limit.FormulaNodes)
	}
	switch n := node.(type) {
	case *ast.NilNode:
		return constant(null)
	case *ast.BoolNode:
		return constant(boolean(n.Value))
	case *ast.IntegerNode:
		return constant(integer(int64(n.Value)))
	case *ast.FloatNode: // whose Value is already rounded
		digits := strings.ReplaceAll(string(c.source[n.Location().From:n.Location().To]), "_", "")
		return c.fold(n, func(e *Env) Value { return e.parseNumber(digits) })
	case *ast.StringNode:
		return constant(text(n.Value))
	case *ast.ArrayNode:
		return c.collection(List, nil, n.Nodes)
	case *ast.MapNode:
		return c.object(n)
	case *ast.IdentifierNode:
		return c.name(n, n.Value)
	case *ast.PointerNode:
		return c.name(n, "#"+n.Name)
	case *ast.VariableDeclaratorNode:
		return c.let(n)
	case *ast.ChainNode:
		return c.compile(n.Node)
	case *ast.MemberNode:
		return c.member(n)
	case *ast.UnaryNode:
		return c.unary(n)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.ConditionalNode:
		return c.conditional(n)
	case *ast.BuiltinNode:
		return c.call(n, n.Name, n.Arguments)
	case *ast.CallNode:
		if method, ok := n.Callee.(*ast.MemberNode); ok {
			return c.method(method, n.Arguments)
		} else if function, ok := n.Callee.(*ast.IdentifierNode); ok {
			return c.call(n, function.Value, n.Arguments)
		}
	}
	return c.refuse(node, "slices, bytes and sequences are not part of formulas")
}

var eventNames = map[string]term{
	"member": {func(e *Env) Value { return text(e.Member) }, Text},
	"type":   {func(e *Env) Value { return text(e.Type) }, Text},
	"at":     {func(e *Env) Value { return Value{kind: Time, n: e.At} }, Time},
	"data":   {func(e *Env) Value { return Value{kind: Object, text: e.Data} }, Object},
}

func (c *compiler) name(node ast.Node, name string) term {
	for slot, v := range slices.Backward(c.names) {
		if v.name == name {
			return term{func(e *Env) Value { return e.slots[slot] }, v.kinds}
		}
	}
	if t, ok := eventNames[name]; ok {
		return t
	}
	return c.refuse(node, `unknown name %s: a formula has member, type, at and data; write data.%[1]s for a key, or "%[1]s" for text`, name)
}

// binding compiles body with a further variable, and returns the slot of that.
func (c *compiler) binding(v variable, body func()) (slot int) {
	slot = len(c.names)
	c.names = append(c.names, v)
	body()
	c.names = c.names[:slot]
	return slot
}

func (e *Env) bind(slot int, v Value) { e.slots = append(e.slots[:slot], v) }

func (c *compiler) let(n *ast.VariableDeclaratorNode) term {
	var body term
	value := c.compile(n.Value)
	slot := c.binding(variable{n.Name, value.kinds}, func() { body = c.compile(n.Expr) })
	return term{func(e *Env) Value {
		e.bind(slot, value.run(e))
		return body.run(e)
	}, body.kinds}
}

func (c *compiler) conditional(n *ast.ConditionalNode) term {
	test, yes, no := c.operand(n.Cond, Bool, "a condition"), c.compile(n.Exp1), c.compile(n.Exp2)
	return term{func(e *Env) Value {
		if test.run(e).n != 0 {
			return yes.run(e)
		}
		return no.run(e)
	}, yes.kinds | no.kinds}
}
