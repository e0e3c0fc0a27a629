package scorefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
)

// A header must start within this much of the file.
const (
	headLines = 100
	headBytes = 256 << 10
)

// Record is one row in plain values. What a row omits is empty.
type Record struct {
	Line                  int
	Member, Partition, ID []byte
	// Values has a decimal number for each field, with at most a minus sign, a
	// point and an exponent, or else inf or -inf.
	Values [][]byte
	At     time.Time
	Dated  bool
	Meta   []byte
}

// cell is a target's text in one row.
type cell struct {
	text []byte
	// exact is set when the format leaves no doubt about what the text means.
	exact bool
}

type rawRow struct {
	line  int
	cells []cell // by target
}

// format finds the targets' cells in the rows of one kind of file.
type format interface {
	next(row *rawRow) error
	column(target int) string
	unused() []string
}

// Reader yields the records of a file.
//
// A value that can be read in only one way is read so at once. At the first
// that can be read in two, a survey goes through the whole file to see which
// way the rest of its column allows.
type Reader struct {
	file     io.ReaderAt
	settings settings
	header   *header // nil for JSON Lines
	format   format
	survey   *survey // nil until needed

	row     rawRow
	record  Record
	numbers []number // by field
	date    date

	// Remarks on the rows read so far.
	unzoned, padded bool
}

// Open finds the format of a file and its header. The file is read more than
// once, and must not change meanwhile.
func Open(file io.ReaderAt, options Options) (*Reader, error) {
	s, err := options.settings()
	if err != nil {
		return nil, err
	}
	r := &Reader{file: file, settings: s, numbers: make([]number, len(s.fields))}
	r.row.cells = make([]cell, len(s.mapping))
	r.record.Values = make([][]byte, len(s.fields))
	if err := r.findFormat(); err != nil {
		return nil, err
	}
	r.format = r.rewound()
	return r, nil
}

func (r *Reader) findFormat() error {
	head, err := readHead(newLines(r.file, &r.settings))
	if err != nil {
		return err
	}
	first := slices.IndexFunc(head, func(line []byte) bool { return !blank(line) })
	if first < 0 {
		return errors.New("the file is empty")
	}
	if r.header, err = findHeader(head, r.settings.mapping); err == nil {
		return nil
	}
	if start := bytes.TrimSpace(head[first]); start[0] == '[' && (len(start) == 1 || bytes.ContainsRune(start, '{')) {
		return errors.New("the file is one JSON array: put one object on each line, as jq -c '.[]' does")
	}
	if slices.ContainsFunc(head, isObject) {
		return nil
	}
	return err
}

func isObject(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) > 0 && line[0] == '{' && bytes.IndexByte(line, 0) < 0 && (len(line) == 1 || bytes.ContainsRune(line, '"'))
}

func readHead(l *lines) (head heldLines, err error) {
	for size := 0; len(head) < headLines && size < headBytes; {
		line, err := l.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		head, size = append(head, bytes.Clone(line)), size+len(line)
	}
	return head, nil
}

// rewound starts a pass over the rows.
func (r *Reader) rewound() format {
	l := newLines(r.file, &r.settings)
	if r.header == nil {
		return newJSONLines(l, r.settings.mapping)
	}
	return newTable(l, r.header)
}

// Next returns the next record, which is valid until the call after it, or
// io.EOF. After a *RowError reading may go on; any other error ends it.
func (r *Reader) Next() (*Record, error) {
	if err := r.format.next(&r.row); err != nil {
		return nil, err
	}
	cells, record := r.row.cells, &r.record
	record.Line = r.row.line
	record.Member, record.Partition, record.ID = cells[targetMember].text, cells[targetPartition].text, cells[targetID].text
	record.Meta = bytes.TrimSpace(cells[targetMeta].text)
	if err := r.checkMember(cells[targetMember]); err != nil {
		return nil, err
	}
	var err error
	for field := range record.Values {
		if record.Values[field], err = r.readNumber(field); err != nil {
			return nil, err
		}
	}
	at := bytes.TrimSpace(cells[targetAt].text)
	if record.At, record.Dated = (time.Time{}), len(at) > 0; record.Dated {
		if record.At, err = r.readTime(at); err != nil {
			return nil, err
		}
	}
	return record, nil
}

// Remarks tells what a user may not expect about how the rows so far were read.
func (r *Reader) Remarks() []string {
	var remarks []string
	if unused := slices.DeleteFunc(r.format.unused(), func(name string) bool { return name == "rank" }); len(unused) > 0 {
		remarks = append(remarks, fmt.Sprintf("Columns not imported: %s. --map TARGET=COLUMN takes one.", quoteAll(unused)))
	}
	if r.unzoned {
		remarks = append(remarks, "Times without an offset were read as UTC. --timezone names another zone.")
	}
	if r.padded {
		remarks = append(remarks, "Some members begin or end with a space. It is kept as part of the id.")
	}
	return remarks
}
