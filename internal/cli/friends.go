package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func mutualFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("mutual", false, "only the friends who list the player in return")
}

func friendsCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "friends", Short: "List, change or rank a player's friends"}
	cmd.AddCommand(listFriendsCommand(r), addFriendCommand(r), removeFriendCommand(r), amongFriendsCommand(r))
	return cmd
}

func listFriendsCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "list MEMBER", Short: "List a player's friends", Args: arguments(1, 1)}
	common := cmd.Flags().String("common-with", "", "only the friends whom this `MEMBER` lists too")
	mutual, asJSON := mutualFlag(cmd), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		friends, err := c.Friends(cmd.Context(), args[0], client.FriendFilter{Mutual: *mutual, CommonWith: *common})
		return printNames(cmd, *asJSON, "friends", "friend", friends, err)
	})
}

func addFriendCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "add MEMBER FRIEND", Short: "Have a player list a friend, one way", Args: arguments(2, 2)}
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		added, err := c.AddFriend(cmd.Context(), args[0], args[1])
		when := "already"
		if added {
			when = "now"
		}
		return printResult(cmd, *asJSON, map[string]bool{"added": added}, err, fmt.Sprintf("%s %s lists %s.", args[0], when, args[1]))
	})
}

func removeFriendCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "remove MEMBER FRIEND", Short: "Take a friend off a player's list", Args: arguments(2, 2)}
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		return printResult(cmd, false, nil, c.RemoveFriend(cmd.Context(), args[0], args[1]), fmt.Sprintf("%s does not list %s.", args[0], args[1]))
	})
}

func amongFriendsCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "top BOARD MEMBER", Short: "Show a board among a player's friends", Args: arguments(2, 2), ValidArgsFunction: r.completeBoard}
	table, mutual, asJSON := tableFlags(cmd), mutualFlag(cmd), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		page, err := table(c, args[0]).AmongFriends(cmd.Context(), args[1], *mutual)
		if err != nil || *asJSON {
			return printResult(cmd, true, page, err, "")
		}
		summary := "Friends of " + args[1]
		for _, entry := range page.Entries {
			if entry.Member == args[1] {
				summary = fmt.Sprintf("Rank %d of %d among friends", entry.FriendRank, len(page.Entries))
			}
		}
		return printEntries(cmd.OutOrStdout(), page.Entries, summary+inPeriod(page.Period))
	})
}

func ranksCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "ranks MEMBER", Short: "Show where a player stands on every board", Args: arguments(1, 1)}
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		columns := []column{
			{title: "board"}, {title: "period", optional: true}, {title: "partition", optional: true},
			{title: "rank", numeric: true}, {title: "of", numeric: true}, {title: "score", numeric: true}, {title: "tier", optional: true},
		}
		return printList(cmd, *asJSON, "ranks", c.Ranks(cmd.Context(), args[0]), columns, func(p client.PlayerRank) []string {
			return []string{p.Board, p.Period, p.Partition, strconv.Itoa(p.Rank), strconv.Itoa(p.Total), string(p.Score), p.Tier}
		})
	})
}
