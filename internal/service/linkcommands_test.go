package service_test

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store"
)

func init() { maps.Copy(commands, linkCommands) }

// linkCommands are the verbs about derived boards, groups, leagues and bans.
var linkCommands = map[string]func(*world, call) (string, error){
	// apply takes definitions that hold their ids, parted by semicolons.
	"apply": func(w *world, c call) (string, error) {
		changes, err := w.PutBoards(w.t.Context(), c.caller, asBytes(strings.Split(c.rest, ";")), service.PutOptions{})
		return joined(changes, func(change service.BoardChange) string {
			if change.Err != nil {
				return change.Err.Error()
			}
			return change.Change
		}), err
	},

	// refill has a derived board filled again, at a later time.
	"refill": func(w *world, c call) (string, error) {
		after, err := time.ParseDuration(c.options["in"])
		return "", cmp.Or(err, w.store.Update(w.t.Context(), func(tx store.Tx) error {
			b := catalog.Linked(tx, c.words[0])
			scores.StartFilling(tx, &b, w.clock.Load()+int64(after))
			return nil
		}))
	},

	"join": func(w *world, c call) (string, error) {
		added, err := w.JoinGroup(w.t.Context(), c.caller, c.words[0], []byte(c.words[1]))
		return fmt.Sprint(added), err
	},
	"leave": func(w *world, c call) (string, error) {
		return "", w.LeaveGroup(w.t.Context(), c.caller, c.words[0], []byte(c.words[1]))
	},
	"regroup": func(w *world, c call) (string, error) {
		return "", w.ReplaceGroup(w.t.Context(), c.caller, c.words[0], asBytes(c.words[1:]))
	},
	"roster": func(w *world, c call) (string, error) {
		members, next, err := w.GroupMembers(w.t.Context(), c.caller, c.words[0], c.options["after"], c.number("limit", 100))
		return joined(members, func(m string) string { return m }) + optional(" next ", next), err
	},
	"group": func(w *world, c call) (string, error) {
		group, err := w.GroupOf(w.t.Context(), c.caller, []byte(c.words[0]))
		return cmp.Or(group, "none"), err
	},
	// seal begins a closing, and leaves the rest to the next wait.
	"seal": func(w *world, c call) (string, error) {
		return "", w.store.Update(w.t.Context(), func(tx store.Tx) error {
			b, err := catalog.Require(tx, c.words[0], w.clock.Load())
			if err != nil {
				return err
			}
			p, err := moment.Period(tx, &b, c.options["period"])
			if err == nil {
				_, err = seasons.Close(tx, &b, p, "", w.clock.Load())
			}
			return err
		})
	},
	"division": func(w *world, c call) (string, error) {
		return w.Division(w.t.Context(), c.caller, c.words[0], []byte(c.words[1]))
	},

	"ban": func(w *world, c call) (string, error) {
		terms := service.BanTerms{Reason: c.options["reason"], Until: c.options["until"], Duration: c.options["for"]}
		_, created, err := w.Ban(w.t.Context(), c.caller, c.words[0], terms)
		return map[bool]string{true: "banned", false: "changed"}[created], err
	},
	"unban": func(w *world, c call) (string, error) { return "", w.Unban(w.t.Context(), c.caller, c.words[0]) },
	"bans": func(w *world, c call) (string, error) {
		bans, _, err := w.Bans(w.t.Context(), c.caller, "", 100)
		return joined(bans, func(b *ban.Ban) string { return b.Player + optional(": ", b.Reason) }), err
	},
}
