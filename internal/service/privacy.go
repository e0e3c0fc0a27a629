package service

import (
	"cmp"
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/privacy"
	"github.com/laurel/laurel/internal/store"
)

// ExportPlayer returns all that is stored about a player.
func (s *Service) ExportPlayer(ctx context.Context, c Caller, player string) (*privacy.Dossier, error) {
	if err := cmp.Or(c.Require(access.Admin), board.CheckID("player", player)); err != nil {
		return nil, err
	}
	err := s.store.Update(ctx, func(tx store.Tx) error {
		s.auditAbout(tx, c, "player.export", "", player, "")
		return nil
	})
	if err != nil {
		return nil, err
	}
	return privacy.Export(ctx, s.store, s.archives, player, s.now())
}

// ErasePlayer removes a player from everything, and returns when no read can find them.
// It goes on if the caller does not wait. The store is purged of their bytes soon after.
func (s *Service) ErasePlayer(ctx context.Context, c Caller, player string) error {
	if err := cmp.Or(c.Require(access.Admin), board.CheckID("player", player)); err != nil {
		return err
	}
	var jobID string
	err := s.store.Update(ctx, func(tx store.Tx) (err error) {
		s.audit(tx, c, "player.erase", "", "")
		jobID, err = privacy.Erase(s.writer(tx), player)
		return err
	})
	if err != nil {
		return err
	}
	return s.jobs.Await(ctx, jobID)
}
