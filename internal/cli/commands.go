package cli

import "github.com/spf13/cobra"

func commands(r *remote) []*cobra.Command {
	return []*cobra.Command{
		serveCommand(),
		applyCommand(r),
		boardsCommand(r),
		topCommand(r),
		rankCommand(r),
		tiersCommand(r),
		histogramCommand(r),
		submitCommand(r),
		sendCommand(r),
		historyCommand(r),
		periodsCommand(r),
		closeCommand(r),
		snapshotsCommand(r),
		snapshotCommand(r),
		rewardsCommand(r),
		claimCommand(r),
		groupCommand(r),
		banCommand(r),
		unbanCommand(r),
		bansCommand(r),
		webhooksCommand(r),
		jobsCommand(r),
		importCommand(r),
		exportCommand(r),
		checkCommand(r),
		backupCommand(r),
		restoreCommand(),
		versionCommand(r),
	}
}
