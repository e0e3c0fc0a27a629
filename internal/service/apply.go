package service

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/store"
)

// PutOptions qualifies PutBoard and PutBoards.
type PutOptions struct {
	// Force allows a change that drops entries or alters what a submission means.
	Force bool
	// DryRun checks the change and does not make it.
	DryRun bool
}

// The things that a definition can do to a board.
const (
	Created   = "created"
	Updated   = "updated"
	Unchanged = "unchanged"
)

// BoardChange is what became of one definition: a change, with the defaults filled in, or else an error.
type BoardChange struct {
	Change     string
	Definition board.Definition
	Err        error

	given board.Definition
	// rules is nil for a derived board, whose rules depend on its sources.
	rules *board.Rules
}

// PutBoard creates or changes a board from its definition in JSON, and returns
// the definition with its defaults filled in. It waits until a derived board is filled.
func (s *Service) PutBoard(ctx context.Context, c Caller, id string, definition []byte, opts PutOptions) (def board.Definition, created bool, err error) {
	if err := cmp.Or(c.RequireOn(access.Admin, id), board.CheckID("board", id)); err != nil {
		return def, false, err
	}
	changes := []BoardChange{prepare(c, id, definition)}
	err = s.apply(ctx, c, changes, opts)
	return changes[0].Definition, changes[0].Change == Created, cmp.Or(err, changes[0].Err)
}

// PutBoards is PutBoard for definitions that hold their ids, in any order and in one commit. If one has an Err, none is made.
func (s *Service) PutBoards(ctx context.Context, c Caller, definitions [][]byte, opts PutOptions) ([]BoardChange, error) {
	if err := cmp.Or(c.Reaches(access.Admin), checkRows("boards", len(definitions))); err != nil {
		return nil, err
	}
	changes := make([]BoardChange, len(definitions))
	for i, definition := range definitions {
		changes[i] = prepare(c, "", definition)
	}
	return changes, s.apply(ctx, c, changes, opts)
}

// prepare checks all of a definition that does not depend on the store. An empty id is taken from the definition.
func prepare(c Caller, id string, definition []byte) BoardChange {
	def, err := board.ParseDefinition(definition)
	id = cmp.Or(id, def.ID)
	var rules *board.Rules
	switch err = cmp.Or(err, c.RequireOn(access.Admin, id), board.CheckID("id", id)); {
	case err != nil:
	case def.ID != "" && def.ID != id:
		err = problem.New(problem.Invalid, "id is %.255q, but the board being defined is %q", def.ID, id)
	case def.SortedSet:
		err = problem.New(problem.Invalid, "sorted_set is the server's to set: leave it out to make this a defined board")
	case def.RedisKey != "" && !c.MaySee(def.RedisKey):
		err = problem.New(problem.Forbidden, "redis_key %.255q does not fit this key's board patterns", def.RedisKey)
	case def.Source != nil:
		err = def.Source.Check()
		for _, source := range def.Source.Boards {
			err = cmp.Or(err, c.RequireOn(access.Admin, source))
		}
	default:
		rules, err = board.Compile(def)
	}
	if def.ID = id; err != nil {
		return BoardChange{Err: err}
	}
	return BoardChange{given: def, rules: rules}
}

var errUndone = errors.New("the definitions were only tried")

func (s *Service) apply(ctx context.Context, c Caller, changes []BoardChange, opts PutOptions) error {
	sound, byID := soundChanges(changes)
	if len(sound) == 0 {
		return nil
	}
	d := definer{opts: opts, given: byID}
	err := s.store.Update(ctx, func(tx store.Tx) error {
		d.w = s.writer(tx)
		d.run(sound)
		undo := opts.DryRun || len(sound) < len(changes)
		for _, change := range sound {
			if change.Err != nil {
				undo = true
			} else if change.Change != Unchanged {
				s.audit(tx, c, "board.define", change.given.ID, definitionNote(change.Change == Created, opts))
			}
		}
		if undo {
			return errUndone
		}
		return nil
	})
	if errors.Is(err, errUndone) {
		return nil
	}
	for i := 0; i < len(d.fills) && err == nil; i++ {
		err = s.jobs.Await(ctx, d.fills[i])
	}
	return err
}

// soundChanges returns the changes that have no Err so far.
func soundChanges(changes []BoardChange) (sound []*BoardChange, byID map[string]*BoardChange) {
	byID = make(map[string]*BoardChange, len(changes))
	for i := range changes {
		if change := &changes[i]; change.Err == nil && byID[change.given.ID] != nil {
			change.Err = problem.New(problem.Invalid, "board %q is defined twice", change.given.ID)
		} else if change.Err == nil {
			sound, byID[change.given.ID] = append(sound, change), change
		}
	}
	return sound, byID
}

func (change *BoardChange) make(w *scores.Writer, opts PutOptions) (err error) {
	if w.Board, err = catalog.Lookup(w.Tx, change.given.ID); err != nil {
		return err
	}
	was, rules := w.Board, change.rules
	if rules == nil {
		if rules, err = compileDerived(w, change.given); err != nil {
			return err
		}
	}
	if err := defineLinked(w, rules, opts); err != nil {
		return err
	}
	change.Definition = w.Board.Described()
	switch {
	case !was.Exists(w.Now):
		change.Change = Created
	case bytes.Equal(store.MustJSON(was.Described()), store.MustJSON(change.Definition)):
		change.Change = Unchanged
	default:
		change.Change = Updated
	}
	return nil
}
