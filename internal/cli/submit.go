package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

var errEmptyID = errors.New("--id is empty, so a repeat would count twice: give an id, or leave the flag out")

func submitCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "submit BOARD MEMBER SCORE...",
		Short:             "Submit a score",
		Long:              "Submit a score. On a board with several fields, give the numbers in the fields' order, or as FIELD=NUMBER.",
		Example:           "  laurel submit arena ann 90\n  laurel submit golf bob -4\n  laurel submit speedrun cy stars=118 seconds=61.25",
		Args:              arguments(3, math.MaxInt),
		ValidArgsFunction: r.completeBoard,
	}
	flags := cmd.Flags()
	id := flags.String("id", "", "a request `ID`, which makes a repeat of this submission count once")
	at := flags.Time("at", time.Time{}, []string{time.RFC3339Nano}, "when the score was made, as a `TIME` like 2027-01-02T15:04:05Z")
	meta := flags.String("meta", "", "`JSON` to keep with the entry")
	operator := flags.String("operator", "", "set, best or add, in place of the board's operator")
	secret := flags.String("board-secret", "", "sign with this `SECRET`, best given as LAUREL_BOARD_SECRET")
	partition, asJSON := partitionFlag(cmd), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		if *meta != "" && !json.Valid([]byte(*meta)) {
			return fmt.Errorf(`--meta %s is not JSON: write it like --meta '{"level": 3}'`, *meta)
		}
		if *id == "" && flags.Changed("id") { // such as an unset shell variable
			return errEmptyID
		}
		board := c.Board(args[0]).Partition(*partition).Signed(*secret)
		s := client.Submission{Member: args[1], ID: *id, At: *at, Meta: json.RawMessage(*meta), Operator: client.Operator(*operator)}
		if err := setScore(cmd.Context(), &s, board, args[2:]); err != nil {
			return err
		}
		result, err := board.Submit(cmd.Context(), s)
		if err != nil {
			return err
		}
		return printReceipt(cmd, *asJSON, result)
	})
}

func printReceipt(cmd *cobra.Command, asJSON bool, result client.Result) error {
	switch {
	case asJSON:
		return printJSON(cmd.OutOrStdout(), result)
	case result.Rank == 0:
		return printEntries(cmd.OutOrStdout(), nil, fmt.Sprintf("%s: %s is not ranked", result.Outcome, result.Member))
	}
	summary := fmt.Sprintf("%s: rank %d of %d", result.Outcome, result.Rank, result.Total) + inPeriod(result.Period)
	if result.PreviousRank != 0 && result.PreviousRank != result.Rank {
		summary += fmt.Sprintf(", from %d", result.PreviousRank)
	}
	return printEntries(cmd.OutOrStdout(), []client.Entry{result.Entry}, summary)
}

func setScore(ctx context.Context, s *client.Submission, board client.Board, numbers []string) error {
	if len(numbers) == 1 && !strings.Contains(numbers[0], "=") {
		s.Score = client.Number(numbers[0])
		return nil
	}
	definition, err := board.Definition(ctx)
	if err != nil {
		return err
	}
	if len(numbers) > len(definition.Fields) {
		return fmt.Errorf("board %q has %s, and %d numbers were given", definition.ID, count(len(definition.Fields), "field", "fields"), len(numbers))
	}
	for i, number := range numbers {
		field := definition.Fields[i].Name
		if at := strings.LastIndexByte(number, '='); at >= 0 {
			field, number = number[:at], number[at+1:]
		}
		if s.Fields.Get(field) != "" {
			return fmt.Errorf("field %q is given twice", field)
		}
		s.Fields = append(s.Fields, client.Value{Field: field, Number: client.Number(number)})
	}
	return nil
}
