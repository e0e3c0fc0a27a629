package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func exportPlayerCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "export-player PLAYER", Short: "Print all that is stored about a player, as JSON", Args: arguments(1, 1)}
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		document, err := c.ExportPlayer(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		return printJSON(cmd.OutOrStdout(), document)
	})
}

func erasePlayerCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "erase-player PLAYER --yes", Short: "Erase a player from every board, archive and relation", Args: arguments(1, 1)}
	confirmed := cmd.Flags().Bool("yes", false, "confirm that this cannot be undone")
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		if !*confirmed {
			return errors.New("an erasure cannot be undone: add --yes, or see what would go with `laurel export-player`")
		}
		return printResult(cmd, false, nil, c.ErasePlayer(cmd.Context(), args[0]), fmt.Sprintf("Erased %s.", args[0]))
	})
}
