package formula

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// collection compiles a list, or an object with the given keys.
func (c *compiler) collection(kind Kind, keys []string, nodes []ast.Node) term {
	terms := make([]term, len(nodes))
	for i, node := range nodes {
		terms[i] = c.compile(node)
	}
	return term{func(e *Env) Value {
		if !e.spend(len(terms)) {
			return Value{kind: kind}
		}
		items := e.room(len(terms))
		for _, t := range terms {
			items = append(items, t.run(e))
		}
		return Value{kind: kind, more: &more{keys: keys, items: items}}
	}, kind}
}

func (c *compiler) object(n *ast.MapNode) term {
	keys, values := make([]string, len(n.Pairs)), make([]ast.Node, len(n.Pairs))
	for i, node := range n.Pairs {
		pair := node.(*ast.PairNode)
		keys[i], values[i] = c.literal(pair.Key, "a key"), pair.Value
	}
	return c.collection(Object, keys, values)
}

// member gives a part of an object or list. What is absent is nil, and so are all its parts.
func (c *compiler) member(n *ast.MemberNode) term {
	whole, key := c.operand(n.Node, Object|List|Nil, "a look-up"), c.operand(n.Property, Text|Number, "a key")
	if c.err != nil {
		return whole
	}
	missing := Value{kind: Nil, text: n.String()}
	return term{func(e *Env) Value {
		var part Value
		switch v, k := whole.run(e), key.run(e); v.kind {
		case Object:
			part = e.field(v, e.toText(k).text)
		case List:
			part = e.item(v, k)
		}
		if part.kind&^Nil == 0 {
			return missing
		}
		return part
	}, anyKind}
}

// field returns the zero Value if the object lacks the key.
func (e *Env) field(object Value, name string) Value {
	switch {
	case object.more != nil:
		if i := slices.Index(object.more.keys, name); i >= 0 {
			return object.more.items[i]
		}
	case e.err == nil:
		parts := PartsOf(object.text)
		key, value := parts.Next()
		for value != "" && key != name {
			key, value = parts.Next()
		}
		if e.read(parts.at) && value != "" {
			return e.fromJSON(value)
		}
	}
	return Value{}
}

// item counts a negative index from the end.
func (e *Env) item(v, index Value) Value {
	items := e.items(v)
	if index.kind != Number || !index.whole() {
		e.fail("an index of a list needs a whole number, not %.40s", index)
	}
	i := index.n
	if i < 0 {
		i += int64(len(items))
	}
	if e.err != nil || index.more != nil || i < 0 || i >= int64(len(items)) {
		return null
	}
	return items[i]
}

// items returns the values of a list or object, and counts a step for each.
func (e *Env) items(v Value) []Value {
	if v.more != nil && e.spend(len(v.more.items)) {
		return v.more.items
	}
	if !e.read(len(v.text)) {
		return nil
	}
	count := 0
	for parts := PartsOf(v.text); ; count++ {
		if _, value := parts.Next(); value == "" {
			break
		}
	}
	if !e.spend(count) {
		return nil
	}
	items, parts := e.room(count), PartsOf(v.text)
	for range count {
		_, value := parts.Next()
		items = append(items, e.fromJSON(value))
	}
	return items
}

func (e *Env) within(v, all Value) Value {
	if all.kind == Object {
		return boolean(e.field(all, e.toText(e.need(v, Text|Number, "in")).text).kind != 0)
	}
	return boolean(slices.ContainsFunc(e.items(all), func(item Value) bool { return e.equal(v, item) }))
}

// loop is a function of a list and a predicate, which is the item itself where it may be left out.
type loop struct {
	takes, gives Kind
	apply        func(e *Env, items []Value, of func(Value) Value) Value
}

var loops = map[string]loop{
	"count": {Bool, Number, func(_ *Env, items []Value, of func(Value) Value) Value { return integer(count(items, of)) }},
	"any":   {Bool, Bool, func(_ *Env, items []Value, of func(Value) Value) Value { return boolean(index(items, of, 1) >= 0) }},
	"none":  {Bool, Bool, func(_ *Env, items []Value, of func(Value) Value) Value { return boolean(index(items, of, 1) < 0) }},
	"all":   {Bool, Bool, func(_ *Env, items []Value, of func(Value) Value) Value { return boolean(index(items, of, 0) < 0) }},
	"sum":   {Number, Number, (*Env).sum},
	"find": {Bool, anyKind, func(_ *Env, items []Value, of func(Value) Value) Value {
		if i := index(items, of, 1); i >= 0 {
			return items[i]
		}
		return null
	}},
	"findIndex": {Bool, Number | Nil, func(_ *Env, items []Value, of func(Value) Value) Value {
		if i := index(items, of, 1); i >= 0 {
			return integer(int64(i))
		}
		return null
	}},
	"filter": {Bool, List, func(e *Env, items []Value, of func(Value) Value) Value {
		return list(slices.DeleteFunc(append(e.room(len(items)), items...), func(v Value) bool { return of(v).n == 0 }))
	}},
	"map": {anyKind, List, func(e *Env, items []Value, of func(Value) Value) Value {
		results := e.room(len(items))
		for _, item := range items {
			results = append(results, of(item))
		}
		return list(results)
	}},
}

func count(items []Value, of func(Value) Value) (n int64) {
	for _, item := range items {
		n += of(item).n
	}
	return n
}

func index(items []Value, of func(Value) Value, truth int64) int {
	return slices.IndexFunc(items, func(v Value) bool { return of(v).n == truth })
}

func (e *Env) sum(items []Value, of func(Value) Value) Value {
	total := zero
	for i := 0; i < len(items) && e.err == nil; i++ {
		total = e.add(total, of(items[i]))
	}
	return total
}

func (c *compiler) loop(name string, l loop, args []ast.Node) term {
	var body ast.Node = &ast.PointerNode{}
	if len(args) > 1 {
		body = args[1]
	}
	if predicate, ok := body.(*ast.PredicateNode); ok {
		body = predicate.Node
	}
	var predicate term
	all, before := c.operand(args[0], List, name), c.nodes
	slot := c.binding(variable{"#", anyKind}, func() { predicate = c.operand(body, l.takes, name) })
	cost := c.nodes - before
	return term{func(e *Env) Value {
		items := e.items(all.run(e))
		if !e.spend(cost * len(items)) {
			items = nil
		}
		return l.apply(e, items, func(item Value) Value {
			if e.err != nil {
				return zero
			}
			e.bind(slot, item)
			return predicate.run(e)
		})
	}, l.gives}
}
