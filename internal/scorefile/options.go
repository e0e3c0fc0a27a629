// Package scorefile reads scores from CSV, TSV and JSON Lines as people and
// spreadsheets save them, and writes files that it reads back unchanged. It
// turns spellings into plain values; whether a board takes them is not its job.
package scorefile

import (
	"fmt"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Field is one of the numbers that a row may carry.
type Field struct {
	Name string
	// Thousandths tells whether the field can hold three decimals, which is
	// what makes 1.234 a plausible fraction.
	Thousandths bool
}

// Options say what to look for in a file and settle what it leaves open. Each
// of the strings is empty or the value of the flag that errors refer to.
type Options struct {
	Fields []Field
	// Map names the column of a target: member, partition, id, at, meta or a
	// field. An empty name leaves the target unfilled.
	Map          map[string]string
	Encoding     string
	DecimalMark  string
	DateOrder    string
	Timezone     string
	RepeatedHour string
}

// settings are Options that have been checked.
type settings struct {
	fields  []Field
	mapping mapping
	// encoding is nil for UTF-8, which needs no decoder.
	encoding encoding.Encoding
	marks    readings
	orders   readings
	zone     zone
}

func (o Options) settings() (s settings, err error) {
	s.fields = o.Fields
	if s.mapping, err = newMapping(o.Fields, o.Map); err != nil {
		return s, err
	}
	if o.Encoding != "" {
		if s.encoding, err = htmlindex.Get(o.Encoding); err != nil {
			return s, fmt.Errorf("--encoding %q is unknown: use a name such as gbk, big5, shift_jis, euc-kr or windows-1252", o.Encoding)
		}
		if s.encoding == unicode.UTF8 {
			s.encoding = nil
		}
	}
	var known bool
	if s.marks, known = decimalMarks[o.DecimalMark]; !known {
		return s, fmt.Errorf("--decimal-mark is %q: use point or comma", o.DecimalMark)
	}
	if s.orders, known = dateOrders[o.DateOrder]; !known {
		return s, fmt.Errorf("--date-order is %q: use dmy, mdy or ymd", o.DateOrder)
	}
	if s.zone.repeatedHour, known = repeatedHours[o.RepeatedHour]; !known {
		return s, fmt.Errorf("--repeated-hour is %q: use first or second", o.RepeatedHour)
	}
	if s.zone.location, err = time.LoadLocation(o.Timezone); err != nil {
		return s, fmt.Errorf("--timezone %q is unknown: use a name such as Asia/Shanghai or UTC", o.Timezone)
	}
	s.zone.named = o.Timezone != ""
	return s, nil
}

func (s *settings) decoder() transform.Transformer {
	if s.encoding == nil {
		return transform.Nop
	}
	return s.encoding.NewDecoder()
}

// readings is a set of ways to read a spelling, one bit for each.
type readings uint8

// RowError is a fault in one row. The rows after it can still be read.
type RowError struct {
	Line int
	// Column is empty when the fault is not in one cell.
	Column string
	Err    error
}

func (e *RowError) Error() string { return place(e.Line, e.Column) + ": " + e.Err.Error() }

func (e *RowError) Unwrap() error { return e.Err }

func place(line int, column string) string {
	if column == "" {
		return fmt.Sprintf("line %d", line)
	}
	return fmt.Sprintf("line %d, column %q", line, column)
}

// quote shows a value from the file without letting it flood or steer a terminal.
func quote(text []byte) string {
	const shown = 60
	if len(text) > shown {
		return fmt.Sprintf("%.*q...", shown, text)
	}
	return fmt.Sprintf("%q", text)
}
