package service

import (
	"cmp"
	"context"
	"math"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

// Address names a table as users do.
type Address struct {
	Board     string
	Partition string
}

// readTable runs read on the table at an address, with out reset for it.
func (s *Service) readTable(ctx context.Context, c Caller, at Address, out *standings.Listing, read func(store.Table) error) error {
	return s.store.View(ctx, func(r store.Reader) error {
		b, err := s.readable(r, c, at.Board)
		if err != nil {
			return err
		}
		if err := b.CheckPartition(at.Partition); err != nil {
			return err
		}
		out.Reset(b.Rules, at.Partition)
		out.HideMeta = c.Anonymous()
		return read(r.Table(b.Table(at.Partition)))
	})
}

// readMember is readTable for a read about one member, who must have an entry.
func (s *Service) readMember(ctx context.Context, c Caller, at Address, id []byte, out *standings.Listing, read func(store.Table, []byte)) error {
	return s.store.View(ctx, func(r store.Reader) error {
		b, err := s.readable(r, c, at.Board)
		if err = cmp.Or(err, board.CheckID("member", id)); err != nil {
			return err
		}
		out.Reset(b.Rules, at.Partition)
		out.HideMeta = c.Anonymous()
		member := out.StoredMember(id)
		partition, found, err := b.Locate(r, member, at.Partition)
		if err != nil {
			return err
		}
		if out.Partition = partition; found {
			read(r.Table(b.Table(partition)), member)
		}
		if len(out.Entries) == 0 {
			return notRanked(at, id)
		}
		return nil
	})
}

func notRanked(at Address, id []byte) error {
	if at.Partition != "" {
		return problem.New(problem.NotRanked, "member %q has no entry in partition %q of board %q", id, at.Partition, at.Board)
	}
	return problem.New(problem.NotRanked, "member %q has no entry on board %q", id, at.Board)
}

// Entries fills out with a page of a table.
func (s *Service) Entries(ctx context.Context, c Caller, at Address, q *standings.PageQuery, out *standings.Listing) error {
	if err := cmp.Or(checkRange("limit", q.Limit, 1, limit.PageRows), checkRange("offset", q.Offset, 0, math.MaxInt)); err != nil {
		return err
	}
	if q.Offset > 0 && len(q.Cursor) > 0 {
		return problem.New(problem.Invalid, "give offset or cursor, not both")
	}
	return s.readTable(ctx, c, at, out, func(t store.Table) error { return out.Page(t, q) })
}

// Member fills out with one member's entry. On an exclusive board the address needs no partition.
func (s *Service) Member(ctx context.Context, c Caller, at Address, id []byte, out *standings.Listing) error {
	return s.readMember(ctx, c, at, id, out, out.Member)
}

// Around fills out with the entries around a member. On an exclusive board the address needs no partition.
func (s *Service) Around(ctx context.Context, c Caller, at Address, id []byte, radius int, out *standings.Listing) error {
	if err := checkRange("radius", radius, 0, limit.Radius); err != nil {
		return err
	}
	return s.readMember(ctx, c, at, id, out, func(t store.Table, member []byte) { out.Around(t, member, radius) })
}

// Lookup fills out with the entries of those members who have one.
func (s *Service) Lookup(ctx context.Context, c Caller, at Address, ids [][]byte, out *standings.Listing) error {
	if err := checkRows("members", len(ids)); err != nil {
		return err
	}
	for i, id := range ids {
		if err := board.CheckID("member", id); err != nil {
			return problem.New(problem.Invalid, "members[%d]: %v", i, err)
		}
	}
	return s.readTable(ctx, c, at, out, func(t store.Table) error {
		out.Lookup(t, ids)
		return nil
	})
}

// Count returns the number of entries within bounds.
func (s *Service) Count(ctx context.Context, c Caller, at Address, bounds standings.Bounds) (count int, err error) {
	var table standings.Listing
	err = s.readTable(ctx, c, at, &table, func(t store.Table) (err error) {
		count, err = standings.Count(table.Rules, t, bounds)
		return err
	})
	return count, err
}

// WhatIf returns the rank that a newcomer would get with the given numbers, one for each field.
func (s *Service) WhatIf(ctx context.Context, c Caller, at Address, numbers [][]byte) (rank int, err error) {
	var table standings.Listing
	err = s.readTable(ctx, c, at, &table, func(t store.Table) (err error) {
		rank, err = standings.WhatIf(table.Rules, t, numbers)
		return err
	})
	return rank, err
}

func checkRows(name string, n int) error {
	if n > limit.BatchRows {
		return problem.New(problem.TooLarge, "%s has %d items: the limit is %d, so send them in parts", name, n, limit.BatchRows)
	}
	return nil
}
