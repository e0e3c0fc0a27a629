package service

import (
	"context"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

// Tiers counts the entries of each tier of a table, best first. It sets out's total and period.
func (s *Service) Tiers(ctx context.Context, c Caller, at Address, out *standings.Listing) (tiers []standings.TierTotal, err error) {
	at.Compare = moment.None
	err = s.readTable(ctx, c, at, out, func(t store.Table) error {
		tiers = out.TierTotals(t)
		return nil
	})
	return tiers, err
}

// Histogram counts a table's entries within bounds in at most n buckets. It sets out's rules, total and period.
func (s *Service) Histogram(ctx context.Context, c Caller, at Address, bounds standings.Bounds, n int, out *standings.Listing) (buckets []standings.Bucket, err error) {
	if err := checkRange("buckets", n, 2, limit.Buckets); err != nil {
		return nil, err
	}
	at.Compare = moment.None
	err = s.readTable(ctx, c, at, out, func(t store.Table) (err error) {
		out.Total = t.Len()
		buckets, err = standings.Histogram(out.Rules, t, bounds, n)
		return err
	})
	return buckets, err
}
