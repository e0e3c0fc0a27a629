package events

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/laurel/laurel/internal/activity"
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/formula"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/store"
)

// Refused is the outcome of an event that changed nothing and has not used up its id.
const Refused scores.Outcome = "refused"

// Result is what became of an event: scores.Applied, scores.Duplicate or Refused.
type Result struct {
	Outcome scores.Outcome
	// Err is set if the event was refused before it reached any board.
	Err error
	// Boards has an item for each feed that the event passed, in order of board id.
	// If all of them refused the event, it is Refused.
	Boards []Effect
}

// Effect is what one board made of an event: an outcome, or else an error.
type Effect struct {
	Board, Member, Partition string
	Outcome                  scores.Outcome
	Err                      error
}

// Feeder applies events within one run of a transaction.
type Feeder struct {
	// Writer points at no board. Each board is written through a copy of it.
	Writer scores.Writer
	// MayWrite says which boards the sender feeds. The others are passed over.
	MayWrite func(boardID string) bool
	// Patterns are those of the sender's key. A repeat from a key with others is a conflict,
	// since to call it a duplicate would hide that the boards of that key go without it.
	Patterns []string

	byType  map[string][]*scores.Writer
	env     formula.Env
	effects []Effect
	scope   store.Key
	members [][]byte
	numbers []byte
	fields  [limit.Fields]board.NamedNumber
}

// Apply applies events in order. One that is refused does not stop the others.
// An error means that the transaction must be given up.
func (f *Feeder) Apply(batch []Event) ([]Result, error) {
	results := make([]Result, len(batch))
	effects := 0
	for i := range batch {
		boards, err := f.boardsOf(batch[i].Type)
		if err != nil {
			return nil, err
		}
		effects += len(boards)
	}
	if effects > limit.EventEffects {
		return nil, problem.New(problem.TooLarge, "these events reach boards %d times, and the limit is %d: send them in parts", effects, limit.EventEffects)
	}
	f.effects = make([]Effect, 0, effects)
	for i := range batch {
		if f.env.Work > limit.EventSteps {
			return nil, problem.New(problem.TooLarge, "the formulas take more than %d steps for these events, the limit: send them in parts", limit.EventSteps)
		}
		if i%warmStride == 0 {
			f.warm(batch[i:min(i+warmStride, len(batch))])
		}
		results[i] = f.apply(&batch[i])
		for _, effect := range results[i].Boards {
			if effect.Err != nil && passing(effect.Err) {
				return nil, effect.Err
			}
		}
	}
	return results, nil
}

const warmStride = 64

// warm readies the entries that the next events will change, so that their
// cache misses overlap. It passes over those that only a formula can name.
func (f *Feeder) warm(next []Event) {
	for i := range next {
		ofType := func(e Event) bool { return e.Type == next[i].Type }
		if slices.ContainsFunc(next[:i], ofType) {
			continue
		}
		f.members = f.members[:0]
		for j := range next[i:] {
			if e := &next[i+j]; e.Type == next[i].Type {
				f.members = append(f.members, bytesOf(e.Member))
			}
		}
		for _, w := range f.byType[next[i].Type] {
			if b := &w.Board; len(f.members) > 1 && !b.Partitioned() && b.Ties != board.IDDescending && b.Feeds[0].Member == nil {
				w.Tx.Table(b.Table("")).Warm(f.members, false)
			}
		}
	}
}

// passing reports whether err is no verdict on the event, which a board must not miss because of it.
func passing(err error) bool {
	code := problem.CodeOf(err)
	return code == problem.Unavailable || code == problem.Internal
}

// boardsOf returns a Writer for each board that takes events of a type.
func (f *Feeder) boardsOf(eventType string) ([]*scores.Writer, error) {
	writers, known := f.byType[eventType]
	if known {
		return writers, nil
	}
	for _, id := range fedBy(eventType).boards(f.Writer.Tx) {
		if !f.MayWrite(id) {
			continue
		}
		w := f.Writer
		w.Passive = true // the event's own member is the one who played
		b, err := catalog.Require(w.Tx, id, w.Now)
		if err = cmp.Or(err, b.CheckIdle()); err != nil {
			return nil, err
		}
		w.Board, writers = b, append(writers, &w)
	}
	if f.byType == nil {
		f.byType = map[string][]*scores.Writer{}
	}
	f.byType[eventType] = writers
	return writers, nil
}

func (f *Feeder) apply(e *Event) Result {
	w := &f.Writer
	at, bannedAt := w.Now, int64(ban.Undated)
	if e.Dated {
		if err := board.CheckTime(e.At, w.Now); err != nil {
			return Result{Outcome: Refused, Err: err}
		}
		at, bannedAt = e.At.UnixNano(), e.At.UnixNano()
	}
	var request scores.Request
	if e.ID != "" {
		// No incarnation starts with this byte, so no board's scope is the same.
		f.scope = append(f.scope[:0], byte(store.Requests), 0xFF).Part(bytesOf(e.Type)).Part(bytesOf(e.Member))
		content := e.content
		for _, pattern := range f.Patterns {
			content += xxh3.HashString(pattern)
		}
		request = w.NewRequest(f.scope, bytesOf(e.ID), e.Ephemeral, content)
		switch repeated, err := request.Seen(w); {
		case err != nil:
			return Result{Outcome: Refused, Err: err}
		case repeated:
			return Result{Outcome: scores.Duplicate}
		}
	}
	if err := ban.Check(w.Tx, bytesOf(e.Member), bannedAt); err != nil {
		return Result{Outcome: Refused, Err: err}
	}

	f.env.Member, f.env.Type, f.env.At, f.env.Data = e.Member, e.Type, at, e.Data
	effects, taken := f.spread(e)
	if !taken && len(effects) > 0 {
		return Result{Outcome: Refused, Boards: effects}
	}
	if e.ID != "" && taken { // else it may be sent again once its board is defined
		request.Remember(w)
	}
	activity.Note(w.Tx, bytesOf(e.Member), at)
	return Result{Outcome: scores.Applied, Boards: effects}
}

// spread offers an event to every feed of its type, and reports whether any took it.
func (f *Feeder) spread(e *Event) (effects []Effect, taken bool) {
	first := len(f.effects)
	for _, w := range f.byType[e.Type] {
		for i := range w.Board.Feeds {
			feed := &w.Board.Feeds[i]
			if feed.Event != e.Type {
				continue
			}
			effect := Effect{Board: w.Board.ID}
			if effect.Err = f.submit(w, feed, e, &effect); effect.Err != nil || effect.Outcome != "" {
				f.effects, taken = append(f.effects, effect), taken || effect.Err == nil
			}
		}
	}
	return f.effects[first:len(f.effects):len(f.effects)], taken
}
