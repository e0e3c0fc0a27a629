// Package strictjson refuses what JSON's grammar allows but would change a
// user's meaning: repeated keys, text that is not Unicode, and deep nesting.
// Its input has passed the grammar already.
package strictjson

import (
	"bytes"
	"errors"
	"strconv"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
)

// CheckMeta checks a submission's meta. Its depth is counted from the
// submission, so what is taken alone is also taken in a list.
func CheckMeta(raw []byte) error { return Check("meta", raw, 1) }

// Check checks a value that lies inside depth others. Errors call it name.
func Check(name string, raw []byte, depth int) error {
	if err := CheckUnicode(name, raw); err != nil {
		return err
	}
	d := jx.GetDecoder()
	defer jx.PutDecoder(d)
	d.ResetBytes(raw)
	err := walk(d, name, depth)
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		return refusal // without what jx has wrapped it in
	}
	return err
}

func walk(d *jx.Decoder, name string, depth int) error {
	switch kind := d.Next(); {
	case kind != jx.Object && kind != jx.Array:
		return d.Skip()
	case depth == limit.JSONDepth:
		return problem.New(problem.Invalid, "%s is nested more than %d deep", name, limit.JSONDepth)
	case kind == jx.Array:
		return d.Arr(func(d *jx.Decoder) error { return walk(d, name, depth+1) })
	}
	seen := map[string]bool{}
	return d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		if seen[string(key)] {
			return problem.New(problem.Invalid, "key %.80q is given twice in %s", key, name)
		}
		seen[string(key)] = true
		return walk(d, name, depth+1)
	})
}

// CheckUnicode looks for what decoders replace with U+FFFD, which would merge different ids.
func CheckUnicode(name string, raw []byte) error {
	if !utf8.Valid(raw) {
		return problem.New(problem.Invalid, "%s is not UTF-8", name)
	}
	for i := bytes.IndexByte(raw, '\\'); i >= 0; i = bytes.IndexByte(raw, '\\') {
		unit, length := escapedUnit(raw[i:]), len(`\n`)
		if utf16.IsSurrogate(unit) {
			if utf16.DecodeRune(unit, escapedUnit(raw[i+unitLen:])) == unicode.ReplacementChar {
				return problem.New(problem.Invalid, "%s holds %s, half of a surrogate pair: send whole characters", name, raw[i:i+unitLen])
			}
			length = 2 * unitLen
		}
		raw = raw[i+length:]
	}
	return nil
}

const unitLen = len(`\uFFFF`)

// escapedUnit returns the UTF-16 unit of the \u escape that starts text, or 0.
func escapedUnit(text []byte) rune {
	if !bytes.HasPrefix(text, []byte(`\u`)) {
		return 0
	}
	unit, _ := strconv.ParseUint(string(text[2:unitLen]), 16, 16) // the grammar has checked the digits
	return rune(unit)
}
