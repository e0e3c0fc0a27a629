package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"
)

// isControl reports whether a terminal may act on r rather than show it.
func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// printable spells out the control characters in users' text.
func printable(text string) string {
	return escapeControls(text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// printableLines is printable for a message of several lines.
func printableLines(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = printable(strings.ReplaceAll(line, "\t", "  "))
	}
	return strings.Join(lines, "\n")
}

func escapeControls(text string, escape func(rune) string) string {
	var out strings.Builder
	for _, r := range text {
		if isControl(r) {
			out.WriteString(escape(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// printJSON writes value on one line, with every control character escaped.
func printJSON(w io.Writer, value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	escape := func(r rune) string { return fmt.Sprintf(`\u%04x`, r) }
	_, err := fmt.Fprintln(w, escapeControls(strings.TrimSuffix(text.String(), "\n"), escape))
	return err
}

func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print JSON, for scripts")
}

type column struct {
	title   string
	numeric bool // aligned to the right
}

// printTable aligns cells by the width that they take in a terminal.
func printTable(w io.Writer, columns []column, rows [][]string) error {
	header := make([]string, len(columns))
	for i, c := range columns {
		header[i] = strings.ToUpper(c.title)
	}
	rows = append([][]string{header}, rows...)
	widths := make([]int, len(columns))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(printable(cell)))
		}
	}

	var out strings.Builder
	cells := make([]string, len(columns))
	for _, row := range rows {
		for i, cell := range row {
			if columns[i].numeric {
				cells[i] = runewidth.FillLeft(printable(cell), widths[i])
			} else {
				cells[i] = runewidth.FillRight(printable(cell), widths[i])
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// count writes a number with its noun: "1 entry", "12 entries".
func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
