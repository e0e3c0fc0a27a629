package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func sendCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "send {TYPE MEMBER [DATA] | FILE}",
		Short: "Send an event, or a JSON Lines file of them, to the boards that they feed",
		Long: "Send one event, or a JSON Lines file of them (- is standard input), to the boards that they feed.\n\n" +
			"Every line of a file is checked before any is sent. Lines without an id get one from the file's content,\n" +
			"so a run that was interrupted can be repeated, within a day, and counts no event twice.",
		Example: `  laurel send match_end ann '{"kills": 7, "win": true}' --id match-7` + "\n  laurel send matches.jsonl",
		Args:    arguments(1, 3),
	}
	flags := cmd.Flags()
	id := flags.String("id", "", "the event's `ID`, which makes a repeat count once")
	at := flags.Time("at", time.Time{}, []string{time.RFC3339Nano}, "when the event happened, as a `TIME` like 2027-01-02T15:04:05Z")
	again := flags.Bool("again", false, "apply anew the lines without an id of a file that was sent before")
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		switch fromFile := len(args) == 1; {
		case fromFile && (flags.Changed("id") || flags.Changed("at")):
			return errors.New("--id and --at are for one event: in a file, give each line its own")
		case fromFile:
			return sendFile(cmd, c, args[0], *again, *asJSON)
		case *id == "" && flags.Changed("id"):
			return errEmptyID
		}
		event := client.Event{Type: args[0], Member: args[1], ID: *id, At: *at}
		if len(args) == 3 {
			if event.Data = json.RawMessage(args[2]); !json.Valid([]byte(args[2])) {
				return fmt.Errorf(`the data %s is not JSON: write it like '{"kills": 7}'`, args[2])
			}
		}
		result, err := c.Send(cmd.Context(), event)
		if err != nil {
			return err
		}
		return cmp.Or(printEffects(cmd, *asJSON, result), result.Err())
	})
}

func printEffects(cmd *cobra.Command, asJSON bool, result client.EventResult) error {
	switch {
	case result.Outcome == client.Duplicate:
		return printResult(cmd, asJSON, result, nil, "duplicate: this event has been counted before")
	case asJSON || len(result.Boards) == 0:
		return printResult(cmd, asJSON, result, nil, "No board's feed takes this event.")
	}
	var rows [][]string
	for _, effect := range result.Boards {
		rows = append(rows, []string{effect.Board, effect.Partition, effect.Member, string(cmp.Or(effect.Outcome, client.Refused))})
	}
	columns := []column{{title: "board"}, {title: "partition", optional: true}, {title: "member", optional: true}, {title: "outcome"}}
	return printTable(cmd.OutOrStdout(), columns, rows)
}
