package service

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

// Address names a table as users do.
type Address struct {
	Board     string
	Partition string
	// Period is current (or empty), previous or an id. Snapshot is an id, or empty.
	Period, Snapshot string
	// Compare names the standings that movement is measured from; see moment.Finder.Baseline.
	Compare string
}

// readStandings runs read on the table at an address, with out reset for it.
// With an id, the read is about that member, who must have an entry.
func (s *Service) readStandings(ctx context.Context, c Caller, at Address, id []byte, out *standings.Listing, read func(store.Table) error) error {
	return s.store.View(ctx, func(r store.Reader) error {
		b, err := s.readable(r, c, at.Board)
		if err != nil {
			return err
		}
		finder := moment.Finder{Reader: r, Cache: s.archives}
		m, err := finder.Find(&b, at.Period, at.Snapshot)
		if err != nil {
			return err
		}
		out.Reset(b.Rules, "")
		partition, found := at.Partition, true
		if id == nil {
			err = b.CheckPartition(partition)
		} else {
			partition, found, err = finder.Locate(&m, out.StoredMember(id), partition)
		}
		if err != nil {
			return err
		}

		table := finder.Table(&m, partition)
		out.Reset(m.Board.Rules, partition)
		out.Period, out.HideMeta = b.PeriodName(m.Board.Period.ID), c.Role() < access.Reader || !c.MaySee(at.Board)
		out.PublicProfile = b.PublicProfile
		if found {
			err = read(table)
		}
		if err == nil && id != nil && len(out.Entries) == 0 {
			err = notRanked(at, id)
			if partition != at.Partition && m.Archive.Serial == 0 {
				err = &misplaced{error: err, board: m.Board}
			}
		}
		base, compared, baseErr := finder.Baseline(&b, &m, at.Compare)
		if compared && len(out.Entries) > 0 {
			out.Compare(finder.Table(&base, partition))
		}
		return cmp.Or(finder.Err(), baseErr, err)
	})
}

func (s *Service) readTable(ctx context.Context, c Caller, at Address, out *standings.Listing, read func(store.Table) error) error {
	return s.readStandings(ctx, c, at, nil, out, read)
}

func (s *Service) readMember(ctx context.Context, c Caller, at Address, id []byte, out *standings.Listing, read func(store.Table, []byte)) error {
	if err := board.CheckID("member", id); err != nil {
		return err
	}
	for range maxChases {
		err := s.readStandings(ctx, c, at, id, out, func(t store.Table) error {
			read(t, out.StoredMember(id))
			return nil
		})
		absent, doubtful := errors.AsType[*misplaced](err)
		if !doubtful {
			return err
		}
		if err := s.store.Update(ctx, func(tx store.Tx) error { return absent.confirm(tx, id) }); err != nil {
			return err
		}
	}
	return problem.New(problem.Unavailable, "member %q keeps changing partition: try again, or name the partition", id)
}

// maxChases is how often a read follows a member who keeps changing partition.
const maxChases = 16

// misplaced says that a member is not in the table that their placement names.
// A view may see the two at different moments, so the member has either been
// wiped or has just moved, and only a transaction can tell which.
type misplaced struct {
	error
	board catalog.Board
}

// confirm returns the refusal if the member really has no entry.
func (m *misplaced) confirm(tx store.Tx, id []byte) error {
	member := m.board.Member(nil, id)
	if partition := m.board.Placement(tx, member); partition == "" || tx.Table(m.board.Table(partition)).Get(member) == nil {
		return m.error
	}
	return nil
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
	if err := checkIDs("members", ids); err != nil {
		return err
	}
	return s.readTable(ctx, c, at, out, func(t store.Table) error {
		out.Lookup(t, ids)
		return nil
	})
}

// Count returns the number of entries within bounds.
func (s *Service) Count(ctx context.Context, c Caller, at Address, bounds standings.Bounds) (count int, err error) {
	at.Compare = moment.None
	var table standings.Listing
	err = s.readTable(ctx, c, at, &table, func(t store.Table) (err error) {
		count, err = standings.Count(table.Rules, t, bounds)
		return err
	})
	return count, err
}

// WhatIf returns the rank that a newcomer would get with the given numbers, one for each field.
func (s *Service) WhatIf(ctx context.Context, c Caller, at Address, numbers [][]byte) (rank int, err error) {
	at.Compare = moment.None
	var table standings.Listing
	err = s.readTable(ctx, c, at, &table, func(t store.Table) (err error) {
		rank, err = standings.WhatIf(table.Rules, t, numbers)
		return err
	})
	return rank, err
}
