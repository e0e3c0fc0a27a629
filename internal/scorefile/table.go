package scorefile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// header is a row taken as the names of the columns.
type header struct {
	line      int
	separator byte
	spaced    bool
	names     []string
	// For each target: the name and position of its column, or "" and -1.
	columns   []string
	positions []int
	filled    int
	twice     string // a name that two columns have and a target needs
}

// findHeader returns the first row of head that names every column needed,
// whichever separator that takes. Whatever stands above it is a title.
func findHeader(head heldLines, m mapping) (*header, error) {
	separators := []byte(",;\t")
	var nearest *header
	for i, line := range head {
		if hint := bytes.Trim(line, `"`); len(hint) == len("sep=,") && bytes.EqualFold(hint[:4], []byte("sep=")) {
			separators = hint[4:]
			continue
		}
		for _, separator := range separators {
			h := readHeader(head[i:], separator, m)
			if h == nil {
				continue
			}
			h.line = i + 1
			if len(m.missing(h.columns)) == 0 {
				if h.twice != "" {
					return nil, fmt.Errorf("line %d: two columns are named %q: rename one", h.line, h.twice)
				}
				return h, nil
			}
			if nearest == nil || h.filled > nearest.filled || h.filled == nearest.filled && len(h.names) > len(nearest.names) {
				nearest = h
			}
		}
	}
	switch {
	case nearest == nil:
		return nil, errors.New("the file has no header: start it with a line that names the columns, such as member,score")
	case strings.ContainsRune(strings.Join(nearest.names, ""), 0):
		return nil, errors.New("the file is not UTF-8 text: name its encoding with --encoding, such as utf-16le, and save a workbook as CSV first")
	}
	return nil, fmt.Errorf("line %d, taken as the header: %w", nearest.line, missingError(m.missing(nearest.columns)[0], nearest.names))
}

// readHeader returns nil if the first row of head is empty or malformed.
func readHeader(head heldLines, separator byte, m mapping) *header {
	first := head[0]
	separators := bytes.Count(first, []byte{separator})
	s := splitter{separator: separator, spaced: separators > 0 && separators == bytes.Count(first, []byte{separator, ' '})}
	cells, err := s.split(&head)
	if err != nil || allBlank(cells) {
		return nil
	}
	h := &header{separator: separator, spaced: s.spaced, columns: make([]string, len(m)), positions: slices.Repeat([]int{-1}, len(m))}
	fits := make([]fit, len(m))
	for position, cell := range cells {
		c := m.claim(string(unprotect(cell)))
		h.names = append(h.names, c.column)
		for _, t := range c.targets {
			switch {
			case c.fit > fits[t]:
				fits[t], h.columns[t], h.positions[t] = c.fit, c.column, position
				h.filled++
			case c.fit == fits[t]:
				h.twice = c.column
			}
		}
	}
	return h
}

func allBlank(cells [][]byte) bool {
	for _, cell := range cells {
		if !blank(cell) {
			return false
		}
	}
	return true
}

// table reads the rows below a header.
type table struct {
	*header
	lines    *lines
	splitter splitter
	named    int // columns up to the last that has a name
	started  bool
}

func newTable(l *lines, h *header) *table {
	named := len(h.names)
	for h.names[named-1] == "" {
		named--
	}
	return &table{header: h, lines: l, splitter: splitter{separator: h.separator, spaced: h.spaced}, named: named}
}

func (t *table) skipHeader() error {
	for t.lines.number < t.line-1 {
		if _, err := t.lines.next(); err != nil {
			return err
		}
	}
	_, err := t.splitter.split(t.lines)
	return err
}

func (t *table) next(row *rawRow) error {
	if !t.started {
		t.started = true
		if err := t.skipHeader(); err != nil {
			return err
		}
	}
	for {
		row.line = t.lines.number + 1
		cells, err := t.splitter.split(t.lines)
		switch {
		case err == nil:
		case errors.Is(err, errAfterQuote):
			return &RowError{Line: row.line, Err: err}
		case errors.Is(err, errOpenQuote):
			return fmt.Errorf("line %d: %w", row.line, err)
		default:
			return err
		}
		if !allBlank(cells) {
			return t.fill(row, cells)
		}
	}
}

func (t *table) fill(row *rawRow, cells [][]byte) error {
	if len(cells) < t.named {
		return &RowError{Line: row.line, Err: fmt.Errorf("the row that starts with %s has %d of the header's %d cells: complete or delete it", quote(cells[0]), len(cells), t.named)}
	}
	if len(cells) > len(t.names) && !allBlank(cells[len(t.names):]) {
		return &RowError{Line: row.line, Err: fmt.Errorf("the row has %d cells and the header %d: put quotes around a cell that holds %q", len(cells), len(t.names), t.separator)}
	}
	for target, position := range t.positions {
		if position >= 0 {
			text := unprotect(cells[position])
			row.cells[target] = cell{text: text, exact: target == targetMember && len(text) != len(cells[position])}
		}
	}
	return nil
}

func (t *table) column(target int) string { return t.columns[target] }

func (t *table) unused() []string {
	var unused []string
	for position, name := range t.names {
		if name != "" && !slices.Contains(t.positions, position) {
			unused = append(unused, name)
		}
	}
	return unused
}
