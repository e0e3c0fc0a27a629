package board

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
)

// Submission is a score as a door received it, with its numbers still in text.
type Submission struct {
	Member    []byte
	Partition string
	// Score is the first field. A submission has either it or Fields.
	Score  []byte
	Fields []NamedNumber
	// At dates the submission if Dated is set.
	At    time.Time
	Dated bool
	// Meta is JSON, or empty.
	Meta []byte
	// Operator, if set, applies to every field in place of the board's own.
	Operator Operator
	// RequestID, if not nil, makes a repeat count once. An Ephemeral one is remembered for minutes only.
	RequestID []byte
	Ephemeral bool
	// Signature is in hexadecimal, or nil.
	Signature []byte
}

// NamedNumber is one field of a Submission.
type NamedNumber struct{ Name, Number []byte }

// Update is a Submission that has been read by a board's rules.
type Update struct {
	Score Score
	// Given has bit i set if the submission holds field i.
	Given uint8
	// At is NoTime if the submission is undated.
	At       int64
	Meta     []byte
	Operator Operator
	// Verified is set once the submission's signature has been found good.
	Verified bool `json:"-"`
}

// Time returns when the update counts as made, given when it arrived.
func (u *Update) Time(arrival int64) int64 {
	if u.At == NoTime {
		return arrival
	}
	return u.At
}

var earliestTime = time.Unix(0, math.MinInt64+1)

// CheckTime verifies the date of a submission or event. The server's time is now.
func CheckTime(at time.Time, now int64) error {
	if at.Before(earliestTime) {
		return invalid("at %s is before the year 1678, the earliest that can be stored", at.Format(time.RFC3339))
	}
	if at.After(time.Unix(0, now).Add(limit.ClockSkew)) {
		return invalid("at %s is more than %v ahead of the server's clock", at.Format(time.RFC3339), limit.ClockSkew)
	}
	return nil
}

// Parse sets u from s, checking all that does not depend on the member's
// entry, except the partition. The server's time is now.
func (r *Rules) Parse(s *Submission, now int64, u *Update) error {
	*u = Update{At: NoTime, Operator: s.Operator}
	if err := CheckID("member", s.Member); err != nil {
		return err
	}
	if s.RequestID != nil {
		if err := CheckID("id", s.RequestID); err != nil {
			return err
		}
	}
	if s.Dated {
		if err := CheckTime(s.At, now); err != nil {
			return err
		}
		u.At = s.At.UnixNano()
	}
	if len(s.Meta) > 0 {
		var err error
		if u.Meta, err = compactJSON("meta", s.Meta, limit.MetaBytes); err != nil {
			return err
		}
	}
	if err := r.parseNumbers(s, u); err != nil {
		return err
	}
	return r.Check(u)
}

func (r *Rules) parseNumbers(s *Submission, u *Update) (err error) {
	switch {
	case s.Score != nil && len(s.Fields) > 0:
		return invalid("give score or fields, not both")
	case s.Score != nil:
		u.Given = 1
		u.Score[0], err = r.Criteria[0].Parse(s.Score)
		return err
	case len(s.Fields) == 0:
		return invalid("score is missing: give score, or fields with %s", r.fieldNames())
	}
	for _, given := range s.Fields {
		i := slices.IndexFunc(r.Fields, func(f FieldDefinition) bool { return f.Name == string(given.Name) })
		switch {
		case i < 0:
			return invalid("the board has no field %.80q: it has %s", string(given.Name), r.fieldNames())
		case u.Given&(1<<i) != 0:
			return invalid("field %q is given twice", r.Fields[i].Name)
		}
		u.Given |= 1 << i
		if u.Score[i], err = r.Criteria[i].Parse(given.Number); err != nil {
			return err
		}
	}
	return nil
}

// Check verifies u's operator and values against the board. Parse calls it.
func (r *Rules) Check(u *Update) error {
	if u.Operator != "" {
		if err := choose("operator", &u.Operator, Set, Best, Add); err != nil {
			return err
		}
		if r.Window != nil && u.Operator != r.Operator {
			return invalid("operator %s is refused on a board with a window, which takes only %s", u.Operator, r.Operator)
		}
		if r.Keep > 0 && u.Operator != Best {
			return invalid("operator %s is refused on a board with keep, which takes only best", u.Operator)
		}
	}
	for i := range r.Criteria {
		f := &r.Criteria[i]
		switch given := u.Given&(1<<i) != 0; {
		case r.operatorOf(f, u) == Add:
			// The bounds hold for the total.
		case given:
			if err := f.CheckBounds("the value", u.Score[i]); err != nil {
				return err
			}
		case cmp.Or(u.Operator, r.Operator) != Add:
			return invalid("field %q is missing: operator %s needs all of %s", f.Name, cmp.Or(u.Operator, r.Operator), r.fieldNames())
		}
	}
	return nil
}

func (r *Rules) operatorOf(f *Field, u *Update) Operator {
	return cmp.Or(u.Operator, f.Operator, r.Operator)
}

func (r *Rules) fieldNames() string {
	names := make([]string, len(r.Fields))
	for i, f := range r.Fields {
		names[i] = f.Name
	}
	return strings.Join(names, ", ")
}

// compactJSON returns text without insignificant space, or nil for null; key names it in the error.
func compactJSON(key string, text []byte, maxBytes int) ([]byte, error) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, text); err != nil {
		return nil, invalid("%s is not valid JSON: %v", key, err)
	}
	switch {
	case compact.Len() > maxBytes:
		return nil, problem.New(problem.TooLarge, "%s has %d bytes: the limit is %d", key, compact.Len(), maxBytes)
	case !utf8.Valid(compact.Bytes()):
		return nil, invalid("%s is not UTF-8", key)
	case compact.String() == "null":
		return nil, nil
	}
	return compact.Bytes(), nil
}
