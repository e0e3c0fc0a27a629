package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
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
	title    string
	numeric  bool // aligned to the right
	optional bool // left out if all its cells are empty
}

// printResult writes value as JSON or else a sentence, unless the call that gave it failed with err.
func printResult(cmd *cobra.Command, asJSON bool, value any, err error, sentence string) error {
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(cmd.OutOrStdout(), value)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), printable(sentence))
	return err
}

// printItems writes items as a table, or as JSON under their name.
func printItems[T any](cmd *cobra.Command, asJSON bool, name string, items []T, columns []column, cells func(T) []string) error {
	if asJSON || len(items) == 0 {
		return printResult(cmd, asJSON, map[string]any{name: items}, nil, "There are no "+name+".")
	}
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = cells(item)
	}
	return printTable(cmd.OutOrStdout(), columns, rows)
}

// printList is printItems for items that are yet to be fetched.
func printList[T any](cmd *cobra.Command, asJSON bool, name string, list iter.Seq2[T, error], columns []column, cells func(T) []string) error {
	items, err := collect(list)
	if err != nil {
		return err
	}
	return printItems(cmd, asJSON, name, items, columns, cells)
}

func printTable(w io.Writer, columns []column, rows [][]string) error {
	_, err := io.WriteString(w, formatTable(columns, rows))
	return err
}

// formatTable aligns cells by the width that they take in a terminal.
func formatTable(columns []column, rows [][]string) string {
	header := make([]string, len(columns))
	for i, c := range columns {
		if !c.optional || slices.ContainsFunc(rows, func(row []string) bool { return row[i] != "" }) {
			header[i] = strings.ToUpper(c.title)
		}
	}
	rows = append([][]string{header}, rows...)
	widths := make([]int, len(columns))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(printable(cell)))
		}
	}

	var out strings.Builder
	for _, row := range rows {
		var cells []string
		for i, cell := range row {
			switch {
			case header[i] == "":
			case columns[i].numeric:
				cells = append(cells, runewidth.FillLeft(printable(cell), widths[i]))
			default:
				cells = append(cells, runewidth.FillRight(printable(cell), widths[i]))
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return out.String()
}

// count writes a number with its noun: "1 entry", "12 entries".
func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// printNames writes one name a line under a title, or JSON under their plural.
func printNames(cmd *cobra.Command, asJSON bool, plural, title string, names []string, err error) error {
	if err != nil {
		return err
	}
	return printItems(cmd, asJSON, plural, names, []column{{title: title}}, func(name string) []string { return []string{name} })
}

func collect[T any](items iter.Seq2[T, error]) ([]T, error) {
	all := []T{}
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}
