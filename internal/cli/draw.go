package cli

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func drawCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "draw ID",
		Short:   "Draw winners at random, or show a draw that has been made",
		Example: "  laurel draw spring --count 3 --segment vip\n  laurel draw week-1 --count 5 --board arena --top 100 --period previous\n  laurel draw spring",
		Args:    arguments(1, 1),
	}
	var terms client.DrawTerms
	flags := cmd.Flags()
	flags.IntVar(&terms.Count, "count", 0, "how many distinct winners to draw")
	flags.StringVar(&terms.Segment, "segment", "", "draw from this `SEGMENT`")
	flags.StringVar(&terms.Board, "board", "", "draw from the top of this `BOARD`")
	flags.IntVar(&terms.Top, "top", 0, "how many of the board's first entries take part")
	flags.StringVar(&terms.Partition, "partition", "", "the `ID` of the board's partition")
	flags.StringVar(&terms.Period, "period", "", "the board's `PERIOD`: an id, current or previous")
	flags.StringVar(&terms.Snapshot, "snapshot", "", "the `ID` of a snapshot of the board")
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) (err error) {
		var d client.Draw
		if terms == (client.DrawTerms{}) {
			d, err = c.Draw(cmd.Context(), args[0])
		} else {
			d, err = c.MakeDraw(cmd.Context(), args[0], terms)
		}
		if err == nil && !*asJSON {
			rows := make([][]string, len(d.Winners))
			for i, winner := range d.Winners {
				rows[i] = []string{strconv.Itoa(i + 1), cmp.Or(winner, "(erased)")}
			}
			err = printTable(cmd.OutOrStdout(), []column{{title: "place", numeric: true}, {title: "winner"}}, rows)
		}
		return printResult(cmd, *asJSON, d, err, fmt.Sprintf("Drawn from %s at %s, with the seed %s", count(d.Candidates, "candidate", "candidates"), timeCell(d.At), d.Seed))
	})
}
