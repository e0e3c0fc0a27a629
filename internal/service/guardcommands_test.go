package service_test

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/guard"
	"github.com/laurel/laurel/internal/review"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store"
)

func init() { maps.Copy(commands, guardCommands) }

// guardCommands are the verbs about fair play.
var guardCommands = map[string]func(*world, call) (string, error){
	"secret": func(w *world, c call) (string, error) {
		if c.options["set"] == "" {
			return w.Secret(w.t.Context(), c.caller, c.words[0])
		}
		overlap, _ := time.ParseDuration(c.options["overlap"])
		return w.SetSecret(w.t.Context(), c.caller, c.words[0], c.options["set"], overlap)
	},
	// signed is submit for a score that is signed with the option secret.
	"signed": func(w *world, c call) (string, error) {
		s := c.submissions()[0]
		signed := client.Sign(c.options["secret"], c.words[0], client.Submission{Member: c.words[1], Score: client.Number(c.words[2]), ID: string(s.RequestID), At: s.At})
		s.Signature = []byte(signed.Signature)
		var r service.Receipt
		err := w.Submit(w.t.Context(), c.caller, c.words[0], &s, &r)
		return string(r.Outcome), err
	},
	"invite": func(w *world, c call) (string, error) {
		ttl, _ := time.ParseDuration(c.options["for"])
		_, err := w.AddToSegment(w.t.Context(), c.caller, c.words[0], asBytes(c.words[1:]), ttl)
		return "", err
	},
	"uninvite": func(w *world, c call) (string, error) {
		return "", w.RemoveFromSegment(w.t.Context(), c.caller, c.words[0], []byte(c.words[1]))
	},
	"reviews": func(w *world, c call) (string, error) {
		all, err := w.reviews(c.options["board"])
		return joined(all, func(r guard.Report) string {
			return fmt.Sprintf("%s%s%s %s %s %s", r.Board, optional(" ", r.Period), optional(" ", r.Partition), r.Member, r.Score, r.State)
		}), err
	},
	"approve": settling(true),
	"discard": settling(false),
	"correct": func(w *world, c call) (string, error) {
		var r service.Receipt
		if err := w.Correct(w.t.Context(), c.caller, c.address(), c.submissions()[0], c.options["reason"], &r); err != nil {
			return "", err
		}
		answer := c.show(&r.Listing)
		if next := c.text("then"); next != nil { // with the same receipt, as a door would
			return answer, w.Submit(w.t.Context(), c.caller, c.words[0], &board.Submission{Member: []byte(c.words[1]), Score: next}, &r)
		}
		return answer, nil
	},
	"metered": onGuards(func(tx store.Tx, b *catalog.Board, _ call, _ int64) string {
		return strconv.Itoa(tx.Table(guard.UsageTable(b)).Len())
	}),
	"guardrecord": onGuards(func(tx store.Tx, b *catalog.Board, c call, now int64) string {
		record := review.Export(tx, b, []byte(c.words[1]), now)
		if record == nil {
			return "none"
		}
		return fmt.Sprintf("%s and %d reviews", store.MustJSON(record.Usage), len(record.Reviews))
	}),
	"unguard": onGuards(func(tx store.Tx, b *catalog.Board, c call, now int64) string {
		review.Erase(tx, b, []byte(c.words[1]), now)
		return ""
	}),
}

func onGuards(use func(store.Tx, *catalog.Board, call, int64) string) func(*world, call) (string, error) {
	return func(w *world, c call) (answer string, err error) {
		err = w.store.Update(w.t.Context(), func(tx store.Tx) error {
			b, err := catalog.Require(tx, c.words[0], w.clock.Load())
			if err == nil {
				answer = use(tx, &b, c, w.clock.Load())
			}
			return err
		})
		return answer, err
	}
}

func (w *world) reviews(boardID string) ([]guard.Report, error) {
	return everyPage(func(cursor string) ([]guard.Report, string, error) {
		return w.Reviews(w.t.Context(), w.admin, boardID, cursor, 2)
	})
}

// settling returns the verb that settles a board's oldest review, or the one after skip others.
func settling(approve bool) func(*world, call) (string, error) {
	return func(w *world, c call) (string, error) {
		all, err := w.reviews(c.words[0])
		if err != nil || len(all) == 0 {
			return "nothing", err
		}
		settled, err := w.SettleReview(w.t.Context(), c.caller, all[c.number("skip", 0)].ID, approve)
		return cmp.Or(string(settled.Outcome), settled.State), err
	}
}
