package service_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/laurel/laurel/internal/events"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store"
)

func init() { maps.Copy(commands, eventCommands) }

// eventCommands are the verbs about events. Send takes a type, the members who each send the event, and its data.
var eventCommands = map[string]func(*world, call) (string, error){
	"send": func(w *world, c call) (string, error) {
		results, err := w.SubmitEvents(w.t.Context(), c.caller, c.events(w))
		return showResults(results), err
	},
	"consume": func(w *world, c call) (string, error) {
		var results []events.Result
		batch := c.events(w)
		err := w.ConsumeEvents(w.t.Context(), c.caller, func(_ store.Tx, apply service.ApplyEvents) (err error) {
			if results, err = apply(batch); c.options["fail"] != "" {
				return problem.New(problem.Unavailable, "given up")
			}
			return err
		})
		return showResults(results), err
	},
	"played": func(w *world, c call) (answer string, err error) {
		answer = joined(c.words, func(player string) string {
			_, days, cause := w.ActiveDays(w.t.Context(), c.caller, []byte(player), service.Dates{From: "2027-01-01", To: "2027-01-31"})
			err = cmp.Or(err, cause)
			return fmt.Sprint(days)
		})
		return answer, err
	},
	"recents": func(w *world, c call) (answer string, err error) {
		err = w.store.View(w.t.Context(), func(r store.Reader) error {
			kept, err := events.Export(r, []byte(c.words[0]))
			answer = string(store.MustJSON(kept))
			return err
		})
		return answer, err
	},
	"unrecent": func(w *world, c call) (string, error) {
		return "", w.store.Update(w.t.Context(), func(tx store.Tx) error { return events.Erase(tx, []byte(c.words[0])) })
	},
}

func (c call) events(w *world) (batch []events.Event) {
	for _, member := range c.words[1:] {
		event := map[string]any{"type": c.words[0], "member": member, "data": json.RawMessage(cmp.Or(c.rest, "{}"))}
		for _, key := range []string{"id", "at"} {
			if value, ok := c.options[key]; ok {
				event[key] = value
			}
		}
		parsed, err := events.Parse(store.MustJSON(event))
		if err != nil {
			w.t.Fatal(err)
		}
		batch = append(batch, parsed)
	}
	return batch
}

func showResults(results []events.Result) string {
	refusal := func(err error) string { return fmt.Sprintf("%s: %v", problem.CodeOf(err), err) }
	var shown []string
	for _, r := range results {
		if r.Err != nil {
			shown = append(shown, refusal(r.Err))
			continue
		}
		shown = append(shown, string(r.Outcome)+" by "+joined(r.Boards, func(e events.Effect) string {
			if e.Err != nil {
				return e.Board + " " + refusal(e.Err)
			}
			return e.Board + optional("/", e.Partition) + " " + string(e.Outcome)
		}))
	}
	return strings.Join(shown, "; ")
}
