package cli

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func partitionFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("partition", "", "the `ID` of the partition, on a board that has them")
}

// locator returns a board as a command's flags narrow it.
type locator func(c *client.Client, id string) client.Board

func momentFlags(cmd *cobra.Command) locator {
	period := cmd.Flags().String("period", "", "the `PERIOD` to read: an id, current or previous")
	snapshot := cmd.Flags().String("snapshot", "", "the `ID` of a snapshot to read")
	return func(c *client.Client, id string) client.Board { return c.Board(id).Period(*period).Snapshot(*snapshot) }
}

func tableFlags(cmd *cobra.Command) locator {
	board, partition := momentFlags(cmd), partitionFlag(cmd)
	compare := cmd.Flags().String("compare", "", "measure movement from these `STANDINGS`: none, previous, snapshot, period:ID or snapshot:ID")
	return func(c *client.Client, id string) client.Board {
		return board(c, id).Partition(*partition).Compare(*compare)
	}
}

// inPeriod ends a summary with the period, if there is one.
func inPeriod(id string) string {
	if id == "" {
		return ""
	}
	return " in period " + id
}

func topCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "top BOARD",
		Short:             "Show the best entries of a board",
		Example:           "  laurel top arena\n  laurel top arena --limit 50 --offset 100\n  laurel top arena --watch --member ann",
		Args:              arguments(1, 1),
		ValidArgsFunction: r.completeBoard,
	}
	limit := cmd.Flags().IntP("limit", "n", 10, "how many entries to show")
	offset := cmd.Flags().Int("offset", 0, "how many entries to skip")
	tier := cmd.Flags().String("tier", "", "show only the tier of this `NAME`")
	watch := cmd.Flags().BoolP("watch", "w", false, "keep showing the entries as they change")
	member := cmd.Flags().String("member", "", "with --watch, also follow this `MEMBER`")
	table, asJSON := tableFlags(cmd), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		if *limit < 1 || *limit > client.MaxPage {
			return fmt.Errorf("--limit must be from 1 to %d: `laurel export` writes a whole board", client.MaxPage)
		}
		switch {
		case *watch && (*offset != 0 || *tier != ""):
			return errors.New("--watch follows the top, so it takes neither --offset nor --tier")
		case *watch:
			return watchTop(cmd, table(c, args[0]), client.Watch{Limit: *limit, Member: *member}, *asJSON)
		case *member != "":
			return errors.New("--member needs --watch: `laurel rank` shows a member once")
		}
		page, err := table(c, args[0]).Page(cmd.Context(), client.Query{Limit: *limit, Offset: *offset, Tier: *tier})
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), page)
		}
		return printEntries(cmd.OutOrStdout(), page.Entries, pageSummary(page))
	})
}

func pageSummary(page client.Page) string {
	return fmt.Sprintf("%d of %s", len(page.Entries), count(page.Total, "entry", "entries")) + inPeriod(page.Period)
}

func rankCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "rank BOARD MEMBER",
		Short:             "Show where a member stands",
		Example:           "  laurel rank arena ann\n  laurel rank arena ann --around 3",
		Args:              arguments(2, 2),
		ValidArgsFunction: r.completeBoard,
	}
	around := cmd.Flags().Int("around", 0, "also show `N` entries above and below")
	table, asJSON := tableFlags(cmd), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		board, member, out := table(c, args[0]), args[1], cmd.OutOrStdout()
		if *around != 0 {
			page, err := board.Around(cmd.Context(), member, *around)
			if err != nil {
				return err
			}
			if *asJSON {
				return printJSON(out, page)
			}
			return printEntries(out, page.Entries, fmt.Sprintf("Around %s, of %s", member, count(page.Total, "entry", "entries"))+inPeriod(page.Period))
		}
		standing, err := board.Member(cmd.Context(), member)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(out, standing)
		}
		return printEntries(out, []client.Entry{standing.Entry},
			fmt.Sprintf("Rank %d of %d%s, in the top %s%%", standing.Rank, standing.Total, inPeriod(standing.Period), client.Float(standing.TopPercent)))
	})
}

// printEntries writes a table of the entries, if there are any, and a summary below it.
func printEntries(w io.Writer, entries []client.Entry, summary string) error {
	if len(entries) > 0 {
		columns := []column{{title: "rank", numeric: true}, {title: "member"}}
		for _, value := range valuesOf(entries[0]) {
			columns = append(columns, column{title: value.Field, numeric: true})
		}
		var rows [][]string
		for _, entry := range entries {
			row := []string{strconv.Itoa(entry.Rank), entry.Member}
			for _, value := range valuesOf(entry) {
				row = append(row, string(value.Number))
			}
			rows = append(rows, append(row, tierCell(entry), movementCell(entry.Movement)))
		}
		for i := 2; i < len(columns); i++ {
			padDecimals(rows, i)
		}
		if err := printTable(w, append(columns, column{title: "tier", optional: true}, column{title: "move", numeric: true, optional: true}), rows); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintln(w, printable(summary))
	return err
}

func tierCell(entry client.Entry) string {
	if entry.Tier == "" {
		return ""
	}
	return fmt.Sprintf("%s #%d", entry.Tier, entry.TierRank)
}

func movementCell(m client.Movement) string {
	switch {
	case !m.Compared:
		return ""
	case m.New:
		return "new"
	case m.Places == 0:
		return "="
	}
	return fmt.Sprintf("%+d", m.Places)
}

var plainDecimal = regexp.MustCompile(`^(-?\d+)\.?(\d*)$`)

// padDecimals adds the zeros that line up the decimal points of one column.
func padDecimals(rows [][]string, column int) {
	decimals := 0
	for _, row := range rows {
		if parts := plainDecimal.FindStringSubmatch(row[column]); parts != nil {
			decimals = max(decimals, len(parts[2]))
		}
	}
	for _, row := range rows {
		if parts := plainDecimal.FindStringSubmatch(row[column]); parts != nil && decimals > 0 {
			row[column] = parts[1] + "." + parts[2] + strings.Repeat("0", decimals-len(parts[2]))
		}
	}
}

func valuesOf(entry client.Entry) client.Values {
	if len(entry.Fields) > 0 {
		return entry.Fields
	}
	return client.Values{{Field: "score", Number: entry.Score}}
}
