// Package privacy gathers all that is stored about a player, and erases it.
package privacy

import (
	"cmp"
	"context"
	"strings"

	"github.com/laurel/laurel/internal/activity"
	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/audit"
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/checkin"
	"github.com/laurel/laurel/internal/draw"
	"github.com/laurel/laurel/internal/events"
	"github.com/laurel/laurel/internal/friends"
	"github.com/laurel/laurel/internal/group"
	"github.com/laurel/laurel/internal/intake"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/profile"
	"github.com/laurel/laurel/internal/recent"
	"github.com/laurel/laurel/internal/rewards"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/segment"
	"github.com/laurel/laurel/internal/snapshots"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/webhook"
)

// EraseJob is the kind of job that finishes an erasure.
const EraseJob = "erase"

// jobsAtOnce is how many other jobs one step looks at.
const jobsAtOnce = 1000

// erasure is the job's payload. Each step saves it with its effect.
type erasure struct {
	Player string `json:"player"`
	Stage  int    `json:"stage,omitempty"`
	// Place is how far the walk of the boards has come, and Job the last job that a stage has dealt with.
	Place place  `json:"place,omitzero"`
	Job   string `json:"job,omitempty"`
	// Letter is where the search of the dead letters goes on.
	Letter store.Key `json:"letter,omitempty"`
}

// Erase takes a player off all that is live, and returns the job that does the rest.
func Erase(w *scores.Writer, player string) (jobID string, err error) {
	ban.MarkErased(w.Tx, []byte(player), w.Now)
	if err := eraseLive(w, []byte(player)); err != nil {
		return "", err
	}
	// A job's id is logged, so it does not name the player.
	jobID = EraseJob + ":" + string(ban.DigestOf(w.Tx, []byte(player)))
	jobs.Put(w.Tx, jobID, "", w.Now, erasure{Player: player})
	return jobID, nil
}

func eraseLive(w *scores.Writer, player []byte) error {
	if err := cmp.Or(w.RemovePlayer(player), eraseOwnTables(w, string(player))); err != nil {
		return err
	}
	for _, erase := range []func(store.Tx, []byte){ban.Erase, group.Erase, segment.Erase, draw.Erase, recent.Erase, checkin.Erase} {
		erase(w.Tx, player)
	}
	if stored := profile.Lookup(w.Tx, string(player), 0); stored.Object != nil {
		stored.Delete(w.Tx)
	}
	audit.Erase(w.Tx, string(player))
	return events.Erase(w.Tx, player)
}

// Eraser returns the handler of EraseJob. Writer makes a scores.Writer for a transaction.
func Eraser(cache *archive.Cache, writer func(store.Tx) *scores.Writer) jobs.Handler {
	return jobs.Handler{Workers: 2, Run: func(ctx context.Context, a *jobs.Attempt) error {
		e := &erasing{attempt: a, cache: cache, writer: writer, saved: *store.FromJSON[erasure](a.Payload)}
		return e.run(ctx)
	}}
}

type erasing struct {
	attempt *jobs.Attempt
	cache   *archive.Cache
	writer  func(store.Tx) *scores.Writer
	saved   erasure
}

// run goes through the stages, in which the order matters. Only a closing or a snapshot that was
// under way can still copy the id, and a snapshot copies the tables that a closing has yet to clear.
// A derived board reads its sources' archives, so what is live is erased again after those.
// Removing a leader queues work that names them, so jobs come last.
func (e *erasing) run(ctx context.Context) error {
	player := []byte(e.saved.Player)
	stages := []func(context.Context) error{
		e.outwait(ban.EjectJob),
		e.outwait(seasons.SettleJob),
		e.outwait(snapshots.TakeJob),
		e.step(func(tx store.Tx, next *erasure) (more bool, err error) {
			w := walk{reader: tx, cache: e.cache, player: player, visitor: eraser{tx, player, e.attempt.Now()}}
			return w.step(&next.Place, e.attempt.Now())
		}),
		e.step(func(tx store.Tx, _ *erasure) (bool, error) {
			moreFriends, moreRewards := friends.Erase(tx, player), rewards.Erase(tx, player)
			return moreFriends || moreRewards, nil
		}),
		e.step(func(tx store.Tx, _ *erasure) (bool, error) {
			activity.Erase(tx, player)
			return false, eraseLive(e.writer(tx), player)
		}),
		e.outwait(ban.EjectJob),
		e.step(func(tx store.Tx, next *erasure) (bool, error) {
			next.Letter = intake.Erase(tx, next.Player, next.Letter)
			return next.Letter != nil, nil
		}),
		e.scrub(webhook.LeaderJob),
		e.scrub(webhook.DeliverJob),
	}
	for e.saved.Stage < len(stages) {
		if err := stages[e.saved.Stage](ctx); err != nil {
			return err
		}
	}
	if err := activity.Fold(ctx, e.attempt.Store(), 0); err != nil {
		return err
	}
	return e.attempt.Update(ctx, func(tx store.Tx) error {
		e.attempt.Finish(tx)
		purgeSoon(tx, e.attempt.Now())
		return nil
	})
}

// step makes a stage of one transaction, which is repeated for as long as it reports more.
func (e *erasing) step(write func(tx store.Tx, next *erasure) (more bool, err error)) func(context.Context) error {
	return func(ctx context.Context) error {
		var next erasure
		err := e.attempt.Update(ctx, func(tx store.Tx) error {
			next = e.saved
			more, err := write(tx, &next)
			if !more {
				next = erasure{Player: next.Player, Stage: next.Stage + 1}
			}
			e.attempt.Save(tx, next)
			return err
		})
		if err == nil {
			e.saved = next
		}
		return err
	}
}

// outwait makes a stage that ends when the jobs of a kind that it found have.
func (e *erasing) outwait(kind string) func(context.Context) error {
	return func(ctx context.Context) error {
		var found []*jobs.Job
		err := e.attempt.Store().View(ctx, func(r store.Reader) error {
			found = jobsOf(r, kind, e.saved.Job)
			return nil
		})
		for i := 0; i < len(found) && err == nil; i++ {
			err = e.attempt.Await(ctx, found[i].ID)
		}
		if err != nil {
			return err
		}
		return e.step(func(_ store.Tx, next *erasure) (bool, error) { return next.passed(found), nil })(ctx)
	}
}

// scrub makes a stage that takes the player out of the jobs of one of the kinds behind webhooks.
func (e *erasing) scrub(kind string) func(context.Context) error {
	return e.step(func(tx store.Tx, next *erasure) (bool, error) {
		found := jobsOf(tx, kind, next.Job)
		for _, job := range found {
			webhook.Erase(tx, job, next.Player)
		}
		return next.passed(found), nil
	})
}

func jobsOf(r store.Reader, kind, after string) []*jobs.Job {
	found := jobs.List(r, max(after, kind+":"), jobsAtOnce)
	for i, job := range found {
		if !strings.HasPrefix(job.ID, kind+":") {
			return found[:i]
		}
	}
	return found
}

// passed moves on past a page of jobs, and reports whether there may be another.
func (e *erasure) passed(page []*jobs.Job) (more bool) {
	if more = len(page) == jobsAtOnce; more {
		e.Job = page[jobsAtOnce-1].ID
	}
	return more
}
