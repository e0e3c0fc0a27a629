package service_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/activity"
	"github.com/laurel/laurel/internal/checkin"
	"github.com/laurel/laurel/internal/draw"
	"github.com/laurel/laurel/internal/friends"
	"github.com/laurel/laurel/internal/recent"
	"github.com/laurel/laurel/internal/segment"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/standings"
)

func init() { maps.Copy(commands, playerCommands) }

// playerCommands are the verbs about friends, segments and activity. Lists are read in pages of two.
var playerCommands = map[string]func(*world, call) (string, error){
	"friend-add": func(w *world, c call) (string, error) {
		return printed(w.AddFriend(w.t.Context(), c.caller, []byte(c.words[0]), []byte(c.words[1])))
	},
	"friend-remove": func(w *world, c call) (string, error) {
		return "", w.RemoveFriend(w.t.Context(), c.caller, []byte(c.words[0]), []byte(c.words[1]))
	},
	"friend-set": func(w *world, c call) (string, error) {
		return printed(w.ReplaceFriends(w.t.Context(), c.caller, []byte(c.words[0]), asBytes(c.words[1:])))
	},
	"friend-test": func(w *world, c call) (string, error) {
		return printed(w.Friendship(w.t.Context(), c.caller, []byte(c.words[0]), []byte(c.words[1])))
	},
	"friend-list": func(w *world, c call) (string, error) {
		filter := friends.Filter{Mutual: c.text("mutual") != nil, CommonWith: c.text("with")}
		return allPages(asText[string], func(cursor string) ([]string, string, error) {
			page, err := w.Friends(w.t.Context(), c.caller, []byte(c.words[0]), filter, cursor, 2)
			return page.Friends, page.Next, err
		})
	},
	"friend-top": listing(func(w *world, c call, out *standings.Listing) error {
		return w.AmongFriends(w.t.Context(), c.caller, c.address(), []byte(c.words[1]), c.text("mutual") != nil, out)
	}),
	"everywhere": func(w *world, c call) (string, error) {
		show := func(r service.Rank) string {
			return fmt.Sprintf("%s%s%s #%d of %d", r.Board, optional("/", r.Partition), optional(" ", r.Period), r.Entries[0].Rank, r.Total)
		}
		return allPages(show, func(cursor string) ([]service.Rank, string, error) {
			return w.Ranks(w.t.Context(), c.caller, []byte(c.words[0]), cursor, 2)
		})
	},

	"seg-add": func(w *world, c call) (string, error) {
		return printed(w.AddToSegment(w.t.Context(), c.caller, c.words[0], asBytes(c.words[1:]), c.ttl()))
	},
	"seg-set": func(w *world, c call) (string, error) {
		return printed(w.ReplaceSegment(w.t.Context(), c.caller, c.words[0], asBytes(c.words[1:]), c.ttl()))
	},
	"seg-remove": func(w *world, c call) (string, error) {
		return "", w.RemoveFromSegment(w.t.Context(), c.caller, c.words[0], []byte(c.words[1]))
	},
	"seg-test": func(w *world, c call) (string, error) {
		expiresAt, err := w.SegmentMember(w.t.Context(), c.caller, c.words[0], []byte(c.words[1]))
		if expiresAt == 0 {
			return "for good", err
		}
		return time.Duration(expiresAt - w.clock.Load()).String(), err
	},
	"seg-list": func(w *world, c call) (string, error) {
		return allPages(asText[string], func(cursor string) ([]string, string, error) {
			return w.SegmentMembers(w.t.Context(), c.caller, c.segmentSet(), cursor, 2)
		})
	},
	"seg-count": func(w *world, c call) (string, error) {
		return printed(w.CountSegment(w.t.Context(), c.caller, c.segmentSet()))
	},
	"seg-all": func(w *world, c call) (string, error) {
		return allPages(asText[segment.Summary], func(cursor string) ([]segment.Summary, string, error) {
			return w.Segments(w.t.Context(), c.caller, cursor, 2)
		})
	},
	"seg-expire": func(w *world, _ call) (string, error) { return "", w.ExpireSegments(w.t.Context()) },
	"draw": func(w *world, c call) (string, error) {
		terms := draw.Terms{Count: c.number("count", 0), Segment: c.options["segment"], Board: c.options["board"], Top: c.number("top", 0), Period: c.options["period"]}
		d, created, err := w.MakeDraw(w.t.Context(), c.caller, c.words[0], terms)
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("%v: %v of %d", created, slices.Sorted(slices.Values(winnersOf(d))), d.Candidates), nil
	},

	"viewed": func(w *world, c call) (string, error) {
		items, err := w.PushRecent(w.t.Context(), c.caller, []byte(c.words[0]), c.words[1], c.words[2])
		return joined(items, func(item recent.Item) string { return item.ID }), err
	},
	"timezone": func(w *world, c call) (string, error) {
		return printed(w.SetTimezone(w.t.Context(), c.caller, c.words[0]))
	},
	"checkin": func(w *world, c call) (string, error) {
		var at *time.Time
		if t, err := time.Parse(time.RFC3339, c.options["at"]); err == nil {
			at = &t
		}
		calendar, added, err := w.CheckIn(w.t.Context(), c.caller, []byte(c.words[0]), at)
		return fmt.Sprint(added, ": ", showCheckins(calendar)), err
	},
	"checkins": func(w *world, c call) (string, error) {
		calendar, err := w.Checkins(w.t.Context(), c.caller, []byte(c.words[0]), c.options["month"])
		return showCheckins(calendar), err
	},
	"active": func(w *world, c call) (string, error) {
		_, days, err := w.ActiveDays(w.t.Context(), c.caller, []byte(c.words[0]), c.dates())
		return joined(days, activity.Day.String), err
	},
	"actives": func(w *world, c call) (string, error) {
		whole, series, err := w.Actives(w.t.Context(), c.caller, c.dates(), activity.Unit(c.options["by"]))
		return fmt.Sprint(whole.Active, " ", series), err
	},
	"retention": func(w *world, c call) (string, error) {
		study := activity.Study{By: activity.Unit(c.options["by"]), Everyone: c.text("everyone") != nil}
		cohorts, err := w.Retention(w.t.Context(), c.caller, c.dates(), study)
		return joined(cohorts, func(c activity.Cohort) string { return fmt.Sprint(c.From, " ", c.Players, " ", c.Retained) }), err
	},
}

func asText[T any](value T) string { return fmt.Sprint(value) }

func printed[T any](value T, err error) (string, error) { return asText(value), err }

func (c call) ttl() time.Duration {
	ttl, _ := time.ParseDuration(c.options["ttl"])
	return ttl
}

func (c call) segmentSet() segment.Set {
	return segment.Set{Name: c.words[0], And: strings.Fields(c.options["and"]), Or: strings.Fields(c.options["or"])}
}

func (c call) dates() service.Dates {
	return service.Dates{From: c.options["from"], To: c.options["to"]}
}

func showCheckins(c checkin.Calendar) string {
	return fmt.Sprintf("%v streak %d, longest %d, total %d", c.Days, c.Streak, c.Longest, c.Total)
}

func winnersOf(d *draw.Draw) (ids []string) {
	for _, winner := range d.Winners {
		ids = append(ids, *cmp.Or(winner, new("erased")))
	}
	return ids
}
