package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

// release is set by the linker in a release build.
var release string

// version is the release, or else the tag or commit that the Go toolchain recorded in the binary.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func versionCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the version of this program, or of a server",
		Args:  arguments(0, 0),
	}
	ofServer := cmd.Flags().Bool("remote", false, "ask the server for its version")
	askServer := r.command(cmd, func(cmd *cobra.Command, c *client.Client, _ []string) error {
		theirs, err := c.Version(cmd.Context())
		if err != nil {
			return err
		}
		return printVersion(cmd, theirs)
	}).RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *ofServer {
			return askServer(cmd, args)
		}
		return printVersion(cmd, version())
	}
	return cmd
}

func printVersion(cmd *cobra.Command, version string) error {
	_, err := fmt.Fprintln(cmd.OutOrStdout(), "laurel", printable(version))
	return err
}
