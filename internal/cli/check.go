package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func checkCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Verify the server's stored data and indexes",
		Long:  "Verify the server's stored data and indexes while it serves. The exit status is 1 if a fault remains.",
		Args:  arguments(0, 0),
	}
	repair := cmd.Flags().Bool("repair", false, "rebuild what can be derived again")
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, _ []string) error {
		report, err := c.Check(cmd.Context(), *repair)
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(cmd.OutOrStdout(), report)
		} else {
			err = printReport(cmd.OutOrStdout(), report)
		}
		if err != nil || len(report.Faults) == 0 {
			return err
		}
		remedy := "try `laurel check --repair`"
		if *repair {
			remedy = "restore a backup into a new store"
		}
		return fmt.Errorf("the check found %s: %s", count(len(report.Faults), "fault", "faults"), remedy)
	})
}

func printReport(w io.Writer, report client.Report) error {
	var out strings.Builder
	for _, repaired := range report.Repaired {
		fmt.Fprintln(&out, "repaired:", printable(repaired))
	}
	for _, fault := range report.Faults {
		fmt.Fprintln(&out, "fault:", printable(fault))
	}
	_, err := fmt.Fprintf(w, "%sChecked %s in %s: %s.\n", &out,
		count(report.Rows, "entry", "entries"), count(report.Tables, "table", "tables"), count(len(report.Faults), "fault", "faults"))
	return err
}
