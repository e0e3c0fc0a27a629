package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/schedule"
)

func keysCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "keys", Short: "List, create, rotate or revoke keys", Args: cobra.NoArgs}
	revoke := &cobra.Command{Use: "revoke NAME", Short: "End a key, with its tokens and connections", Args: arguments(1, 1)}
	cmd.AddCommand(createKeyCommand(r), rotateKeyCommand(r), r.command(revoke, func(cmd *cobra.Command, c *client.Client, args []string) error {
		return printResult(cmd, false, nil, c.RevokeKey(cmd.Context(), args[0]), "Revoked key "+args[0]+".")
	}))
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, _ []string) error {
		keys, err := c.Keys(cmd.Context())
		if err != nil {
			return err
		}
		columns := []column{{title: "name"}, {title: "role"}, {title: "boards"}, {title: "rate", optional: true}, {title: "expires", optional: true}, {title: "created"}}
		return printItems(cmd, *asJSON, "keys", keys, columns, func(k client.Key) []string {
			rate := ""
			if k.Rate > 0 {
				rate = strconv.Itoa(k.Rate) + "/s"
			}
			return []string{k.Name, string(k.Role), cmp.Or(strings.Join(k.Boards, ", "), "(all)"), rate, timeCell(k.ExpiresAt), timeCell(k.CreatedAt)}
		})
	})
}

func createKeyCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "create NAME",
		Short:   "Create a key, and print it once",
		Example: "  laurel keys create game-server --role writer --board 'arena*' --expires 90d",
		Args:    arguments(1, 1),
	}
	var spec client.KeySpec
	flags := cmd.Flags()
	role := flags.String("role", "reader", "the `ROLE`: reader, writer or admin")
	flags.StringArrayVar(&spec.Boards, "board", nil, "limit it to boards that fit this `PATTERN`, in which * is any text (repeatable)")
	expires := flags.String("expires", "", "`WHEN` it ends: after a duration such as 90d, or at an RFC 3339 time")
	flags.IntVar(&spec.Rate, "rate", 0, "the most requests a second on each node (default: no limit)")
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) (err error) {
		spec.Name, spec.Role = args[0], client.Role(*role)
		if spec.ExpiresAt, err = timeOrSpan("--expires", *expires, 1); err != nil {
			return err
		}
		key, err := c.CreateKey(cmd.Context(), spec)
		return printKey(cmd, *asJSON, key, err)
	})
}

func rotateKeyCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rotate NAME",
		Short:   "Give a key a new text, and print it once",
		Example: "  laurel keys rotate game-server --overlap 1d",
		Args:    arguments(1, 1),
	}
	overlap := cmd.Flags().String("overlap", "0s", "the `DURATION` for which the old text still holds")
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		d, err := schedule.ParseDuration("--overlap", *overlap, 0)
		if err != nil {
			return err
		}
		key, err := c.RotateKey(cmd.Context(), args[0], d)
		return printKey(cmd, *asJSON, key, err)
	})
}

// printKey writes the text alone to standard output, where a script can take it.
func printKey(cmd *cobra.Command, asJSON bool, key client.Key, err error) error {
	if err == nil && !asJSON {
		fmt.Fprintf(cmd.ErrOrStderr(), "This is the %s key %s. Store it now: it is not shown again.\n", key.Role, printable(key.Name))
	}
	return printResult(cmd, asJSON, key, err, key.Text)
}

// timeOrSpan reads a time, or a duration that leads from now in a direction, 1 or -1. No text gives the zero time.
func timeOrSpan(flag, text string, direction int) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, text); err == nil || text == "" {
		return t, nil
	}
	span, err := schedule.ParseDuration(flag, text, time.Second)
	if err != nil {
		return time.Time{}, fmt.Errorf("%w, or give a time like 2027-01-02T15:04:05Z", err)
	}
	return time.Now().Add(span * time.Duration(direction)), nil
}
