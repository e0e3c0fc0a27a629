package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func banCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "ban PLAYER", Short: "Take a player off every open board, and refuse their scores", Args: arguments(1, 1)}
	var terms client.BanTerms
	cmd.Flags().StringVar(&terms.Duration, "for", "", "a `DURATION` such as 12h or 7d (default: for good)")
	cmd.Flags().StringVar(&terms.Reason, "reason", "", "`TEXT` for the list of bans and the audit log")
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		ban, err := c.Ban(cmd.Context(), args[0], terms)
		term := "for good"
		if !ban.Until.IsZero() {
			term = "until " + timeCell(ban.Until)
		}
		return printResult(cmd, *asJSON, ban, err, fmt.Sprintf("Banned %s %s.", ban.Member, term))
	})
}

func unbanCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "unban PLAYER", Short: "Lift a ban, and restore the player's scores in open periods", Args: arguments(1, 1)}
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		ban, err := c.BanOf(cmd.Context(), args[0]) // so that a mistyped id is not taken for a success
		if err == nil {
			err = c.Unban(cmd.Context(), args[0])
		}
		return printResult(cmd, *asJSON, ban, err, fmt.Sprintf("Lifted the ban on %s.", args[0]))
	})
}

func bansCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "bans", Short: "List the banned players", Args: arguments(0, 0)}
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, _ []string) error {
		columns := []column{{title: "player"}, {title: "since"}, {title: "until", optional: true}, {title: "reason", optional: true}}
		return printList(cmd, *asJSON, "bans", c.Bans(cmd.Context()), columns, func(ban client.Ban) []string {
			return []string{cmp.Or(ban.Member, "(erased)"), timeCell(ban.Since), timeCell(ban.Until), ban.Reason}
		})
	})
}
