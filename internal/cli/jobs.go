package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func jobsCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "jobs", Short: "List timed work, or retry a job that has gone wrong", Args: cobra.NoArgs}
	retry := &cobra.Command{Use: "retry JOB", Short: "Run a job that has gone wrong again at once", Args: arguments(1, 1)}
	cmd.AddCommand(r.command(retry, func(cmd *cobra.Command, c *client.Client, args []string) error {
		return printResult(cmd, false, nil, c.RetryJob(cmd.Context(), args[0]), "Job "+args[0]+" is due now.")
	}))
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, _ []string) error {
		columns := []column{{title: "job"}, {title: "board"}, {title: "state"}, {title: "due"}, {title: "failures", numeric: true}, {title: "error", optional: true}}
		return printList(cmd, *asJSON, "jobs", c.Jobs(cmd.Context()), columns, func(j client.Job) []string {
			return []string{j.ID, j.Board, j.State, timeCell(j.Due), strconv.Itoa(j.Failures), j.Error}
		})
	})
}
