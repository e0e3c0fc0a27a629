package formula

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/big"

	"github.com/expr-lang/expr/ast"
	"github.com/zeebo/xxh3"

	"github.com/laurel/laurel/internal/limit"
)

// Series is a call of recent(value, length): what value gave for each of a
// member's last events. Only those results are kept, never the events.
//
// A member's record holds each series as its id, a size and the values, newest first.
type Series struct {
	// ID stands for the scope and the value's text, so a changed formula starts afresh.
	ID     uint64
	Scope  string
	Length int
	Value  *Formula
}

const seriesHeaderLen = 8 + 4

// A stored value starts with a tag.
const (
	tagFalse    = iota
	tagTrue     // both alone
	tagWhole    // a varint
	tagFraction // two
	tagLarge    // a varint, and so many bytes of text
)

func (c *compiler) recent(node ast.Node, args []ast.Node) term {
	if c.scope == "" {
		return c.refuse(node, "recent belongs in fields or partition, and not inside another recent")
	}
	var length *ast.IntegerNode
	if len(args) == 2 {
		length, _ = args[1].(*ast.IntegerNode)
	}
	if length == nil || length.Value < 1 || length.Value > limit.RecentEvents {
		return c.refuse(node, "recent takes a value and a count of 1 to %d events, as in recent(data.kills, 20)", limit.RecentEvents)
	}
	// The value is computed before the formula runs, out of reach of its variables.
	inner := compiler{source: c.source, nodes: c.nodes}
	value := inner.operand(args[0], Number|Bool|Nil, "recent")
	parts := inner.nodes - c.nodes
	if c.nodes, c.err = inner.nodes, inner.err; c.err != nil {
		return value
	}
	s := Series{Scope: c.scope, Length: length.Value, Value: &Formula{run: value.run, parts: parts, Canonical: args[0].String()}}
	s.ID = xxh3.HashString(s.Scope + "\x00" + s.Value.Canonical)
	c.series = append(c.series, s)
	return term{func(e *Env) Value {
		if !e.spend(s.Length) {
			return list(nil)
		}
		items := e.room(s.Length)
		for values := valuesOf(e.Recent, s.ID); len(values) > 0 && len(items) < s.Length; {
			var v Value
			v, values = cutValue(values)
			items = append(items, v)
		}
		return list(items)
	}, List}
}

// Remember appends to dst a member's record, with e's event added to the series
// of one scope. It leaves out what none of the series needs.
func Remember(dst, record []byte, all []Series, scope string, e *Env) ([]byte, error) {
	e.Work += len(record) / 2 // each event decodes it and writes it anew, and its values may be long
	for _, s := range all {
		start, room := len(dst), s.Length
		dst = append(binary.BigEndian.AppendUint64(dst, s.ID), 0, 0, 0, 0)
		if s.Scope == scope {
			v := s.Value.eval(e, Number|Bool|Nil)
			if v.kind == Nil && v.text != "" { // missing, unlike a nil that the formula chose
				e.mismatch(v, Number|Bool, "recent")
			}
			if e.err != nil {
				return dst, fmt.Errorf("recent(%s): %w", s.Value.Canonical, e.err)
			}
			if v.kind != Nil {
				dst, room = appendValue(dst, v), room-1
			}
		}
		values := valuesOf(record, s.ID)
		rest := values
		for ; room > 0 && len(rest) > 0; room-- {
			_, rest = cutValue(rest)
		}
		dst = append(dst, values[:len(values)-len(rest)]...)
		binary.BigEndian.PutUint32(dst[start+8:], uint32(len(dst)-start-seriesHeaderLen))
	}
	return dst, nil
}

func cutSeries(record []byte) (id uint64, values, rest []byte) {
	end := seriesHeaderLen + binary.BigEndian.Uint32(record[8:])
	return binary.BigEndian.Uint64(record), record[seriesHeaderLen:end], record[end:]
}

func valuesOf(record []byte, wanted uint64) []byte {
	for len(record) > 0 {
		id, values, rest := cutSeries(record)
		if record = rest; id == wanted {
			return values
		}
	}
	return nil
}

func appendValue(dst []byte, v Value) []byte {
	switch {
	case v.kind == Bool:
		return append(dst, tagFalse+byte(v.n))
	case v.more != nil:
		s := v.rat().String()
		return append(binary.AppendVarint(append(dst, tagLarge), int64(len(s))), s...)
	case v.d == 1:
		return binary.AppendVarint(append(dst, tagWhole), v.n)
	}
	return binary.AppendVarint(binary.AppendVarint(append(dst, tagFraction), v.n), v.d)
}

func cutValue(values []byte) (v Value, rest []byte) {
	tag := values[0]
	if tag <= tagTrue {
		return boolean(tag == tagTrue), values[1:]
	}
	n, size := binary.Varint(values[1:])
	switch rest = values[1+size:]; tag {
	case tagWhole:
		return integer(n), rest
	case tagFraction:
		d, size := binary.Varint(rest)
		return Value{kind: Number, n: n, d: d}, rest[size:]
	}
	r, _ := new(big.Rat).SetString(string(rest[:n]))
	return Value{kind: Number, more: &more{fraction: r}}, rest[n:]
}

// Kept is one series of a record, as a person would read it.
type Kept struct {
	// Of is the value's formula, unless the board has since dropped it.
	Of     string            `json:"of,omitempty"`
	Values []json.RawMessage `json:"values"`
}

// Describe returns what a member's record holds.
func Describe(record []byte, all []Series) (described []Kept) {
	for len(record) > 0 {
		id, values, rest := cutSeries(record)
		kept := Kept{Values: []json.RawMessage{}}
		for _, s := range all {
			if s.ID == id {
				kept.Of = s.Value.Canonical
			}
		}
		for len(values) > 0 {
			var v Value
			v, values = cutValue(values)
			kept.Values = append(kept.Values, json.RawMessage(v.String()))
		}
		described, record = append(described, kept), rest
	}
	return described
}
