package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func boardsCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "boards [BOARD]",
		Short:             "List the boards, or the partitions of one",
		Args:              arguments(0, 1),
		ValidArgsFunction: r.completeBoard,
	}
	board, asJSON := momentFlags(cmd), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		if len(args) == 1 {
			return listPartitions(cmd, board(c, args[0]), *asJSON)
		}
		return listBoards(cmd, c, *asJSON)
	})
}

func listBoards(cmd *cobra.Command, c *client.Client, asJSON bool) error {
	boards, err := collect(c.Boards(cmd.Context()))
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(cmd.OutOrStdout(), map[string]any{"boards": boards})
	case len(boards) == 0:
		_, err := fmt.Fprintln(cmd.OutOrStdout(), "There are no boards yet. Create some with `laurel apply FILE`.")
		return err
	}
	var rows [][]string
	for _, b := range boards {
		var fields []string
		for _, field := range b.Fields {
			fields = append(fields, field.Name+" "+field.Order)
		}
		access := "key"
		if b.Public {
			access = "public"
		}
		rows = append(rows, []string{b.ID, b.Title, strings.Join(fields, ", "), string(b.Operator), b.Ranking, b.Partitions, timing(b), access})
	}
	return printTable(cmd.OutOrStdout(), []column{
		{title: "board"}, {title: "title"}, {title: "fields"}, {title: "operator"}, {title: "ranking"}, {title: "partitions"},
		{title: "time", optional: true}, {title: "access"},
	}, rows)
}

// timing sums up how a board divides time.
func timing(b client.Definition) string {
	switch p := b.Period; {
	case p != nil && p.Every == "manual":
		return "manual periods"
	case p != nil && p.Cron != "":
		return "cron " + p.Cron
	case p != nil:
		return "every " + cmp.Or(p.Every, p.Length)
	case b.Window != nil:
		return "last " + b.Window.Length
	case !b.OpensAt.IsZero() || !b.ClosesAt.IsZero():
		return "event"
	}
	return ""
}

func listPartitions(cmd *cobra.Command, board client.Board, asJSON bool) error {
	columns := []column{{title: "partition"}, {title: "entries", numeric: true}, {title: "state", optional: true}}
	return printList(cmd, asJSON, "partitions", board.Partitions(cmd.Context()), columns, func(p client.Partition) []string {
		state := ""
		if p.Closed {
			state = "closed"
		}
		return []string{p.ID, strconv.Itoa(p.Total), state}
	})
}
