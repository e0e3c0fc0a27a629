package cli

import (
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/internal/backup"
	"github.com/laurel/laurel/internal/server"
)

func restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Load a backup into a new store",
		Long: "Load a backup into a new store, before a server is started on it; - is standard input.\n" +
			"No board appears unless the whole backup is sound. After an interruption, run it again.",
		Example: "  laurel restore monday.laurel --data new-data",
		Args:    arguments(1, 1),
	}
	var config server.Config
	storeFlags(cmd.Flags(), &config)
	dryRun := cmd.Flags().Bool("dry-run", false, "verify the backup, and touch no store")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in, err := openInput(cmd, args[0])
		if err != nil {
			return err
		}
		defer in.Close()

		var summary backup.Summary
		done := "Restored"
		if *dryRun {
			done = "Verified"
			summary, err = backup.Verify(in)
		} else {
			summary, err = restore(cmd, config, in)
		}
		if err != nil {
			return fmt.Errorf("cannot restore %s: %w", args[0], err)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s %s.\n", done, describeBackup(summary))
		return err
	}
	return cmd
}

func restore(cmd *cobra.Command, config server.Config, in io.Reader) (backup.Summary, error) {
	config.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	server.LimitGarbage()
	target, err := server.OpenStore(cmd.Context(), config)
	if err != nil {
		return backup.Summary{}, err
	}
	summary, err := backup.Restore(cmd.Context(), target, in)
	return summary, errors.Join(err, target.Close())
}
