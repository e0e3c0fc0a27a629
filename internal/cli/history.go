package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func historyCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "history BOARD MEMBER",
		Short:             "Show a member's rank over time, and their last submissions",
		Args:              arguments(2, 2),
		ValidArgsFunction: r.completeBoard,
	}
	limit := cmd.Flags().IntP("limit", "n", 10, "how many periods, and how many snapshots, to look through")
	partition, asJSON := partitionFlag(cmd), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		history, err := c.Board(args[0]).Partition(*partition).History(cmd.Context(), args[1], *limit)
		if err != nil || *asJSON || len(history.Periods)+len(history.Snapshots)+len(history.Submissions) == 0 {
			return printResult(cmd, *asJSON, history, err, args[1]+" has no history on this board.")
		}
		return printHistory(cmd.OutOrStdout(), history)
	})
}

func printHistory(w io.Writer, history client.History) error {
	var ranks, submissions [][]string
	for _, s := range append(history.Periods, history.Snapshots...) {
		ranks = append(ranks, []string{s.Period, s.Snapshot, s.Partition, strconv.Itoa(s.Rank), strconv.Itoa(s.Total), scoreCell(s.Score, s.Fields)})
	}
	for _, s := range history.Submissions {
		submissions = append(submissions, []string{timeCell(s.At), s.Period, s.Partition, scoreCell(s.Score, s.Fields), string(s.Outcome)})
	}
	period, partition, score := column{title: "period", optional: true}, column{title: "partition", optional: true}, column{title: "score", numeric: true}
	var tables []string
	if len(ranks) > 0 {
		columns := []column{period, {title: "snapshot", optional: true}, partition, {title: "rank", numeric: true}, {title: "of", numeric: true}, score}
		tables = append(tables, formatTable(columns, ranks))
	}
	if len(submissions) > 0 {
		tables = append(tables, formatTable([]column{{title: "submitted"}, period, partition, score, {title: "outcome"}}, submissions))
	}
	_, err := io.WriteString(w, strings.Join(tables, "\n"))
	return err
}

// scoreCell names each field, as they can differ from one row of a history to the next.
func scoreCell(score client.Number, fields client.Values) string {
	if len(fields) == 0 {
		return string(score)
	}
	var parts []string
	for _, value := range fields {
		parts = append(parts, fmt.Sprintf("%s=%s", value.Field, value.Number))
	}
	return strings.Join(parts, " ")
}
