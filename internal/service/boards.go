package service

import (
	"cmp"
	"context"
	"errors"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/store"
)

// PutOptions qualifies PutBoard.
type PutOptions struct {
	// Force allows a change that drops entries or alters what a submission means.
	Force bool
	// DryRun checks the change and does not make it.
	DryRun bool
}

var errDryRun = errors.New("dry run")

// PutBoard creates or changes a board from its definition in JSON, and returns
// the definition with its defaults filled in. It waits until a derived board is filled.
func (s *Service) PutBoard(ctx context.Context, c Caller, id string, definition []byte, opts PutOptions) (def board.Definition, created bool, err error) {
	if err := cmp.Or(c.RequireOn(access.Admin, id), board.CheckID("board", id)); err != nil {
		return def, false, err
	}
	given, rules, err := compile(c, id, definition)
	if err != nil {
		return def, false, err
	}
	var fill string
	err = s.store.Update(ctx, func(tx store.Tx) error {
		w := s.writer(tx)
		if w.Board, err = catalog.Lookup(tx, id); err != nil {
			return err
		}
		created = !w.Board.Exists(w.Now)
		if given.Source != nil {
			if rules, err = compileDerived(w, given); err != nil {
				return err
			}
		}
		if err := defineLinked(w, rules, opts); err != nil {
			return err
		}
		def, fill = w.Board.Described(), w.Board.JobID(scores.FillJob)
		if opts.DryRun {
			return errDryRun
		}
		s.audit(tx, c, "board.define", id, definitionNote(created, opts))
		return nil
	})
	if errors.Is(err, errDryRun) {
		err = nil
	} else if err == nil && given.Source != nil {
		err = s.jobs.Await(ctx, fill)
	}
	return def, created, err
}

// compile returns no rules for a derived board, since they depend on its sources.
func compile(c Caller, id string, definition []byte) (def board.Definition, rules *board.Rules, err error) {
	switch def, err = board.ParseDefinition(definition); {
	case err != nil:
	case def.ID != "" && def.ID != id:
		err = problem.New(problem.Invalid, "id is %.255q, but the board being defined is %q", def.ID, id)
	case def.SortedSet:
		err = problem.New(problem.Invalid, "sorted_set is the server's to set: leave it out to make this a defined board")
	case def.Source != nil:
		err = def.Source.Check()
		for _, source := range def.Source.Boards {
			err = cmp.Or(err, c.RequireOn(access.Admin, source))
		}
	default:
		rules, err = board.Compile(def)
	}
	return def, rules, err
}

// Board returns a board's definition.
func (s *Service) Board(ctx context.Context, c Caller, id string) (def board.Definition, err error) {
	err = s.inspect(ctx, c, access.Reader, id, func(_ store.Reader, b *catalog.Board) error {
		def = b.Described()
		return nil
	})
	return def, err
}

// Boards returns up to pageSize definitions in order of id, starting after
// the given one. If there may be more, next is the id to continue after.
func (s *Service) Boards(ctx context.Context, c Caller, after string, pageSize int) (defs []board.Definition, next string, err error) {
	if err := cmp.Or(c.Require(access.Reader), checkListing(after, pageSize)); err != nil {
		return nil, "", err
	}
	err = s.store.View(ctx, func(r store.Reader) error {
		boards, err := catalog.List(r, after, pageSize+1)
		defs, next = make([]board.Definition, 0, len(boards)), ""
		if len(boards) > pageSize {
			boards, next = boards[:pageSize], boards[pageSize-1].ID
		}
		for _, b := range boards {
			if b.Exists(s.now()) && c.MaySee(b.ID) {
				defs = append(defs, b.Described())
			}
		}
		return err
	})
	return defs, next, err
}

func checkListing(after string, pageSize int) error {
	if after != "" && board.CheckID("cursor", after) != nil {
		return problem.ErrBadCursor
	}
	return checkRange("limit", pageSize, 1, limit.PageRows)
}

// DeleteBoard removes a board and all its data. It first lets a closing that is under way pay its winners.
func (s *Service) DeleteBoard(ctx context.Context, c Caller, id string) error {
	for {
		var unpaid string
		err := s.edit(ctx, c, access.Admin, id, func(w *scores.Writer) error {
			if unpaid = seasons.Unpaid(w.Tx, &w.Board); unpaid == "" {
				if err := unlink(w); err != nil {
					return err
				}
				drop(w)
				s.audit(w.Tx, c, "board.delete", id, "")
			}
			return nil
		})
		if err != nil || unpaid == "" {
			return err
		}
		if err := s.jobs.Await(ctx, unpaid); err != nil {
			return err
		}
	}
}
