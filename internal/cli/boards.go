package cli

import (
	"fmt"
	"iter"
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
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		if len(args) == 1 {
			return listPartitions(cmd, c.Board(args[0]), *asJSON)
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
		rows = append(rows, []string{b.ID, b.Title, strings.Join(fields, ", "), string(b.Operator), b.Ranking, b.Partitions, access})
	}
	return printTable(cmd.OutOrStdout(), []column{
		{title: "board"}, {title: "title"}, {title: "fields"}, {title: "operator"}, {title: "ranking"}, {title: "partitions"}, {title: "access"},
	}, rows)
}

func listPartitions(cmd *cobra.Command, board client.Board, asJSON bool) error {
	partitions, err := collect(board.Partitions(cmd.Context()))
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(cmd.OutOrStdout(), map[string]any{"partitions": partitions})
	}
	var rows [][]string
	for _, p := range partitions {
		rows = append(rows, []string{p.ID, strconv.Itoa(p.Total)})
	}
	return printTable(cmd.OutOrStdout(), []column{{title: "partition"}, {title: "entries", numeric: true}}, rows)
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
