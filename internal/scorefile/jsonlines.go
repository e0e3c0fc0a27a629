package scorefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/go-faster/jx"

	"github.com/laurel/laurel/internal/strictjson"
)

// maxKeys bounds the memory for key names in a file whose keys never repeat.
const maxKeys = 1000

// jsonLines reads one object a line: flat, or shaped like a submission or an
// entry of the HTTP API, with the numbers under "fields".
type jsonLines struct {
	lines   *lines
	mapping mapping
	decoder jx.Decoder
	claims  map[string]*claim // by key
	columns []string          // for each target, the key that filled it last
	rows    int
	nested  bool // a row had "fields"

	// For each target, in the row at hand.
	values []jx.Raw
	fits   []fit
	twice  string
	meta   bytes.Buffer
}

func newJSONLines(l *lines, m mapping) *jsonLines {
	return &jsonLines{
		lines: l, mapping: m, claims: map[string]*claim{},
		columns: make([]string, len(m)), values: make([]jx.Raw, len(m)), fits: make([]fit, len(m)),
	}
}

func (j *jsonLines) next(row *rawRow) error {
	for {
		line, err := j.lines.next()
		if err != nil {
			return j.finish(err)
		}
		// A saved reply of the export route ends with a line that is no entry.
		if blank(line) || bytes.HasPrefix(line, []byte(`{"end":true,`)) {
			continue
		}
		row.line = j.lines.number
		if err := j.parse(line); err != nil {
			return &RowError{Line: row.line, Err: err}
		}
		j.rows++
		for target, value := range j.values {
			if row.cells[target], err = j.cell(target, value); err != nil {
				return &RowError{Line: row.line, Column: j.columns[target], Err: err}
			}
		}
		return nil
	}
}

// finish does at the end of the file what a header does at its start.
func (j *jsonLines) finish(err error) error {
	if missing := j.mapping.missing(j.columns); errors.Is(err, io.EOF) && j.rows > 0 && len(missing) > 0 {
		return missingError(missing[0], slices.Sorted(maps.Keys(j.claims)))
	}
	return err
}

func (j *jsonLines) parse(line []byte) error {
	clear(j.values)
	clear(j.fits)
	j.twice = ""
	d := &j.decoder
	d.ResetBytes(line)
	if d.ObjBytes(j.offerOuter) != nil || d.Next() != jx.Invalid || !errors.Is(d.Skip(), io.EOF) {
		// The standard library words a fault better.
		cause := cmp.Or(json.Unmarshal(line, new(json.RawMessage)), errors.New("it is another kind of value"))
		return fmt.Errorf("%s is not one JSON object on one line: %w", quote(line), cause)
	}
	if j.twice != "" {
		return fmt.Errorf("the key %q is given twice", j.twice)
	}
	return nil
}

func (j *jsonLines) claim(key []byte) *claim {
	c := j.claims[string(key)]
	if c == nil {
		c = new(j.mapping.claim(string(key)))
		if len(j.claims) < maxKeys {
			j.claims[string(key)] = c
		}
	}
	return c
}

func (j *jsonLines) offerOuter(d *jx.Decoder, key []byte) error {
	if string(key) == "fields" && d.Next() == jx.Object {
		j.nested = true
		return d.ObjBytes(j.offerNested)
	}
	c := j.claim(key)
	return j.offer(d, c, c.fit)
}

func (j *jsonLines) offerNested(d *jx.Decoder, key []byte) error {
	if c := j.claim(key); len(c.targets) > 0 && c.targets[0] >= firstField {
		return j.offer(d, c, fitNested)
	}
	return d.Skip()
}

// offer gives the next value to those of a claim's targets that have none that fits better.
func (j *jsonLines) offer(d *jx.Decoder, c *claim, f fit) error {
	d.Next() // passes the spaces before the value
	value, err := d.Raw()
	for _, t := range c.targets {
		switch {
		case f > j.fits[t]:
			j.fits[t], j.values[t], j.columns[t] = f, value, c.column
		case f == j.fits[t]:
			j.twice = c.column
		}
	}
	return err
}

func (j *jsonLines) cell(target int, raw jx.Raw) (cell, error) {
	if raw == nil {
		return cell{}, nil
	}
	switch kind := raw.Type(); {
	case kind == jx.Null:
		return cell{}, nil
	case target == targetMeta:
		j.meta.Reset()
		err := json.Compact(&j.meta, raw)
		return cell{text: j.meta.Bytes()}, err
	case kind == jx.String:
		text, err := unquote(raw)
		return cell{text: text, exact: target == targetMember}, err
	case kind != jx.Number:
		return cell{}, fmt.Errorf("%s is neither a string nor a number", quote(raw))
	case target <= targetID && bytes.ContainsAny(raw, ".eE"):
		return cell{}, fmt.Errorf("the id %s is a number but no integer: write it as a string", quote(raw))
	}
	return cell{text: raw, exact: target != targetAt}, nil
}

func unquote(raw []byte) ([]byte, error) {
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1], nil
	}
	if err := strictjson.CheckUnicode("the text", raw); err != nil {
		return nil, err
	}
	return jx.DecodeBytes(raw).StrAppend(nil)
}

func (j *jsonLines) column(target int) string { return j.columns[target] }

func (j *jsonLines) unused() []string {
	var unused []string
	for key, c := range j.claims {
		// An entry with several fields repeats the first as "score".
		if len(c.targets) == 0 && (key != "score" || !j.nested) {
			unused = append(unused, key)
		}
	}
	slices.Sort(unused)
	return unused
}
