package cli

import "github.com/spf13/cobra"

func commands(r *remote) []*cobra.Command {
	return []*cobra.Command{
		boardsCommand(r),
		checkCommand(r),
	}
}
