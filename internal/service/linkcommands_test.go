package service_test

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/service"
)

func init() { maps.Copy(commands, linkCommands) }

// linkCommands are the verbs about groups, leagues and bans.
var linkCommands = map[string]func(*world, call) (string, error){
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
