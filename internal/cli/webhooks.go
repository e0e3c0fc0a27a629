package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func webhooksCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "webhooks", Short: "List, set or delete webhooks", Args: cobra.NoArgs}
	cmd.AddCommand(setWebhookCommand(r), deleteWebhookCommand(r))
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, _ []string) error {
		hooks, err := c.Webhooks(cmd.Context())
		if err != nil {
			return err
		}
		columns := []column{{title: "webhook"}, {title: "url"}, {title: "events"}, {title: "boards"}}
		return printItems(cmd, *asJSON, "webhooks", hooks, columns, func(h client.Webhook) []string {
			return []string{h.ID, h.URL, cmp.Or(strings.Join(h.Events, ", "), "(all)"), cmp.Or(strings.Join(h.Boards, ", "), "(all)")}
		})
	})
}

func setWebhookCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "set ID URL",
		Short:   "Create or replace a webhook, and print its secret",
		Example: "  laurel webhooks set game https://game.example/laurel --event period.closed --board arena",
		Args:    arguments(2, 2),
	}
	var hook client.Webhook
	flags := cmd.Flags()
	flags.StringSliceVar(&hook.Events, "event", nil, "send only this `EVENT`: period.closed, rewards.issued, leader.changed or score.anomaly (repeatable)")
	flags.StringArrayVar(&hook.Boards, "board", nil, "send only the events of this `BOARD` (repeatable)")
	flags.StringVar(&hook.Secret, "secret", "", "the signing `SECRET`, best given as LAUREL_SECRET (default: the present one, or a new one)")
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		hook.ID, hook.URL = args[0], args[1]
		stored, err := c.PutWebhook(cmd.Context(), hook)
		return printResult(cmd, *asJSON, stored, err, fmt.Sprintf("Webhook %s signs its messages with %s", stored.ID, stored.Secret))
	})
}

func deleteWebhookCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "delete ID", Short: "Delete a webhook, and drop its waiting messages", Args: arguments(1, 1)}
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		return printResult(cmd, false, nil, c.DeleteWebhook(cmd.Context(), args[0]), "Deleted webhook "+args[0]+".")
	})
}
