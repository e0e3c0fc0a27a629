package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/laurel/laurel/client"
)

const clearScreen = "\x1b[H\x1b[2J"

// watchTop prints the top whenever it changes: in place on a terminal, and one after another elsewhere.
func watchTop(cmd *cobra.Command, board client.Board, w client.Watch, asJSON bool) error {
	out, between := cmd.OutOrStdout(), "\n"
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		between = clearScreen
	}
	for view, err := range board.Watch(cmd.Context(), w) {
		if cmd.Context().Err() != nil {
			break // a signal is the way to stop
		} else if err != nil {
			return err
		}
		// One write, so that the screen does not flicker.
		var frame bytes.Buffer
		if asJSON {
			err = json.NewEncoder(&frame).Encode(view)
		} else {
			frame.WriteString(between)
			err = printView(&frame, view, w.Member)
		}
		if err == nil {
			_, err = frame.WriteTo(out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func printView(frame *bytes.Buffer, view client.View, member string) error {
	entries, summary := view.Top.Entries, pageSummary(view.Top)
	switch {
	case member == "" || slices.ContainsFunc(entries, func(e client.Entry) bool { return e.Member == member }):
	case view.Member == nil:
		summary += fmt.Sprintf("; %s is not ranked", member)
	default:
		entries = append(slices.Clip(entries), *view.Member)
	}
	return printEntries(frame, entries, summary)
}
