package profile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
)

// Field is a member of a profile's object.
type Field struct {
	Name string
	// JSON is the value, with its digits and escapes as they were sent.
	JSON []byte
}

// Fields is an object's members in the order in which they were added.
type Fields []Field

// Parse returns the compact form of a JSON object, or nil if it has no field.
func Parse(text []byte) ([]byte, error) {
	var object bytes.Buffer
	if err := json.Compact(&object, text); err != nil || object.Bytes()[0] != '{' || !utf8.Valid(text) {
		return nil, problem.New(problem.Invalid, "profile must be a JSON object in UTF-8")
	}
	if object.Len() > limit.ProfileBytes {
		return nil, errTooLarge
	}
	fields, err := Split(object.Bytes())
	if err != nil || len(fields) == 0 {
		return nil, err
	}
	seen := make(map[string]bool, len(fields))
	for _, f := range fields {
		if seen[f.Name] {
			return nil, problem.New(problem.Invalid, "profile has the field %.80q twice", f.Name)
		}
		seen[f.Name] = true
	}
	return object.Bytes(), nil
}

var errTooLarge = problem.New(problem.TooLarge, "a profile may have %d bytes as JSON: keep larger data elsewhere", limit.ProfileBytes)

// Split returns the fields of a stored object, which may be nil.
func Split(object []byte) (fields Fields, err error) {
	if object == nil {
		return nil, nil
	}
	err = jx.DecodeBytes(bytes.Clone(object)).Obj(func(d *jx.Decoder, name string) error {
		value, err := d.Raw()
		fields = append(fields, Field{Name: name, JSON: value})
		return err
	})
	return fields, err
}

// Join returns the object that holds the fields, or nil if there are none.
func (fields Fields) Join() ([]byte, error) {
	if len(fields) == 0 {
		return nil, nil
	}
	var object []byte
	for _, f := range fields {
		object = appendString(append(object, ','), f.Name)
		object = append(append(object, ':'), f.JSON...)
	}
	object[0] = '{'
	if object = append(object, '}'); len(object) > limit.ProfileBytes {
		return nil, errTooLarge
	}
	return object, nil
}

// Index returns the position of the field with a name, or -1.
func (fields Fields) Index(name []byte) int {
	return slices.IndexFunc(fields, func(f Field) bool { return f.Name == string(name) })
}

// Set gives a field a string as its value.
func (fields *Fields) Set(name, text []byte) error {
	// The shortest field, with its quotes, colon and comma.
	const leastFieldBytes = len(`"":0,`)
	switch {
	case len(name)+len(text) > limit.ProfileBytes || len(*fields) > limit.ProfileBytes/leastFieldBytes:
		return errTooLarge
	case !utf8.Valid(name) || !utf8.Valid(text):
		return problem.New(problem.Invalid, "field %.80q or its value is not UTF-8: a profile is JSON, so encode binary data as text", name)
	}
	f := Field{Name: string(name), JSON: appendString(nil, string(text))}
	if i := fields.Index(name); i >= 0 {
		(*fields)[i] = f
	} else {
		*fields = append(*fields, f)
	}
	return nil
}

// Text returns the field's value if that is a string, and otherwise its JSON.
func (f Field) Text() string {
	var text string
	if f.JSON[0] != '"' || json.Unmarshal(f.JSON, &text) != nil {
		return string(f.JSON)
	}
	return text
}

// appendString escapes no more than JSON needs, as every byte counts towards the limit.
func appendString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c < ' ':
			dst = fmt.Appendf(dst, `\u%04x`, c)
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
