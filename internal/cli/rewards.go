package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func rewardsCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "rewards MEMBER", Short: "List a player's rewards, newest first", Args: arguments(1, 1)}
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		columns := []column{
			{title: "reward"}, {title: "board"}, {title: "period", optional: true}, {title: "partition", optional: true},
			{title: "rank", numeric: true}, {title: "grant"}, {title: "claimed"},
		}
		return printList(cmd, *asJSON, "rewards", c.Rewards(cmd.Context(), args[0]), columns, func(won client.Reward) []string {
			return []string{won.ID, won.Board, won.Period, won.Partition, strconv.Itoa(won.Rank), string(won.Grant), timeCell(won.ClaimedAt)}
		})
	})
}

func claimCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "claim MEMBER REWARD", Short: "Claim one of a player's rewards, once", Args: arguments(2, 2)}
	id, asJSON := cmd.Flags().String("id", "", "a request `ID`, with which this claim can be repeated"), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		if cmd.Flags().Changed("id") && *id == "" {
			return errors.New("--id is empty: give one, or leave the flag out")
		}
		won, err := c.Claim(cmd.Context(), args[0], args[1], *id)
		return printResult(cmd, *asJSON, won, err, fmt.Sprintf("Claimed %s, for rank %d on %s.", won.Grant, won.Rank, won.Board))
	})
}
