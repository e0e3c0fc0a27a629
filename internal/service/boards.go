package service

import (
	"cmp"
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/guard"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/store"
)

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
		boards, err := visibleBoards(r, c, after, pageSize+1)
		boards, next = cutPage(boards, pageSize, func(b catalog.Board) string { return b.ID })
		defs = make([]board.Definition, 0, len(boards))
		for _, b := range boards {
			if b.Exists(s.now()) {
				defs = append(defs, b.Described())
			}
		}
		return err
	})
	return defs, next, err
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
				guard.ForgetSecret(w.Tx, id)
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
