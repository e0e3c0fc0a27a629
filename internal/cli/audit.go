package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func auditCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "audit",
		Short:   "List administrative acts, newest first",
		Example: "  laurel audit --action board.delete --since 7d",
		Args:    arguments(0, 0),
	}
	var filter client.AuditFilter
	flags := cmd.Flags()
	flags.StringVar(&filter.Actor, "actor", "", "only the acts of the key with this `NAME`")
	flags.StringVar(&filter.Action, "action", "", "only this `ACTION`, such as key.create")
	flags.StringVar(&filter.Target, "target", "", "only the acts on the board, key, webhook or job with this `ID`")
	flags.StringVar(&filter.Member, "member", "", "only the acts that concern this `PLAYER`")
	since := flags.String("since", "", "`WHEN` to go back to: a duration such as 7d, or an RFC 3339 time")
	most := flags.Int("limit", 100, "how many acts to list")
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, _ []string) (err error) {
		if *most < 1 {
			return errors.New("--limit must be at least 1")
		}
		if filter.Since, err = timeOrSpan("--since", *since, -1); err != nil {
			return err
		}
		acts := []client.Act{}
		for act, err := range c.Audit(cmd.Context(), filter) {
			if err != nil {
				return err
			}
			if acts = append(acts, act); len(acts) == *most {
				break
			}
		}
		columns := []column{{title: "at"}, {title: "actor"}, {title: "action"}, {title: "target"}, {title: "member", optional: true}, {title: "detail", optional: true}}
		return printItems(cmd, *asJSON, "entries", acts, columns, func(a client.Act) []string {
			return []string{timeCell(a.At), a.Actor, a.Action, a.Target, a.Member, a.Detail}
		})
	})
}
