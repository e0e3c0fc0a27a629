package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/backup"
)

func backupCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Save everything that a running server holds",
		Long: "Save one moment of everything that a running server holds; - is standard output.\n" +
			"FILE is created, or replaced, only once the backup is complete and verified.",
		Example: "  laurel backup monday.laurel\n  laurel backup - | gzip > monday.laurel.gz",
		Args:    arguments(1, 1),
	}
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		var summary backup.Summary
		fetch := func(w io.Writer) (err error) {
			summary, err = fetchBackup(cmd.Context(), c, w)
			return err
		}
		var err error
		if args[0] != "-" {
			err = writeWhole(args[0], fetch)
		} else if out, ok := cmd.OutOrStdout().(*os.File); ok && term.IsTerminal(int(out.Fd())) {
			err = errors.New("a backup is not text: name a file, or send it into a pipe")
		} else {
			err = fetch(cmd.OutOrStdout())
		}
		if err == nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "Backed up %s.\n", describeBackup(summary))
		}
		return err
	})
}

func describeBackup(s backup.Summary) string {
	return count(s.Boards, "board", "boards") + " with " + count(s.Entries, "entry", "entries")
}

// fetchBackup copies a backup to w, and verifies it on the way.
func fetchBackup(ctx context.Context, c *client.Client, w io.Writer) (backup.Summary, error) {
	stream, err := c.Backup(ctx)
	if err != nil {
		return backup.Summary{}, err
	}
	defer stream.Close()
	summary, err := backup.Verify(io.TeeReader(stream, w))
	if err != nil {
		return summary, fmt.Errorf("the backup is incomplete: %w", err)
	}
	return summary, nil
}

// writeWhole gives path what fill writes, durably, or else leaves it as it is.
func writeWhole(path string, fill func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file: name one, or use - for standard output", path)
	}
	dir := filepath.Dir(path)
	partial, err := os.CreateTemp(dir, "."+filepath.Base(path)+".partial-")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	if err = fill(partial); err == nil {
		err = partial.Sync()
	}
	if err = errors.Join(err, partial.Close()); err == nil {
		err = os.Rename(partial.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(partial.Name()))
	}
	if runtime.GOOS == "windows" { // which cannot sync a directory
		return nil
	}
	parent, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(parent.Sync(), parent.Close())
}
