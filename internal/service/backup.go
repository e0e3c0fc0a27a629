package service

import (
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/store"
)

// Backup opens one moment of the whole store, which the caller closes.
func (s *Service) Backup(ctx context.Context, c Caller) (store.Snapshot, error) {
	if err := c.Require(access.Admin); err != nil {
		return nil, err
	}
	s.auditAlone(ctx, c, "store.backup")
	return s.store.Snapshot(ctx)
}
