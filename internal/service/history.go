package service

import (
	"cmp"
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/history"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/snapshots"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

// History is a member's past on one board. Each list runs from new to old.
type History struct {
	// Rules decode the submissions' values.
	Rules       *board.Rules
	Submissions []*history.Submission
	Periods     []Standing
	Snapshots   []Standing
}

// Standing is a member's place in one period or snapshot.
type Standing = standings.Standing

// History returns a member's last submissions, and their standing in those of the
// latest depth periods and snapshots in which they have one. The address names only board and partition.
func (s *Service) History(ctx context.Context, c Caller, at Address, id []byte, depth int) (h History, err error) {
	if err := cmp.Or(c.RequireFor(access.Reader, string(id)), board.CheckID("member", id), checkRange("limit", depth, 1, limit.PageRows)); err != nil {
		return h, err
	}
	err = s.inspect(ctx, c, access.Player, at.Board, func(r store.Reader, b *catalog.Board) error {
		member, finder := b.Member(nil, id), moment.Finder{Reader: r, Cache: s.archives}
		if _, _, err := b.Locate(r, member, at.Partition); err != nil {
			return err
		}
		add := func(list *[]Standing, m moment.Moment, standing Standing) {
			partition, found, _ := finder.Locate(&m, member, at.Partition)
			if !found {
				return
			}
			table := finder.Table(&m, partition)
			standing.Listing = new(standings.Listing)
			standing.Reset(m.Board.Rules, partition)
			standing.HideMeta = c.Role() < access.Reader
			if standing.Member(table, member); len(standing.Entries) > 0 {
				standing.Period = b.PeriodName(m.Board.Period.ID)
				*list = append(*list, standing)
			}
		}

		h = History{Rules: b.Rules, Submissions: history.Last(r, b, member)}
		if c.Role() < access.Reader {
			for _, submitted := range h.Submissions {
				submitted.Meta = nil
			}
		}
		for _, p := range seasons.Periods(r, b, schedule.Never, depth) {
			add(&h.Periods, finder.In(b, p), Standing{})
		}
		for _, taken := range snapshots.List(r, b, snapshots.Newest, depth) {
			add(&h.Snapshots, finder.Of(b, taken), Standing{Snapshot: taken.ID, TakenAt: taken.At})
		}
		return finder.Err()
	})
	return h, err
}
