package cli

import "github.com/spf13/cobra"

func commands(r *remote) []*cobra.Command {
	return []*cobra.Command{
		serveCommand(),
		applyCommand(r),
		boardsCommand(r),
		topCommand(r),
		rankCommand(r),
		submitCommand(r),
		importCommand(r),
		exportCommand(r),
		checkCommand(r),
		backupCommand(r),
		restoreCommand(),
		versionCommand(r),
	}
}
