package service_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/activity"
	"github.com/laurel/laurel/internal/audit"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/intake"
	"github.com/laurel/laurel/internal/keyspace"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/profile"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/sortedset"
	"github.com/laurel/laurel/internal/store"
)

func init() { maps.Copy(commands, storedCommands) }

// storedCommands are the verbs that the scripts of stored data need beyond those of the others.
var storedCommands = map[string]func(*world, call) (string, error){
	// populate gives the members 1 to n each their own number as a score.
	"populate": func(w *world, c call) (string, error) {
		subs := make([]board.Submission, c.number("n", 0))
		for i := range subs {
			number := []byte(strconv.Itoa(i + 1))
			subs[i] = board.Submission{Member: number, Score: number}
		}
		_, err := w.SubmitBatch(w.t.Context(), c.caller, c.words[0], subs)
		return "", err
	},
	// throng makes the players 1 to n active. It forgets all ids but the last, since they would take most of the room.
	"throng": func(w *world, c call) (_ string, err error) {
		logins := call{words: []string{"login"}}
		for i := range c.number("n", 0) {
			logins.words = append(logins.words, strconv.Itoa(i+1))
		}
		for batch := range slices.Chunk(logins.events(w), limit.BatchRows) {
			_, cause := w.SubmitEvents(w.t.Context(), c.caller, batch)
			err = cmp.Or(err, cause)
		}
		forget := func(tx store.Tx) error {
			for _, player := range logins.words[1 : len(logins.words)-1] {
				activity.Erase(tx, []byte(player))
			}
			return nil
		}
		ctx := w.t.Context()
		return "", cmp.Or(err, w.FoldActivity(ctx), w.store.Update(ctx, forget), w.FoldActivity(ctx), w.store.Purge(ctx))
	},
	// reindex repairs the store, and gives what was wrong other than an index that Redis never had.
	"reindex": func(w *world, _ call) (string, error) {
		report, err := w.store.Check(w.t.Context(), true)
		mended := slices.DeleteFunc(report.Repaired, func(fault string) bool { return strings.Contains(fault, "index in Redis is missing") })
		return joined(append(report.Faults, mended...), asText[string]), err
	},

	"profile-of": profileCommand(func(w *world, c call) ([]byte, error) { return w.Profile(w.t.Context(), c.caller, c.words[0]) }),
	"profile-put": profileCommand(func(w *world, c call) ([]byte, error) {
		return w.PutProfile(w.t.Context(), c.caller, c.words[0], []byte(c.rest))
	}),
	"group-profile-of": profileCommand(func(w *world, c call) ([]byte, error) { return w.GroupProfile(w.t.Context(), c.caller, c.words[0]) }),
	"group-profile-put": profileCommand(func(w *world, c call) ([]byte, error) {
		return w.PutGroupProfile(w.t.Context(), c.caller, c.words[0], []byte(c.rest))
	}),
	"erase-player": func(w *world, c call) (string, error) { return "", w.ErasePlayer(w.t.Context(), c.caller, c.words[0]) },
	"audited": func(w *world, c call) (string, error) {
		entries, _, err := w.Audit(w.t.Context(), c.caller, audit.Filter{Action: c.options["action"], Member: c.options["member"]}, "", 100)
		return joined(entries, func(e *audit.Entry) string {
			return e.Action + optional(" ", e.Target) + optional(" ", e.Member) + optional(": ", e.Detail)
		}), err
	},
	// hook-secret gives the secret of the script's webhook, after replacing it with the option set.
	"hook-secret": func(w *world, c call) (string, error) {
		hooks, err := w.Webhooks(w.t.Context(), c.caller)
		if err != nil || len(hooks) == 0 {
			return "none", err
		}
		hooks[0].Secret = c.options["set"]
		hook, _, err := w.PutWebhook(w.t.Context(), c.caller, hooks[0])
		return fmt.Sprint(hook.Events, " ", hook.Secret), err
	},

	"key-create": func(w *world, c call) (_ string, err error) {
		_, w.issued[c.words[0]], err = w.CreateKey(w.t.Context(), c.caller, access.Key{Name: c.words[0], Role: access.Writer, Boards: c.words[1:]})
		return "", err
	},
	"key-rotate": func(w *world, c call) (_ string, err error) {
		_, w.issued[c.words[1]], err = w.RotateKey(w.t.Context(), c.caller, c.words[0], c.ttl())
		return "", err
	},
	"key-revoke": func(w *world, c call) (string, error) { return "", w.RevokeKey(w.t.Context(), c.caller, c.words[0]) },
	// token has a key issue one for a player.
	"token": func(w *world, c call) (string, error) {
		issuer, err := w.Authenticate([]byte(w.issued[c.words[0]]))
		if err == nil {
			w.issued[c.words[1]], _, err = w.IssueToken(w.t.Context(), issuer, c.words[1], c.ttl())
		}
		return "", err
	},
	// with runs a quoted command with an issued key or token.
	"with": func(w *world, c call) (answer string, err error) {
		defer func(admin service.Caller) { w.admin = admin }(w.admin)
		if w.admin, err = w.Authenticate([]byte(w.issued[c.words[0]])); err == nil {
			answer, _ = w.run(c.words[1])
		}
		return answer, err
	},

	"zadd": keyCommand(func(k *keyspace.Keys, key []byte, c call) (string, error) {
		set, err := k.Set(key)
		if err == nil {
			score, _ := strconv.ParseFloat(c.words[1], 64)
			_, _, err = set.Add(asBytes(c.words[2:]), []sortedset.Number{{Text: []byte(c.words[1]), Float: score}}, sortedset.Conditions{})
		}
		return "", err
	}),
	"hset": keyCommand(func(k *keyspace.Keys, key []byte, c call) (string, error) {
		return printed(k.SetFields(key, asBytes(c.words[1:])))
	}),
	"hgetall": keyCommand(func(k *keyspace.Keys, key []byte, _ call) (string, error) {
		fields, err := k.Fields(key)
		return joined(fields, func(f profile.Field) string { return f.Name + " " + f.Text() }), err
	}),
	"expire": keyCommand(func(k *keyspace.Keys, key []byte, c call) (string, error) {
		return printed(k.Expire(key, k.Now()+c.ttl().Milliseconds(), sortedset.Conditions{}))
	}),
	"reclaim": func(w *world, _ call) (string, error) { return "", w.Reclaim(w.t.Context()) },

	// record consumes the record at an offset of a topic's one partition, and gives the number of its dead letters.
	"record": func(w *world, c call) (string, error) {
		r := intake.Record{After: intake.Position{Next: int64(c.number("offset", 0)) + 1}, Value: []byte(strings.TrimSpace(c.rest))}
		r.Parse()
		batch := intake.Batch{Log: intake.Log{Topic: c.words[0], ID: [16]byte{1}}, Records: []intake.Record{r}, From: map[int32]intake.Position{0: intake.Start}}
		return printed(w.Consume(w.t.Context(), c.caller, &batch))
	},
	"caught-up": func(w *world, c call) (string, error) {
		return "", w.ReportTopic(w.t.Context(), c.caller, intake.Topic{Name: c.words[0], Watermark: w.clock.Load()})
	},
	"topics": func(w *world, c call) (string, error) {
		topics, err := w.Topics(w.t.Context(), c.caller)
		return joined(topics, func(t *intake.Topic) string {
			return t.Name + " " + time.Unix(0, t.Watermark).UTC().Format(time.RFC3339)
		}), err
	},
	"letters": func(w *world, c call) (string, error) {
		letters, err := w.DeadLetters(w.t.Context(), c.caller, c.words[0], []int32{0}, 1, 100)
		return joined(letters, func(l *intake.Letter) string { return fmt.Sprintf("%d %s %s", l.Offset, l.Reasons[0].Code, l.Value) }), err
	},
}

func profileCommand(use func(*world, call) ([]byte, error)) func(*world, call) (string, error) {
	return func(w *world, c call) (string, error) {
		object, err := use(w, c)
		return string(object), err
	}
}

// keyCommand returns a verb that uses a key as the Redis port does.
func keyCommand(use func(k *keyspace.Keys, key []byte, c call) (string, error)) func(*world, call) (string, error) {
	return func(w *world, c call) (answer string, err error) {
		var session *service.KeySession
		session, err = w.OpenKeys(c.caller, []string{"user:"}, func() (err error) {
			answer, err = use(&session.Keys, []byte(c.words[0]), c)
			return err
		})
		if err == nil {
			err = session.Update(w.t.Context(), limit.MultiRows)
		}
		return answer, err
	}
}
