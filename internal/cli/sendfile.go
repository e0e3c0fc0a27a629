package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/events"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/scorefile"
)

// A batch of events stays within the server's limits, whatever boards they reach and however their text is escaped.
const (
	sendEvents = limit.EventEffects / limit.FedBoards
	sendBytes  = limit.BodyBytes / 8
)

// sendSummary counts a file's events. Refused ones include those that some boards took.
type sendSummary struct {
	Applied   int `json:"applied"`
	Duplicate int `json:"duplicate"`
	Unfed     int `json:"unfed"`
	Refused   int `json:"refused"`
}

// eventSender sends a file's events in batches.
type eventSender struct {
	cmd    *cobra.Command
	client *client.Client
	batch  []client.Event
	lines  []int
	bytes  int
	sendSummary
}

func sendFile(cmd *cobra.Command, c *client.Client, path string, again, asJSON bool) error {
	file, err := openRereadable(cmd.Context(), path, cmd.InOrStdin())
	if err != nil {
		return err
	}
	defer file.Close()

	content := sha256.New()
	if again {
		fmt.Fprint(content, rand.Text())
	}
	err = eachEvent(file, func(_ int, text []byte, _ events.Event) error {
		_, err := content.Write(text)
		return cmp.Or(err, cmd.Context().Err())
	})
	if err != nil {
		return fmt.Errorf("no event was sent: %w", err)
	}

	s := eventSender{cmd: cmd, client: c}
	digest, n := content.Sum(nil)[:16], 0
	err = eachEvent(file, func(line int, text []byte, e events.Event) error {
		n++
		event := client.Event{Type: e.Type, Member: e.Member, At: e.At, Data: json.RawMessage(e.Data)}
		event.ID = cmp.Or(e.ID, fmt.Sprintf("%x-%d", digest, n))
		s.batch, s.lines, s.bytes = append(s.batch, event), append(s.lines, line), s.bytes+len(text)
		if len(s.batch) < sendEvents && s.bytes < sendBytes {
			return nil
		}
		return s.flush()
	})
	if err == nil && len(s.batch) > 0 {
		err = s.flush()
	}
	sentence := fmt.Sprintf("Sent %s: %d applied, %d duplicate, %d taken by no feed, %d refused.",
		count(n, "event", "events"), s.Applied, s.Duplicate, s.Unfed, s.Refused)
	if err := printResult(cmd, asJSON, s.sendSummary, err, sentence); err != nil || s.Refused == 0 {
		return err
	}
	return fmt.Errorf("%s refused, by one board or by all", count(s.Refused, "event was", "events were"))
}

func (s *eventSender) flush() error {
	err := s.send(s.batch, s.lines)
	s.batch, s.lines, s.bytes = s.batch[:0], s.lines[:0], 0
	return err
}

// send halves a batch whose formulas are too much work, which only the server can tell.
func (s *eventSender) send(batch []client.Event, lines []int) error {
	const listed = 20
	results, err := s.client.SendBatch(s.cmd.Context(), batch)
	if half := len(batch) / 2; half > 0 && errors.Is(err, client.ErrTooLarge) {
		if err := s.send(batch[:half], lines[:half]); err != nil {
			return err
		}
		return s.send(batch[half:], lines[half:])
	} else if err != nil {
		return fmt.Errorf("stopped at line %d: %w", lines[0], err)
	}
	for i, result := range results {
		switch err := result.Err(); {
		case err != nil:
			if s.Refused++; s.Refused <= listed {
				fmt.Fprintf(s.cmd.ErrOrStderr(), "line %d: %s\n", lines[i], printableLines(err.Error()))
			}
		case result.Outcome == client.Duplicate:
			s.Duplicate++
		case len(result.Boards) == 0:
			if s.Unfed++; s.Unfed == 1 {
				fmt.Fprintf(s.cmd.ErrOrStderr(), "line %d: no board's feed takes this %q event\n", lines[i], batch[i].Type)
			}
		default:
			s.Applied++
		}
	}
	return nil
}

// eachEvent reads a JSON Lines file from its start.
func eachEvent(file io.ReaderAt, visit func(line int, text []byte, e events.Event) error) error {
	lines := bufio.NewScanner(transform.NewReader(io.NewSectionReader(file, 0, math.MaxInt64), unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, 2*limit.EventBytes)
	lines.Split(scorefile.SplitLine)
	line := 1
	for ; lines.Scan(); line++ {
		text := bytes.Clone(bytes.TrimSpace(lines.Bytes()))
		if len(text) == 0 {
			continue
		}
		event, err := events.Parse(text)
		if err != nil {
			return fmt.Errorf("line %d: %w (the file needs one event on each line, in UTF-8)", line, err)
		}
		if err := visit(line, text, event); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than an event may be, %d bytes: put each event on a line of its own", line, limit.EventBytes)
	}
	return lines.Err()
}
