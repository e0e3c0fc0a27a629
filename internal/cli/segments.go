package cli

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/schedule"
)

func segmentsCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "segments", Short: "List, change or combine segments of players", Args: cobra.NoArgs}
	cmd.AddCommand(segmentMembersCommand(r), addToSegmentCommand(r), removeFromSegmentCommand(r), deleteSegmentCommand(r))
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, _ []string) error {
		columns := []column{{title: "segment"}, {title: "members", numeric: true}}
		return printList(cmd, *asJSON, "segments", c.Segments(cmd.Context()), columns, func(s client.SegmentSummary) []string {
			return []string{s.Name, strconv.Itoa(s.Total)}
		})
	})
}

func segmentMembersCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "members SEGMENT",
		Short:   "List or count the members of a segment, an intersection or a union",
		Example: "  laurel segments members vip --and online --count",
		Args:    arguments(1, 1),
	}
	var with client.Combination
	cmd.Flags().StringArrayVar(&with.And, "and", nil, "only those who are in this `SEGMENT` too (repeatable)")
	cmd.Flags().StringArrayVar(&with.Or, "or", nil, "also those who are in this `SEGMENT` (repeatable)")
	counting, asJSON := cmd.Flags().Bool("count", false, "print only how many they are"), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		if *counting {
			total, err := c.Segment(args[0]).Count(cmd.Context(), with)
			return printResult(cmd, *asJSON, map[string]int{"total": total}, err, strconv.Itoa(total))
		}
		members, err := collect(c.Segment(args[0]).Members(cmd.Context(), with))
		return printNames(cmd, *asJSON, "members", "member", members, err)
	})
}

func addToSegmentCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "add SEGMENT MEMBER...", Short: "Add players to a segment", Args: arguments(2, math.MaxInt)}
	ttlText, asJSON := cmd.Flags().String("ttl", "", "have them leave after this `DURATION`, such as 90s or 30d"), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) (err error) {
		var ttl time.Duration
		if *ttlText != "" {
			if ttl, err = schedule.ParseDuration("--ttl", *ttlText, time.Second); err != nil {
				return err
			}
		}
		added, err := c.Segment(args[0]).Add(cmd.Context(), ttl, args[1:]...)
		return printResult(cmd, *asJSON, map[string]int{"added": added}, err, fmt.Sprintf("Added %s to %s.", count(added, "new member", "new members"), args[0]))
	})
}

func removeFromSegmentCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "remove SEGMENT MEMBER", Short: "Take a player out of a segment", Args: arguments(2, 2)}
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		return printResult(cmd, false, nil, c.Segment(args[0]).Remove(cmd.Context(), args[1]), fmt.Sprintf("%s is not in %s.", args[1], args[0]))
	})
}

func deleteSegmentCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "delete SEGMENT", Short: "Take every player out of a segment", Args: arguments(1, 1)}
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		return printResult(cmd, false, nil, c.Segment(args[0]).Replace(cmd.Context(), 0), "Deleted segment "+args[0]+".")
	})
}
