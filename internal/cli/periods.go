package cli

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

// timeCell writes a time to the second, or nothing for the zero time.
func timeCell(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

func periodsCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "periods BOARD",
		Short:             "List a board's periods, newest first",
		Args:              arguments(1, 1),
		ValidArgsFunction: r.completeBoard,
	}
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		columns := []column{{title: "period"}, {title: "state"}, {title: "start"}, {title: "end"}, {title: "entries", numeric: true, optional: true}}
		return printList(cmd, *asJSON, "periods", c.Board(args[0]).Periods(cmd.Context()), columns, func(p client.Period) []string {
			total := ""
			if !p.ClosedAt.IsZero() {
				total = strconv.Itoa(p.Total)
			}
			return []string{p.ID, p.State, timeCell(p.Start), timeCell(p.End), total}
		})
	})
}

func closeCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "close BOARD [PERIOD]",
		Short: "Freeze, archive and pay a period or one partition",
		Long: "Freeze, archive and pay a period, or with --partition only that partition of it. This cannot be undone.\n" +
			"PERIOD is an id, current or previous. If the command is interrupted, the server finishes the closing.",
		Example:           "  laurel close arena 2027-W01\n  laurel close arena previous\n  laurel close raids --partition dragon",
		Args:              arguments(1, 2),
		ValidArgsFunction: r.completeBoard,
	}
	partition, asJSON := partitionFlag(cmd), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		board, period := c.Board(args[0]), optional(args, 1)
		switch {
		case cmd.Flags().Changed("partition") && *partition == "":
			return errors.New("--partition is empty: name one, or leave the flag out to close the whole period")
		case len(args) > 1 && period == "":
			return errors.New("PERIOD is empty: name one, such as current")
		case *partition != "":
			closed, err := board.Period(period).ClosePartition(cmd.Context(), *partition)
			return printResult(cmd, *asJSON, closed, err, closingNote("partition "+closed.ID, closed.Closed, closed.Total))
		case period == "":
			return errors.New("say what to close: a period's id, current or previous, or --partition")
		}
		closed, err := board.ClosePeriod(cmd.Context(), period)
		return printResult(cmd, *asJSON, closed, err, closingNote("period "+closed.ID, closed.State == "closed", closed.Total))
	})
}

func closingNote(what string, closed bool, total int) string {
	if !closed {
		return fmt.Sprintf("Stopped %s, which is in review: it closes once its held scores are settled with laurel review.", what)
	}
	return fmt.Sprintf("Closed %s, with %s.", what, count(total, "entry", "entries"))
}

func optional(args []string, index int) string {
	if index < len(args) {
		return args[index]
	}
	return ""
}

func snapshotsCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "snapshots BOARD",
		Short:             "List a board's snapshots, newest first",
		Args:              arguments(1, 1),
		ValidArgsFunction: r.completeBoard,
	}
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		columns := []column{{title: "snapshot"}, {title: "period", optional: true}, {title: "taken"}, {title: "entries", numeric: true}}
		return printList(cmd, *asJSON, "snapshots", c.Board(args[0]).Snapshots(cmd.Context()), columns, func(s client.Snapshot) []string {
			return []string{s.ID, s.Period, timeCell(s.TakenAt), strconv.Itoa(s.Total)}
		})
	})
}

func snapshotCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "snapshot BOARD [ID]",
		Short:             "Take a snapshot of a board, or delete one",
		Example:           "  laurel snapshot arena\n  laurel snapshot arena half-time\n  laurel snapshot arena half-time --delete",
		Args:              arguments(1, 2),
		ValidArgsFunction: r.completeBoard,
	}
	remove, asJSON := cmd.Flags().Bool("delete", false, "delete the snapshot with this ID"), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		board, id := c.Board(args[0]), optional(args, 1)
		switch {
		case !*remove:
			taken, err := board.TakeSnapshot(cmd.Context(), id)
			return printResult(cmd, *asJSON, taken, err, fmt.Sprintf("Took snapshot %s, with %s.", taken.ID, count(taken.Total, "entry", "entries")))
		case id == "":
			return errors.New("--delete needs the snapshot's id: `laurel snapshots BOARD` lists them")
		}
		return printResult(cmd, *asJSON, map[string]string{"deleted": id}, board.DeleteSnapshot(cmd.Context(), id), "Deleted snapshot "+id+".")
	})
}
