package cli

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func recentCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "recent MEMBER LIST [ITEM]", Short: "Show a player's recent items, or put one at the front", Args: arguments(2, 3)}
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) (err error) {
		var items []client.RecentItem
		if len(args) == 3 {
			items, err = c.PushRecent(cmd.Context(), args[0], args[1], args[2])
		} else {
			items, err = c.Recent(cmd.Context(), args[0], args[1])
		}
		if err != nil {
			return err
		}
		return printItems(cmd, *asJSON, "items", items, []column{{title: "item"}, {title: "at"}}, func(item client.RecentItem) []string {
			return []string{item.Item, timeCell(item.At)}
		})
	})
}

func streakOf(c client.Checkins) string {
	return fmt.Sprintf("The streak is %s; the longest is %d, of %d in all.", count(c.Streak, "day", "days"), c.Longest, c.Total)
}

func checkinCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "checkin MEMBER", Short: "Check a player in for today", Args: arguments(1, 1)}
	at, asJSON := cmd.Flags().Time("at", time.Time{}, []string{time.RFC3339}, "make up for the day of this RFC 3339 `TIME`"), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		record, err := c.CheckIn(cmd.Context(), args[0], *at)
		outcome := "Already checked in. "
		if record.Added {
			outcome = "Checked in. "
		}
		return printResult(cmd, *asJSON, record, err, outcome+streakOf(record))
	})
}

func checkinsCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "checkins MEMBER", Short: "Show a player's check-ins of a month, and their streak", Args: arguments(1, 1)}
	month, asJSON := cmd.Flags().String("month", "", "a `MONTH` such as 2027-01 (default: this one)"), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		record, err := c.Checkins(cmd.Context(), args[0], *month)
		if !*asJSON {
			err = printNames(cmd, false, "check-ins in that month", "day", record.Days, err)
		}
		return printResult(cmd, *asJSON, record, err, streakOf(record))
	})
}

func datesFlags(cmd *cobra.Command, dates *client.Dates) {
	cmd.Flags().StringVar(&dates.From, "from", "", "the first `DAY`, such as 2027-01-01 (default: the last)")
	cmd.Flags().StringVar(&dates.To, "to", "", "the last `DAY` (default: today)")
}

func activityCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "activity [MEMBER]",
		Short:   "Count the active players, or list one player's active days",
		Example: "  laurel activity --from 2027-01-01 --to 2027-01-31 --by week\n  laurel activity ann --from 2027-01-01",
		Args:    arguments(0, 1),
	}
	var dates client.Dates
	datesFlags(cmd, &dates)
	by, asJSON := cmd.Flags().String("by", "", "also count the players of each `UNIT`: day, week or month"), jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		if len(args) == 1 {
			days, err := c.ActiveDays(cmd.Context(), args[0], dates)
			return printNames(cmd, *asJSON, "days", "day", days, err)
		}
		whole, err := c.Actives(cmd.Context(), dates, *by)
		if len(whole.Series) > 0 && !*asJSON {
			columns := []column{{title: "from"}, {title: "to"}, {title: "active", numeric: true}}
			err = printItems(cmd, false, "series", whole.Series, columns, func(a client.Actives) []string { return []string{a.From, a.To, strconv.Itoa(a.Active)} })
		}
		return printResult(cmd, *asJSON, whole, err, fmt.Sprintf("%s from %s to %s", count(whole.Active, "active player", "active players"), whole.From, whole.To))
	})
}

func retentionCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "retention",
		Short:   "Show how many new players came back",
		Example: "  laurel retention --from 2027-01-01 --after 1,3,7",
		Args:    cobra.NoArgs,
	}
	var q client.RetentionQuery
	datesFlags(cmd, &q.Dates)
	cmd.Flags().StringVar(&q.By, "by", "", "the `UNIT` of a cohort: day (default), week or month")
	cmd.Flags().IntSliceVar(&q.After, "after", nil, "look this many `UNITS` later (default: 1,7,30 by day, or else 1,2,3)")
	cmd.Flags().BoolVar(&q.Everyone, "everyone", false, "follow all who were active, not only the new players")
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, _ []string) error {
		cohorts, err := c.Retention(cmd.Context(), q)
		if err != nil {
			return err
		}
		// The oldest cohort has every point that any has.
		columns, points := []column{{title: "from"}, {title: "players", numeric: true}}, cohorts[0].Retained
		for _, point := range points {
			columns = append(columns, column{title: fmt.Sprint("+", point.After), numeric: true})
		}
		return printItems(cmd, *asJSON, "cohorts", cohorts, columns, func(cohort client.Cohort) []string {
			cells := []string{cohort.From, strconv.Itoa(cohort.Players)}
			for _, point := range points {
				cells = append(cells, retainedCell(cohort, point.After))
			}
			return cells
		})
	})
}

func retainedCell(cohort client.Cohort, after int) string {
	i := slices.IndexFunc(cohort.Retained, func(r client.Return) bool { return r.After == after })
	if i < 0 || cohort.Players == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f%%", 100*float64(cohort.Retained[i].Active)/float64(cohort.Players))
}

func timezoneCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "timezone [ZONE]", Short: "Show or set the time zone of check-ins and activity", Args: arguments(0, 1)}
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) (err error) {
		var calendar client.Calendar
		if len(args) == 1 {
			calendar, err = c.SetTimezone(cmd.Context(), args[0])
		} else {
			calendar, err = c.Calendar(cmd.Context())
		}
		return printResult(cmd, *asJSON, calendar, err, fmt.Sprintf("Days begin in %s, where today is %s.", calendar.Timezone, calendar.Today))
	})
}
