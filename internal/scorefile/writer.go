package scorefile

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/laurel/laurel/client"
)

// byteOrderMark is what makes Excel read a CSV file as UTF-8.
const byteOrderMark = "\ufeff"

// WriteCSV writes a board's entries under a header, with every id in a form
// that a spreadsheet leaves as text.
func WriteCSV(w io.Writer, board client.Definition, entries iter.Seq2[client.Entry, error]) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	if _, err := buffered.WriteString(byteOrderMark); err != nil {
		return err
	}
	out := csv.NewWriter(buffered)
	partitioned := board.Partitions != "none"

	cells := []string{"rank", "member"}
	for _, field := range board.Fields {
		cells = append(cells, protect(field.Name))
	}
	if cells = append(cells, "at", "meta"); partitioned {
		cells = append(cells, "partition")
	}
	if err := out.Write(cells); err != nil {
		return err
	}
	for entry, err := range entries {
		if err != nil {
			return err
		}
		cells = append(cells[:0], strconv.Itoa(entry.Rank), protect(entry.Member), string(entry.Score))
		// An archive has the fields of its time. Since then they can have been renamed or appended to, never moved.
		for i := 1; i < len(board.Fields); i++ {
			if cells = append(cells, "0"); i < len(entry.Fields) {
				cells[len(cells)-1] = string(entry.Fields[i].Number)
			}
		}
		if cells = append(cells, timeCell(entry.At), metaCell(string(entry.Meta))); partitioned {
			cells = append(cells, protect(entry.Partition))
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func timeCell(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339Nano)
}

func metaCell(meta string) string {
	if meta == "" || strings.ContainsAny(meta[:1], `{["`) {
		return meta
	}
	return protect(meta)
}

// WriteJSONLines writes each entry as the HTTP API gives it.
func WriteJSONLines(w io.Writer, entries iter.Seq2[client.Entry, error]) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	for entry, err := range entries {
		if err != nil {
			return err
		}
		if err := encoder.Encode(&entry); err != nil {
			return err
		}
	}
	return buffered.Flush()
}
