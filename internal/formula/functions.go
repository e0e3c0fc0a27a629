package formula

import (
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"

	"github.com/laurel/laurel/internal/limit"
)

// function takes from least to most arguments. The last kinds in takes hold for all further ones.
type function struct {
	least, most int
	takes       []Kind
	gives       Kind
	apply       func(e *Env, args []Value) Value
}

func ofOne(takes, gives Kind, apply func(*Env, Value) Value) function {
	return function{1, 1, []Kind{takes}, gives, func(e *Env, args []Value) Value { return apply(e, args[0]) }}
}

func ofFloat(name string, apply func(float64) float64) function {
	return ofOne(Number, Number, func(e *Env, v Value) Value { return e.fromFloat(apply(v.float()), name) })
}

func ofText(apply func(string) string) function {
	return ofOne(Text, Text, func(e *Env, v Value) Value {
		if e.spend(len(v.text)) {
			v.text = apply(v.text)
		}
		return v
	})
}

// ofNumbers takes numbers, lists of numbers, or both.
func ofNumbers(name string, apply func(e *Env, numbers []Value) Value) function {
	return function{1, limit.FormulaNodes, []Kind{Number | List}, Number, func(e *Env, args []Value) Value {
		var numbers []Value
		switch {
		case !slices.ContainsFunc(args, func(v Value) bool { return v.kind == List }):
			numbers = args
		case len(args) == 1:
			numbers = e.items(args[0])
		default:
			for _, arg := range args {
				if arg.kind == List {
					numbers = append(numbers, e.items(arg)...)
				} else {
					numbers = append(numbers, arg)
				}
			}
		}
		for _, v := range numbers {
			e.need(v, Number, name)
		}
		if len(numbers) == 0 {
			e.fail("%s of an empty list has no value: test its len() first", name)
		}
		if e.err != nil {
			return zero
		}
		return apply(e, numbers)
	}}
}

var functions = map[string]function{
	"abs":   ofOne(Number, Number, (*Env).absolute),
	"floor": ofOne(Number, Number, (*Env).floor),
	"ceil":  ofOne(Number, Number, (*Env).ceil),
	"round": {1, 2, []Kind{Number}, Number, (*Env).roundTo},
	"sqrt":  ofFloat("sqrt", math.Sqrt),
	"log2":  ofFloat("log2", math.Log2),

	"min":    ofNumbers("min", func(e *Env, all []Value) Value { return slices.MinFunc(all, e.compareNumbers) }),
	"max":    ofNumbers("max", func(e *Env, all []Value) Value { return slices.MaxFunc(all, e.compareNumbers) }),
	"mean":   ofNumbers("mean", (*Env).mean),
	"median": ofNumbers("median", (*Env).median),

	"int":    ofOne(Number|Text, Number, func(e *Env, v Value) Value { return e.truncate(e.toNumber(v)) }),
	"float":  ofOne(Number|Text, Number, (*Env).toNumber),
	"string": ofOne(Number|Text|Bool, Text, (*Env).toText),
	"lower":  ofText(strings.ToLower),
	"upper":  ofText(strings.ToUpper),
	"trim":   ofText(strings.TrimSpace),

	"len":   ofOne(Text|List|Object, Number, (*Env).length),
	"first": ofOne(List, anyKind, func(e *Env, v Value) Value { return e.item(v, zero) }),
	"last":  ofOne(List, anyKind, func(e *Env, v Value) Value { return e.item(v, integer(-1)) }),

	"date":     ofOne(Text, Time, (*Env).date),
	"duration": ofOne(Text, Number, (*Env).duration),
}

func (c *compiler) call(node ast.Node, name string, args []ast.Node) term {
	if name == "recent" {
		return c.recent(node, args)
	}
	if l, ok := loops[name]; ok {
		return c.loop(name, l, args)
	}
	f, ok := functions[name]
	if !ok {
		names := slices.AppendSeq(slices.AppendSeq([]string{"recent"}, maps.Keys(functions)), maps.Keys(loops))
		slices.Sort(names)
		return c.refuse(node, "unknown function %s: formulas have %s", name, strings.Join(names, ", "))
	}
	if len(args) < f.least || len(args) > f.most {
		return c.refuse(node, "%s cannot take %d arguments", name, len(args))
	}
	terms := make([]term, len(args))
	for i, arg := range args {
		terms[i] = c.operand(arg, f.takes[min(i, len(f.takes)-1)], name)
	}
	run := func(e *Env) Value {
		values := e.room(len(terms))
		for _, t := range terms {
			values = append(values, t.run(e))
		}
		return f.apply(e, values)
	}
	if _, written := args[0].(*ast.StringNode); written && len(args) == 1 && c.err == nil {
		return c.fold(node, run)
	}
	return term{run, f.gives}
}

func (e *Env) roundTo(args []Value) Value {
	if len(args) == 1 {
		return e.round(args[0])
	}
	if places := args[1]; places.d != 1 || abs(places.n) > limit.Decimals {
		e.fail("round takes up to %d decimals, not %.40s", limit.Decimals, places)
		return zero
	}
	scale := e.power(integer(10), args[1])
	return e.divide(e.round(e.multiply(args[0], scale)), scale)
}

func (e *Env) mean(numbers []Value) Value {
	return e.divide(e.sum(numbers, func(v Value) Value { return v }), integer(int64(len(numbers))))
}

func (e *Env) median(numbers []Value) Value {
	sorted := append(e.room(len(numbers)), numbers...)
	slices.SortFunc(sorted, func(a, b Value) int {
		if !e.spend(1) {
			return 0
		}
		return e.compareNumbers(a, b)
	})
	return e.mean(sorted[(len(sorted)-1)/2 : len(sorted)/2+1])
}

func (e *Env) toNumber(v Value) Value {
	if v.kind == Text {
		return e.parseNumber(v.text)
	}
	return v
}

func (e *Env) toText(v Value) Value {
	if v.kind == Text {
		return v
	}
	s := v.String()
	e.spend(len(s))
	return text(s)
}

func (e *Env) length(v Value) Value {
	if v.kind != Text {
		return integer(int64(len(e.items(v))))
	}
	e.read(len(v.text))
	return integer(int64(utf8.RuneCountInString(v.text)))
}

// duration is in seconds, as is the difference of two times.
func (e *Env) duration(v Value) Value {
	e.spend(len(v.text))
	d, err := time.ParseDuration(v.text)
	if err != nil {
		e.fail(`duration needs text such as "1h30m", not %s`, v)
	}
	return e.divide(integer(int64(d)), nanosPerSecond)
}
