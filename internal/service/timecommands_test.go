package service_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/history"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/rewards"
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/webhook"
)

// moveClock takes a duration or a time.
func (w *world) moveClock(to string) error {
	if d, err := time.ParseDuration(to); err == nil {
		w.clock.Add(int64(d))
		return nil
	}
	t, err := time.Parse(time.RFC3339, to)
	w.clock.Store(t.UnixNano())
	return err
}

// timeCommands are the verbs about time. While skip moves the clock no timed work is done, as when the server is down.
var timeCommands = map[string]func(*world, call) (string, error){
	"skip": func(w *world, c call) (string, error) { return "", w.moveClock(c.words[0]) },
	"wait": func(w *world, c call) (string, error) {
		return "", cmp.Or(w.moveClock(c.words[0]), w.Tidy(w.t.Context()), w.RunDueJobs(w.t.Context()))
	},
	"jobs": func(w *world, c call) (string, error) {
		all, _, err := w.Jobs(w.t.Context(), c.caller, "", 100)
		return joined(all, func(j *jobs.Job) string { return j.Kind() + " " + j.Board + optional(": ", j.Error) }), err
	},

	"periods": func(w *world, c call) (string, error) {
		var all []seasons.Status
		for cursor := ""; ; {
			page, next, err := w.Periods(w.t.Context(), c.caller, c.words[0], cursor, 2)
			if all, cursor = append(all, page...), next; next == "" {
				return joined(all, showStatus), err
			}
		}
	},
	"close": func(w *world, c call) (string, error) {
		status, err := w.Close(w.t.Context(), c.caller, c.address())
		return showStatus(status), err
	},

	"snapshot": func(w *world, c call) (string, error) {
		s, err := w.TakeSnapshot(w.t.Context(), c.caller, c.words[0], c.options["id"])
		return showSnapshot(s), err
	},
	"snapshots": func(w *world, c call) (string, error) {
		var all []service.Snapshot
		for cursor := ""; ; {
			page, next, err := w.Snapshots(w.t.Context(), c.caller, c.words[0], cursor, 2)
			if all, cursor = append(all, page...), next; next == "" {
				return joined(all, showSnapshot), err
			}
		}
	},
	"unsnapshot": func(w *world, c call) (string, error) {
		return "", w.DeleteSnapshot(w.t.Context(), c.caller, c.words[0], c.options["id"])
	},
	"ranks": func(w *world, c call) (string, error) {
		h, err := w.History(w.t.Context(), c.caller, c.address(), []byte(c.words[1]), c.number("limit", 30))
		return joined(append(h.Periods, h.Snapshots...), func(s service.Standing) string {
			return fmt.Sprintf("%s: %s of %d", cmp.Or(s.Snapshot, s.Period), c.show(s.Listing), s.Total)
		}), err
	},
	"submissions": func(w *world, c call) (string, error) {
		h, err := w.History(w.t.Context(), c.caller, c.address(), []byte(c.words[1]), 1)
		return joined(h.Submissions, func(s *history.Submission) string {
			values := joined(s.Values, func(v *board.Value) string { return fmt.Sprint(*cmp.Or(v, new(board.Value(-1)))) })
			return strings.ReplaceAll(values, ", ", "/") + " " + s.Outcome + optional(" ", s.Period)
		}), err
	},

	"rewards": func(w *world, c call) (string, error) {
		won, err := w.rewardsOf(c.words[0])
		return joined(won, showReward), err
	},
	// claim takes the player's newest reward.
	"claim": func(w *world, c call) (string, error) {
		won, err := w.rewardsOf(c.words[0])
		if err != nil {
			return "", err
		}
		reward, err := w.Claim(w.t.Context(), c.caller, []byte(cmp.Or(c.options["by"], c.words[0])), won[0].ID, c.text("id"))
		return showReward(reward), err
	},

	"hook": func(w *world, c call) (string, error) {
		w.received = make(chan string, 100)
		receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			w.received <- string(body)
		}))
		w.t.Cleanup(receiver.Close)
		_, _, err := w.PutWebhook(w.t.Context(), c.caller, webhook.Hook{ID: "test", URL: receiver.URL, Events: c.words})
		return "", err
	},
	"received": func(w *world, _ call) (string, error) {
		var data []string
		for len(w.received) > 0 {
			body, _, _ := strings.Cut(strings.TrimPrefix(<-w.received, `{"data":`), `,"timestamp"`)
			data = append(data, body)
		}
		slices.Sort(data)
		return joined(data, func(body string) string { return body }), nil
	},
}

func (w *world) rewardsOf(player string) ([]rewards.Reward, error) {
	return everyPage(func(cursor string) ([]rewards.Reward, string, error) {
		return w.Rewards(w.t.Context(), w.admin, []byte(player), cursor, 2)
	})
}

func showStatus(s seasons.Status) string {
	if s.State == seasons.Closed {
		return fmt.Sprintf("%s closed with %d", s.ID, s.Total)
	}
	return fmt.Sprint(s.ID, " ", s.State)
}

func showSnapshot(s service.Snapshot) string {
	return fmt.Sprint(s.ID, optional(" in ", s.Period), " of ", s.Total)
}

func showReward(r rewards.Reward) string {
	text := fmt.Sprintf("%s%s%s #%d %s", r.Board, optional(" ", r.Period), optional(" ", r.Partition), r.Rank, r.Grant)
	if r.ClaimedAt != 0 {
		text += " claimed " + time.Unix(0, r.ClaimedAt).UTC().Format(time.TimeOnly)
	}
	return text
}
