package service

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/draw"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/segment"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

func mayDraw(c Caller, role access.Role, terms draw.Terms) error {
	if terms.Board != "" {
		return c.RequireOn(role, terms.Board)
	}
	return c.Require(role)
}

// errWinnerBarred starts a draw again, with the same seed.
var errWinnerBarred = errors.New("a winner was banned or erased during the draw")

// MakeDraw draws winners and records them under an id. If that draw has been made, it returns the record.
func (s *Service) MakeDraw(ctx context.Context, c Caller, id string, terms draw.Terms) (d *draw.Draw, created bool, err error) {
	if err := cmp.Or(mayDraw(c, access.Writer, terms), board.CheckID("draw", id), terms.Check()); err != nil {
		return nil, false, err
	}
	err = s.store.View(ctx, func(r store.Reader) (err error) {
		d, err = draw.Repeat(r, id, terms)
		return err
	})
	if d != nil || err != nil {
		return d, false, err
	}
	for seed := rand.Text(); ; {
		drawing := drawing{service: s, start: s.now(), hat: draw.Hat{Seed: seed, Count: terms.Count}}
		if err := drawing.fill(ctx, c, terms); err != nil {
			return nil, false, err
		}
		err = s.store.Update(ctx, func(tx store.Tx) (err error) {
			if d, err = draw.Repeat(tx, id, terms); d != nil || err != nil {
				created = false
				return err
			}
			s.audit(tx, c, "draw.make", id, fmt.Sprintf("%d from %s", terms.Count, terms.Source()))
			created = true
			d, err = drawing.record(tx, id, terms)
			return err
		})
		if !errors.Is(err, errWinnerBarred) {
			return d, created, err
		}
	}
}

// drawing is a draw under way.
type drawing struct {
	service    *Service
	start      int64
	hat        draw.Hat
	candidates int
	ofPlayers  bool
}

// fill puts all the candidates in the hat.
func (d *drawing) fill(ctx context.Context, c Caller, terms draw.Terms) error {
	if d.ofPlayers = true; terms.Segment != "" {
		return d.service.walkSegment(ctx, segment.Set{Name: terms.Segment}, nil, walkStride, func(players [][]byte) (bool, error) {
			return true, d.offer(ctx, players)
		})
	}
	var top standings.Listing
	at := Address{Board: terms.Board, Partition: terms.Partition, Period: terms.Period, Snapshot: terms.Snapshot, Compare: moment.None}
	err := d.service.readTable(ctx, c, at, &top, func(t store.Table) error { return top.Page(t, &standings.PageQuery{Limit: terms.Top}) })
	if err != nil {
		return err
	}
	members := make([][]byte, len(top.Entries))
	for i, e := range top.Entries {
		members[i] = row.AppendID(nil, e.Row.Member())
	}
	d.ofPlayers = top.Rules.OfPlayers()
	return d.offer(ctx, members)
}

func (d *drawing) offer(ctx context.Context, candidates [][]byte) error {
	d.candidates += len(candidates)
	contenders := d.hat.Contenders(candidates)
	var allowed []draw.Ticket
	err := d.service.store.View(ctx, func(r store.Reader) error {
		allowed = d.allowed(r, contenders)
		return ctx.Err()
	})
	d.hat.Put(allowed)
	return err
}

// allowed leaves out the players who are banned, or have been erased since the draw began.
func (d *drawing) allowed(r store.Reader, tickets []draw.Ticket) []draw.Ticket {
	return slices.DeleteFunc(slices.Clone(tickets), func(t draw.Ticket) bool {
		return d.ofPlayers && ban.Check(r, t.Candidate, d.start+1) != nil
	})
}

func (d *drawing) record(tx store.Tx, id string, terms draw.Terms) (*draw.Draw, error) {
	winners := d.hat.Winners()
	switch {
	case len(winners) < terms.Count:
		return nil, problem.New(problem.Conflict, "count is %d, but only %d can win: draw fewer", terms.Count, len(winners))
	case len(d.allowed(tx, winners)) < len(winners):
		return nil, errWinnerBarred
	}
	made := &draw.Draw{ID: id, Terms: terms, At: time.Unix(0, d.start).UTC(), Seed: d.hat.Seed, Candidates: d.candidates}
	for _, t := range winners {
		made.Winners = append(made.Winners, new(string(t.Candidate)))
	}
	draw.Record(tx, made, d.ofPlayers)
	return made, nil
}

// Draw returns the record of a draw.
func (s *Service) Draw(ctx context.Context, c Caller, id string) (d *draw.Draw, err error) {
	if err := board.CheckID("draw", id); err != nil {
		return nil, err
	}
	err = s.oversee(ctx, c, access.Reader, func(r store.Reader) error {
		if d = draw.Get(r, id); d == nil {
			return problem.New(problem.NotFound, "there is no draw %q", id)
		}
		return mayDraw(c, access.Reader, d.Terms)
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}
