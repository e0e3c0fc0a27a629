package scorefile

import (
	"bytes"
	"errors"
	"io"
)

var (
	errOpenQuote  = errors.New("a quote opens a cell and is not closed where the cell ends: double any quote that is part of the text")
	errAfterQuote = errors.New("text follows the closing quote of a cell: quote the whole cell and double the quotes inside it")
)

// splitter cuts rows into cells by the rules of RFC 4180, except that a quote
// in the middle of a cell is plain text. Unlike encoding/csv it allocates
// nothing for a row and works on lines that end in a lone CR.
type splitter struct {
	separator byte
	// spaced is set when one space belongs to each separator, as in "a, b".
	spaced bool
	cells  [][]byte
	text   []byte // backs the cells of a row that has quotes
}

// split reads one row. Its cells are valid until the next call.
func (s *splitter) split(source lineSource) ([][]byte, error) {
	line, err := source.next()
	if err != nil {
		return nil, err
	}
	s.cells = s.cells[:0]
	if s.spaced || bytes.IndexByte(line, '"') >= 0 {
		return s.splitQuoted(line, source)
	}
	start := 0
	for i, c := range line {
		if c == s.separator {
			s.cells = append(s.cells, line[start:i])
			start = i + 1
		}
	}
	s.cells = append(s.cells, line[start:])
	return s.cells, nil
}

func (s *splitter) splitQuoted(rest []byte, source lineSource) (cells [][]byte, err error) {
	s.text = s.text[:0]
	for more := true; more; {
		start := len(s.text)
		quoted := len(rest) > 0 && rest[0] == '"'
		if quoted {
			if rest, err = s.unquote(rest[1:], source); err != nil {
				return nil, err
			}
		}
		var plain []byte
		plain, rest, more = bytes.Cut(rest, []byte{s.separator})
		switch {
		case !quoted:
			s.text = append(s.text, plain...)
		case blank(plain):
		case bytes.IndexByte(s.text, '\n') >= 0:
			// The quote has swallowed lines that were most likely rows.
			return nil, errOpenQuote
		default:
			return nil, errAfterQuote
		}
		s.cells = append(s.cells, s.text[start:])
		if s.spaced {
			rest = bytes.TrimPrefix(rest, []byte{' '})
		}
	}
	return s.cells, nil
}

// unquote copies a cell up to its closing quote, which may stand on a later
// line, and returns what follows the quote.
func (s *splitter) unquote(rest []byte, source lineSource) ([]byte, error) {
	for {
		inside, after, closed := bytes.Cut(rest, []byte{'"'})
		s.text = append(s.text, inside...)
		switch {
		case closed && len(after) > 0 && after[0] == '"':
			s.text = append(s.text, '"')
			rest = after[1:]
		case closed:
			return after, nil
		default:
			s.text = append(s.text, '\n')
			var err error
			if rest, err = source.next(); errors.Is(err, io.EOF) || len(s.text) > maxRowBytes {
				return nil, errOpenQuote
			} else if err != nil {
				return nil, err
			}
		}
	}
}
