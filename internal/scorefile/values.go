package scorefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"
)

// survey is what the file as a whole says about how to read its values.
type survey struct {
	// allowed holds, by target, the readings that suit the whole column. It is
	// zero for a column that mixes them.
	allowed  []readings
	lastLine int
}

func (r *Reader) surveyed() (*survey, error) {
	if r.survey != nil {
		return r.survey, nil
	}
	s := &survey{allowed: make([]readings, len(r.row.cells))}
	for target := range s.allowed {
		s.allowed[target] = ^readings(0)
	}
	var (
		n   number
		d   date
		row = rawRow{cells: make([]cell, len(r.row.cells))}
	)
	for rows := r.rewound(); ; {
		if err := rows.next(&row); errors.Is(err, io.EOF) {
			r.survey = s
			return s, nil
		} else if _, skippable := errors.AsType[*RowError](err); skippable {
			continue
		} else if err != nil {
			return nil, err
		}
		s.lastLine = row.line
		for target, c := range row.cells {
			var valid readings
			switch text := bytes.TrimSpace(c.text); {
			case len(text) == 0 || c.exact:
			case target == targetAt:
				valid = d.read(text)
			case target >= firstField && !isInteger(text):
				valid = n.read(text)
			}
			if valid != 0 {
				s.allowed[target] &= valid
			}
		}
	}
}

// badCell refuses one row.
func (r *Reader) badCell(target int, format string, args ...any) error {
	return &RowError{Line: r.row.line, Column: r.format.column(target), Err: fmt.Errorf(format, args...)}
}

// ambiguous ends the reading: the row is not bad, so it must not be skipped.
func (r *Reader) ambiguous(target int, format string, args ...any) error {
	return fmt.Errorf("%s: %w", place(r.row.line, r.format.column(target)), fmt.Errorf(format, args...))
}

// checkMember keeps what a spreadsheet made from being taken for a member.
func (r *Reader) checkMember(member cell) error {
	text := member.text
	if member.exact || len(text) == 0 {
		return nil
	}
	r.padded = r.padded || text[0] == ' ' || text[len(text)-1] == ' '
	if isRounded(text) {
		return r.badCell(targetMember, `%s looks like a long id that a spreadsheet has rounded: save the column as text, or write ="%s" if it is the id`, quote(text), text)
	}
	if !namesTotal(text) {
		return nil
	}
	s, err := r.surveyed()
	if err != nil || s.lastLine != r.row.line {
		return err
	}
	return r.badCell(targetMember, `the last row, %s, looks like a row of totals: delete it, or write ="%s" if it is a member`, quote(text), text)
}

func (r *Reader) readNumber(field int) ([]byte, error) {
	target, n := firstField+field, &r.numbers[field]
	c := r.row.cells[target]
	if c.exact || isInteger(c.text) {
		return c.text, nil
	}
	text := bytes.TrimSpace(c.text)
	if len(text) == 0 {
		return nil, nil
	}
	valid := n.read(text)
	marks := valid & r.settings.marks
	switch {
	case string(text) == "inf" || string(text) == "-inf": // from a sorted set; the board says whether it takes them
		return text, nil
	case valid == 0:
		return nil, r.badCell(target, "%s is not a number: write one such as 1200 or -3.5", quote(text))
	case marks == 0:
		return nil, r.badCell(target, "%s is not a number under the --decimal-mark given", quote(text))
	}
	if plain, agreed := n.under(marks); agreed {
		return plain, nil
	}
	s, err := r.surveyed()
	if err != nil {
		return nil, err
	}
	if marks &= s.allowed[target]; marks != 0 {
		if plain, agreed := n.under(marks); agreed {
			return plain, nil
		}
		// Where commas part the cells, as in JSON, a point is the decimal mark.
		if (r.header == nil || r.header.separator == ',') && r.settings.fields[field].Thousandths && bytes.ContainsRune(n.ascii, '.') {
			return n.point, nil
		}
	}
	return nil, r.ambiguous(target, "%s is %s with --decimal-mark point and %s with --decimal-mark comma, and the rest of the column does not tell: give one of them", quote(text), n.point, n.comma)
}

func (r *Reader) readTime(text []byte) (time.Time, error) {
	if t, ok := parseInstant(text); ok {
		return t, nil
	}
	day, err := r.readDay(text)
	if err != nil {
		return day, err
	}
	wall := day.Add(r.date.clock)
	if r.date.zoned {
		return wall, nil
	}
	r.unzoned = !r.settings.zone.named
	t, err := r.settings.zone.instant(wall, !r.date.hasClock)
	switch {
	case errors.Is(err, errRepeatedHour):
		return t, r.ambiguous(targetAt, "%s: %w", quote(text), err)
	case err != nil:
		return t, r.badCell(targetAt, "%s: %w", quote(text), err)
	}
	return t, nil
}

func (r *Reader) readDay(text []byte) (time.Time, error) {
	valid := r.date.read(text)
	orders := valid & r.settings.orders
	switch {
	case valid == 0 && leadingDigits(text) == len("45000"):
		return time.Time{}, r.badCell(targetAt, "%s looks like a spreadsheet's day count: format the column as dates and save the file again", quote(text))
	case valid == 0:
		return time.Time{}, r.badCell(targetAt, "%s is not a date: write one such as 2024-01-31, 2024-01-31T18:30:00Z or Unix time", quote(text))
	case orders == 0:
		return time.Time{}, r.badCell(targetAt, "%s is not a date in the --date-order given", quote(text))
	}
	if day, agreed := r.date.under(orders); agreed {
		return day, nil
	}
	s, err := r.surveyed()
	if err != nil {
		return time.Time{}, err
	}
	if orders &= s.allowed[targetAt]; orders != 0 {
		if day, agreed := r.date.under(orders); agreed {
			return day, nil
		}
	}
	return time.Time{}, r.ambiguous(targetAt, "%s can be read as more than one day, and the rest of the column does not tell which: give --date-order dmy, mdy or ymd", quote(text))
}
