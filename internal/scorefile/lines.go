package scorefile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxRowBytes bounds one row with all the columns that are not imported.
const maxRowBytes = 1 << 20

// lineSource yields lines without their ends, and io.EOF after the last.
type lineSource interface {
	next() ([]byte, error)
}

// lines splits a file into lines of valid UTF-8.
type lines struct {
	scanner *bufio.Scanner
	number  int // of the line returned last
	// decoded is set when the text passed through a decoder. Decoders put
	// U+FFFD for what they cannot read, so only in UTF-8 is it the user's text.
	decoded bool
}

func newLines(file io.ReaderAt, s *settings) *lines {
	text := transform.NewReader(bufio.NewReaderSize(io.NewSectionReader(file, 0, math.MaxInt64), 64<<10), unicode.BOMOverride(s.decoder()))
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, 64<<10), maxRowBytes)
	scanner.Split(SplitLine)
	var first [1]byte
	_, _ = file.ReadAt(first[:], 0) // the scanner meets the same error
	return &lines{scanner: scanner, decoded: s.encoding != nil || first[0] >= 0xFE}
}

func (l *lines) next() ([]byte, error) {
	if !l.scanner.Scan() {
		switch err := l.scanner.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			return nil, fmt.Errorf("line %d is over %d MiB long: put each row on a line of its own", l.number+1, maxRowBytes>>20)
		case err != nil:
			return nil, err
		}
		return nil, io.EOF
	}
	l.number++
	line := l.scanner.Bytes()
	if !utf8.Valid(line) || l.decoded && bytes.ContainsRune(line, utf8.RuneError) {
		return nil, fmt.Errorf("line %d holds bytes that are not text in the encoding used: name the file's own with --encoding, such as gbk, shift_jis or windows-1252, and save a workbook as CSV first", l.number)
	}
	return line, nil
}

// SplitLine ends a line at LF, CRLF or CR.
func SplitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for i, c := range data {
		switch {
		case c > '\r':
		case c == '\n':
			return i + 1, data[:i], nil
		case c != '\r':
		case i+1 < len(data) && data[i+1] == '\n':
			return i + 2, data[:i], nil
		case i+1 < len(data) || atEOF:
			return i + 1, data[:i], nil
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// heldLines are lines in memory.
type heldLines [][]byte

func (h *heldLines) next() ([]byte, error) {
	if len(*h) == 0 {
		return nil, io.EOF
	}
	line := (*h)[0]
	*h = (*h)[1:]
	return line, nil
}

func blank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }
