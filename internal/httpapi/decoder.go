package httpapi

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/strictjson"
)

// decoder reads JSON strictly, in one pass. jx checks the grammar; the decoder
// refuses what the grammar allows but would change a user's meaning: unknown
// and repeated keys, and text that is not Unicode.
//
// Its methods consume one value each and note errors in place of returning
// them. After a fault the reading goes on, so that a list can blame one row.
type decoder struct {
	json  jx.Decoder
	input []byte
	// broken ends the reading.
	broken error
	// fault is the first well-formed value that was refused.
	fault error
}

func (d *decoder) start(input []byte) {
	d.json.ResetBytes(input)
	d.input, d.broken, d.fault = input, nil, nil
}

// finish returns the first error of the whole input.
func (d *decoder) finish() error {
	if d.broken == nil && (d.json.Next() != jx.Invalid || !errors.Is(d.json.Skip(), io.EOF)) {
		return invalid("the body has more text after its JSON object: send one object")
	}
	return cmp.Or(d.broken, d.fault)
}

func (d *decoder) refuse(format string, args ...any) {
	if d.fault == nil {
		d.fault = invalid(format, args...)
	}
}

// grammar notes an error from jx.
func (d *decoder) grammar(err error) {
	switch {
	case err == nil || d.broken != nil:
	case len(bytes.TrimSpace(d.input)) == 0:
		d.broken = invalid("the body is empty: send a JSON object")
	case !utf8.Valid(d.input):
		d.broken = invalid("the body is not UTF-8: send JSON as plain UTF-8 text")
	case strings.Contains(err.Error(), "depth"):
		d.broken = invalid("the body is nested more than %d deep", limit.JSONDepth)
	default:
		for errors.Unwrap(err) != nil {
			err = errors.Unwrap(err)
		}
		d.broken = invalid("the body is not valid JSON: %v", err)
	}
}

// raw returns the next value as it is written, or nil if it is null.
func (d *decoder) raw() []byte {
	kind := d.json.Next()
	raw, err := d.json.Raw()
	if d.grammar(err); err != nil || kind == jx.Null {
		return nil
	}
	return raw
}

// members calls read, which consumes a value, for each key of an object.
func (d *decoder) members(name string, read func(key []byte)) {
	if d.json.Next() != jx.Object {
		d.raw()
		d.refuse("%s must be a JSON object", name)
		return
	}
	d.grammar(d.json.ObjBytes(func(_ *jx.Decoder, key []byte) error {
		read(key)
		return d.broken
	}))
}

// object is members for an object that may hold each of the known keys once.
func (d *decoder) object(name string, known []string, read func(key string)) {
	var seen uint64
	d.members(name, func(key []byte) {
		switch i := indexOf(known, key); {
		case d.fault != nil:
			d.raw()
		case i < 0:
			d.raw()
			d.refuse("unknown key %.80q: %s has %s", key, name, strings.Join(known, ", "))
		case seen&(1<<i) != 0:
			d.raw()
			d.refuse("key %q is given twice", key)
		default:
			seen |= 1 << i
			read(known[i])
		}
	})
}

// list calls read, which consumes a value, for each item of an array of rows.
func (d *decoder) list(name string, read func(index int)) {
	if d.json.Next() != jx.Array {
		d.raw()
		d.refuse("%s must be a list", name)
		return
	}
	index := 0
	d.grammar(d.json.Arr(func(*jx.Decoder) error {
		if index == limit.BatchRows {
			d.broken = problem.New(problem.TooLarge, "%s has more than %d items, the limit: send them in parts", name, limit.BatchRows)
		} else {
			read(index)
			index++
		}
		return d.broken
	}))
}

// text returns a string, or nil for null.
func (d *decoder) text(name string) []byte { return d.unquote(name, d.raw(), "text") }

// id returns a string or the digits of an integer, or nil for null.
func (d *decoder) id(name string) []byte {
	raw := d.raw()
	if isNumber(raw) && !bytes.ContainsAny(raw, ".eE") {
		return raw
	}
	return d.unquote(name, raw, "text or a whole number")
}

// number returns a number or a string as text, or nil for null.
func (d *decoder) number(name string) []byte {
	raw := d.raw()
	if isNumber(raw) {
		return raw
	}
	return d.unquote(name, raw, "a number")
}

func isNumber(raw []byte) bool { return raw != nil && (raw[0] == '-' || raw[0]-'0' <= 9) }

func (d *decoder) integer(name string) (n int) {
	if raw := d.raw(); raw != nil {
		n, d.fault = parseInteger(name, raw)
	}
	return n
}

func (d *decoder) flag(name string) (value bool) {
	raw := d.raw()
	if value = string(raw) == "true"; raw != nil && !value && string(raw) != "false" {
		d.refuse("%s must be true or false, not %.40s", name, raw)
	}
	return value
}

func (d *decoder) unquote(name string, raw []byte, expected string) []byte {
	switch {
	case raw == nil:
		return nil
	case raw[0] != '"':
		d.refuse("%s must be %s, not %.40s", name, expected, raw)
		return nil
	case !d.passes(strictjson.CheckUnicode(name, raw)):
		return nil
	case bytes.IndexByte(raw, '\\') < 0:
		return raw[1 : len(raw)-1]
	}
	text, err := jx.DecodeBytes(raw).StrAppend(make([]byte, 0, len(raw)))
	d.grammar(err)
	return text
}

// passes notes a check's refusal, and reports whether there was none.
func (d *decoder) passes(err error) bool {
	if d.fault == nil {
		d.fault = err
	}
	return err == nil
}

// within consumes a value and, unless it is null, has read go through it again, knowing it to be Unicode.
func (d *decoder) within(name string, read func()) []byte {
	raw := d.raw()
	if raw != nil && d.passes(strictjson.CheckUnicode(name, raw)) {
		outer := d.json
		d.json.ResetBytes(raw)
		read()
		d.json = outer
	}
	return raw
}

// document returns any value as it is written, or nil for null. It lies inside depth others.
func (d *decoder) document(name string, depth int) []byte {
	raw := d.raw()
	if raw != nil {
		d.passes(strictjson.Check(name, raw, depth))
	}
	return raw
}
