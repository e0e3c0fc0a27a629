package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func tiersCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "tiers BOARD",
		Short:             "Count the entries in each tier of a board",
		Args:              arguments(1, 1),
		ValidArgsFunction: r.completeBoard,
	}
	board, partition, asJSON := momentFlags(cmd), partitionFlag(cmd), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		tiers, err := board(c, args[0]).Partition(*partition).Tiers(cmd.Context())
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(cmd.OutOrStdout(), tiers)
		case len(tiers) == 0:
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "No tiers")
			return err
		}
		var rows [][]string
		for _, tier := range tiers {
			rows = append(rows, []string{tier.Name, strconv.Itoa(tier.Total)})
		}
		return printTable(cmd.OutOrStdout(), []column{{title: "tier"}, {title: "entries", numeric: true}}, rows)
	})
}

func histogramCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "histogram BOARD",
		Short:             "Show how a board's scores are spread",
		Args:              arguments(1, 1),
		ValidArgsFunction: r.completeBoard,
	}
	most := cmd.Flags().Int("buckets", 20, "the most buckets to show")
	board, partition, asJSON := momentFlags(cmd), partitionFlag(cmd), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		buckets, err := board(c, args[0]).Partition(*partition).Histogram(cmd.Context(), client.HistogramQuery{Buckets: *most})
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(cmd.OutOrStdout(), buckets)
		case len(buckets) == 0:
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "No entries")
			return err
		}
		const barWidth = 40
		fullest := 1
		for _, b := range buckets {
			fullest = max(fullest, b.Count)
		}
		var rows [][]string
		for _, b := range buckets {
			bar := strings.Repeat("#", (b.Count*barWidth+fullest-1)/fullest)
			rows = append(rows, []string{string(b.Min), string(b.Max), strconv.Itoa(b.Count), bar})
		}
		columns := []column{{title: "min", numeric: true}, {title: "max", numeric: true}, {title: "entries", numeric: true}, {title: "share"}}
		return printTable(cmd.OutOrStdout(), columns, rows)
	})
}
