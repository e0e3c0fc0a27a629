package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func groupCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "group GROUP",
		Short:   "List a group's members, or move players in and out of it with their scores",
		Example: "  laurel group dragons --add ann --add bob\n  laurel group dragons",
		Args:    arguments(1, 1),
	}
	added := cmd.Flags().StringArray("add", nil, "a `PLAYER` who joins, leaving any other group")
	removed := cmd.Flags().StringArray("remove", nil, "a `PLAYER` who leaves")
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		for _, player := range *added {
			if _, err := c.JoinGroup(cmd.Context(), args[0], player); err != nil {
				return fmt.Errorf("adding %q: %w", player, err)
			}
		}
		for _, player := range *removed {
			if err := c.LeaveGroup(cmd.Context(), args[0], player); err != nil {
				return fmt.Errorf("removing %q: %w", player, err)
			}
		}
		members, err := collect(c.GroupMembers(cmd.Context(), args[0]))
		return printNames(cmd, *asJSON, "members", "member", members, err)
	})
}
