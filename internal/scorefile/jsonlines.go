package scorefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"

	"github.com/valyala/fastjson"
)

// maxKeys bounds the memory for key names in a file whose keys never repeat.
const maxKeys = 1000

// jsonLines reads one object a line: flat, or shaped like a submission or an
// entry of the HTTP API, with the numbers under "fields".
type jsonLines struct {
	lines   *lines
	mapping mapping
	parser  fastjson.Parser
	claims  map[string]*claim // by key
	columns []string          // for each target, the key that filled it last
	rows    int
	nested  bool // a row had "fields"

	// For each target, in the row at hand.
	values []*fastjson.Value
	fits   []fit
	twice  string
	text   []byte
}

func newJSONLines(l *lines, m mapping) *jsonLines {
	return &jsonLines{
		lines: l, mapping: m, claims: map[string]*claim{},
		columns: make([]string, len(m)), values: make([]*fastjson.Value, len(m)), fits: make([]fit, len(m)),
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
		j.text = j.text[:0]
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
	// The parser alone lets malformed numbers and escapes through.
	value, err := j.parser.ParseBytes(line)
	if err != nil || value.Type() != fastjson.TypeObject || fastjson.ValidateBytes(line) != nil {
		cause := cmp.Or(json.Unmarshal(line, new(json.RawMessage)), errors.New("it is another kind of value, or nested too deep"))
		return fmt.Errorf("%s is not one JSON object on one line: %w", quote(line), cause)
	}
	clear(j.values)
	clear(j.fits)
	j.twice = ""
	value.GetObject().Visit(func(key []byte, value *fastjson.Value) {
		if string(key) == "fields" && value.Type() == fastjson.TypeObject {
			j.nested = true
			value.GetObject().Visit(j.offerNested)
		} else {
			c := j.claim(key)
			j.offer(c, c.fit, value)
		}
	})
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

func (j *jsonLines) offerNested(key []byte, value *fastjson.Value) {
	if c := j.claim(key); len(c.targets) > 0 && c.targets[0] >= firstField {
		j.offer(c, fitNested, value)
	}
}

func (j *jsonLines) offer(c *claim, f fit, value *fastjson.Value) {
	for _, t := range c.targets {
		switch {
		case f > j.fits[t]:
			j.fits[t], j.values[t], j.columns[t] = f, value, c.column
		case f == j.fits[t]:
			j.twice = c.column
		}
	}
}

func (j *jsonLines) cell(target int, value *fastjson.Value) (cell, error) {
	if value == nil {
		return cell{}, nil
	}
	start := len(j.text)
	j.text = value.MarshalTo(j.text) // as written, since nothing has unescaped it yet
	raw := j.text[start:]
	switch kind := value.Type(); {
	case kind == fastjson.TypeNull:
		return cell{}, nil
	case target == targetMeta:
		return cell{text: raw}, nil
	case kind == fastjson.TypeString && hasLoneSurrogate(raw):
		return cell{}, fmt.Errorf("%s holds half of a surrogate pair", quote(raw))
	case kind == fastjson.TypeString:
		return cell{text: value.GetStringBytes(), exact: target == targetMember}, nil
	case kind != fastjson.TypeNumber:
		return cell{}, fmt.Errorf("%s is neither a string nor a number", quote(raw))
	case target <= targetID && bytes.ContainsAny(raw, ".eE"):
		return cell{}, fmt.Errorf("the id %s is a number but no integer: write it as a string", quote(raw))
	}
	return cell{text: raw, exact: target != targetAt}, nil
}

// jsonEscape matches one escape or pair of them, and captures half a pair.
var jsonEscape = regexp.MustCompile(`(?i)\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f])|.)`)

// hasLoneSurrogate finds what the parser would turn into other text unasked.
func hasLoneSurrogate(raw []byte) bool {
	if bytes.IndexByte(raw, '\\') < 0 {
		return false
	}
	return slices.ContainsFunc(jsonEscape.FindAllSubmatch(raw, -1), func(match [][]byte) bool { return match[1] != nil })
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
