package cli

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func reviewCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "review [BOARD]",
		Short:             "List, approve or discard suspicious scores",
		Args:              arguments(0, 1),
		ValidArgsFunction: r.completeBoard,
	}
	cmd.AddCommand(
		settleCommand(r, "approve", "Apply a held score with its original time, or clear a flag", (*client.Client).Approve),
		settleCommand(r, "discard", "Drop a held score, or take a flagged one back", (*client.Client).Discard),
	)
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		columns := []column{
			{title: "review"}, {title: "board"}, {title: "period", optional: true}, {title: "partition", optional: true},
			{title: "member"}, {title: "state"}, {title: "at"}, {title: "reason"},
		}
		return printList(cmd, *asJSON, "reviews", c.Reviews(cmd.Context(), optional(args, 0)), columns, func(v client.Review) []string {
			return []string{v.ID, v.Board, v.Period, v.Partition, v.Member, v.State, timeCell(v.At), v.Reason}
		})
	})
}

func settleCommand(r *remote, verb, about string, settle func(*client.Client, context.Context, string) (client.Review, error)) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " REVIEW", Short: about, Args: arguments(1, 1)}
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		v, err := settle(c, cmd.Context(), args[0])
		return printResult(cmd, *asJSON, v, err, fmt.Sprintf("The score %s of %s on %s is %s.", v.Score, v.Member, v.Board, v.State))
	})
}

func correctCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "correct BOARD MEMBER SCORE...",
		Short:             "Set a member's score, whatever the board's operator and guards say",
		Example:           "  laurel correct arena ann 90 --reason 'counted twice'\n  laurel correct speedrun cy stars=118 seconds=61.25 --period previous",
		Args:              arguments(3, math.MaxInt),
		ValidArgsFunction: r.completeBoard,
	}
	reason := cmd.Flags().String("reason", "", "`TEXT` for the audit log")
	period := cmd.Flags().String("period", "", "the `PERIOD`, which is open or in review: an id, current or previous")
	partition, asJSON := partitionFlag(cmd), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		board := c.Board(args[0]).Period(*period).Partition(*partition)
		var s client.Submission
		if err := setScore(cmd.Context(), &s, board, args[2:]); err != nil {
			return err
		}
		result, err := board.Correct(cmd.Context(), args[1], client.Correction{Score: s.Score, Fields: s.Fields, Reason: *reason})
		if err != nil {
			return err
		}
		return printReceipt(cmd, *asJSON, result)
	})
}

func secretCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "secret BOARD",
		Short:             "Print or replace the secret that signs a board's scores",
		Example:           "  laurel secret arena\n  laurel secret arena --rotate --overlap 1h",
		Args:              arguments(1, 1),
		ValidArgsFunction: r.completeBoard,
	}
	rotate := cmd.Flags().Bool("rotate", false, "replace the secret")
	chosen := cmd.Flags().String("new-secret", "", "with --rotate, the `SECRET` to set, best given as LAUREL_NEW_SECRET (default: a random one)")
	overlap := cmd.Flags().Duration("overlap", 0, "with --rotate, the `DURATION` for which the old secret stays good")
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) (err error) {
		var secret string
		switch board := c.Board(args[0]); {
		case *rotate:
			secret, err = board.SetSecret(cmd.Context(), *chosen, *overlap)
		case *overlap != 0 || *chosen != "":
			err = errors.New("--new-secret and --overlap go with --rotate")
		default:
			secret, err = board.Secret(cmd.Context())
		}
		return printResult(cmd, *asJSON, map[string]string{"secret": secret}, err, secret)
	})
}
