package service

import (
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/store"
)

// Caller is who makes a request. The zero Caller has shown no key.
type Caller = access.Caller

// readable returns a board whose standings c may see. Without a key, a private
// board cannot be told from one that does not exist.
func (s *Service) readable(r store.Reader, c Caller, boardID string) (catalog.Board, error) {
	b, err := catalog.Require(r, boardID, s.now())
	if c.Anonymous() && (err != nil || !b.Public) {
		return catalog.Board{}, access.ErrNoKey
	}
	if !c.MaySee(boardID) && (err != nil || !b.Public) {
		return catalog.Board{}, c.RequireOn(access.Player, boardID)
	}
	return b, err
}

// administer runs a transaction that is about the server, not one board.
func (s *Service) administer(ctx context.Context, c Caller, role access.Role, write func(store.Tx) error) error {
	if err := c.Require(role); err != nil {
		return err
	}
	return s.store.Update(ctx, write)
}

// oversee is administer for a view.
func (s *Service) oversee(ctx context.Context, c Caller, role access.Role, read func(store.Reader) error) error {
	if err := c.Require(role); err != nil {
		return err
	}
	return s.store.View(ctx, read)
}
