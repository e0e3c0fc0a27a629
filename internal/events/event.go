// Package events turns what happened in a game into submissions to every board
// whose feed asks for it, once.
package events

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/formula"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/strictjson"
)

// Event is something that a player did. Parse makes one.
type Event struct {
	// ID, if not empty, makes a repeat count once. An Ephemeral one is remembered for minutes only.
	ID           string
	Ephemeral    bool
	Type, Member string
	// At dates the event if Dated is set. A door may date one that came without
	// a time: that does not make a repeat differ.
	At    time.Time
	Dated bool
	// Data is a JSON object.
	Data string

	// content hashes the time and data as they were sent.
	content uint64
}

var keys = []string{"type", "member", "data", "id", "at", "ephemeral_id"}

// Parse reads one event's JSON. The event points into text, which must not change while it is in use.
func Parse(text []byte) (Event, error) {
	if len(text) > limit.EventBytes {
		return Event{}, problem.New(problem.TooLarge, "the event has %d bytes: the limit is %d", len(text), limit.EventBytes)
	}
	text = bytes.TrimLeft(text, " \t\r\n")
	if err := checkJSON(text); err != nil {
		return Event{}, err
	}
	e := Event{Data: "{}"}
	parts := formula.PartsOf(unsafe.String(unsafe.SliceData(text), len(text)))
	for key, value := parts.Next(); value != ""; key, value = parts.Next() {
		if !slices.Contains(keys, key) {
			return Event{}, invalid("unknown key %.80q: an event has %s", key, strings.Join(keys, ", "))
		}
		if value == "null" {
			continue
		}
		if err := e.set(key, value); err != nil {
			return Event{}, err
		}
	}
	if e.ID != "" {
		if e.Dated {
			e.content = uint64(e.At.UnixNano())
		}
		e.content = formula.Fingerprint(e.Data, e.content)
	}
	return e, cmp.Or(board.CheckID("type", e.Type), board.CheckID("member", e.Member))
}

var errNoObject = invalid("an event must be a JSON object with type, member and data")

func checkJSON(text []byte) error {
	if len(text) == 0 {
		return errNoObject
	}
	d := jx.GetDecoder()
	defer jx.PutDecoder(d)
	d.ResetBytes(text)
	if err := d.Validate(); err != nil {
		for errors.Unwrap(err) != nil {
			err = errors.Unwrap(err)
		}
		return invalid("the event is not valid JSON: %v", err)
	}
	if text[0] != '{' {
		return errNoObject
	}
	return strictjson.Check("the event", text, 0)
}

func (e *Event) set(key, value string) (err error) {
	switch key {
	case "type":
		e.Type, err = parseID(key, value)
	case "member":
		e.Member, err = parseID(key, value)
	case "data":
		if e.Data = value; value[0] != '{' {
			return invalid("data must be a JSON object, not %.40s", value)
		}
	case "at":
		if e.Dated = true; value[0] != '"' || e.At.UnmarshalText(bytesOf(formula.Unquote(value))) != nil {
			return invalid("at must be an RFC 3339 time such as 2026-01-02T15:04:05Z, not %.60s", value)
		}
	default:
		if e.ID != "" {
			return invalid("give id or ephemeral_id, not both")
		}
		e.ID, err = parseID(key, value)
		e.Ephemeral, err = key != "id", cmp.Or(err, board.CheckID(key, e.ID))
	}
	return err
}

// parseID takes an integer as its digits.
func parseID(key, value string) (string, error) {
	switch {
	case value[0] == '"':
		return formula.Unquote(value), nil
	case strings.Trim(value, "-0123456789") == "":
		return value, nil
	}
	return "", invalid("%s must be text or a whole number, not %.40s", key, value)
}

// bytesOf lends a string to a callee that only reads it.
func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

func invalid(format string, args ...any) error { return problem.New(problem.Invalid, format, args...) }
