package service

import (
	"cmp"
	"context"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// BanTerms are the terms of a ban as users write them. With neither Until nor Duration it is permanent.
type BanTerms struct{ Reason, Until, Duration string }

func (t BanTerms) end(now int64) (until int64, err error) {
	switch {
	case t.Until != "" && t.Duration != "":
		return 0, problem.New(problem.Invalid, "give until or duration, not both")
	case t.Until != "":
		until, err = schedule.ParseTime("until", t.Until, nil)
	case t.Duration != "":
		var length time.Duration
		length, err = schedule.ParseDuration("duration", t.Duration, time.Second)
		until = now + int64(length)
	default:
		return 0, nil
	}
	if err != nil {
		return 0, problem.New(problem.Invalid, "%v", err)
	}
	if until <= now {
		return 0, problem.New(problem.Invalid, "the ban would have ended already: give a time to come, or none for a permanent ban")
	}
	return until, nil
}

// Ban takes a player off every open board and refuses their submissions, or changes the terms of the ban that they have.
func (s *Service) Ban(ctx context.Context, c Caller, player string, terms BanTerms) (b *ban.Ban, created bool, err error) {
	var job string
	err = s.administer(ctx, c, access.Admin, func(tx store.Tx) error {
		w := s.writer(tx)
		until, err := terms.end(w.Now)
		if err = cmp.Or(board.CheckID("player", player), checkReason(terms.Reason), err); err != nil {
			return err
		}
		b = &ban.Ban{Player: player, Reason: terms.Reason, Since: w.Now, Until: until}
		created, err = w.Ban(b)
		s.auditAbout(tx, c, "player.ban", "", player, terms.Reason)
		job = ban.DigestOf(tx, []byte(player)).EjectJobID(false)
		return err
	})
	if err == nil {
		err = s.jobs.Await(ctx, job)
	}
	return b, created, err
}

// Unban lifts a player's ban, and restores their entries in the periods that are still open. It does nothing if they have none.
func (s *Service) Unban(ctx context.Context, c Caller, player string) error {
	return s.administer(ctx, c, access.Admin, func(tx store.Tx) error {
		if err := board.CheckID("player", player); err != nil {
			return err
		}
		w := s.writer(tx)
		lifted, err := w.Unban(ban.DigestOf(tx, []byte(player)), w.Now)
		if lifted {
			s.auditAbout(tx, c, "player.unban", "", player, "")
		}
		return err
	})
}

// BanOf returns a player's ban, or problem.NotFound.
func (s *Service) BanOf(ctx context.Context, c Caller, player string) (b *ban.Ban, err error) {
	err = s.oversee(ctx, c, access.Reader, func(r store.Reader) error {
		if b = ban.Get(r, []byte(player)); b == nil {
			return cmp.Or(board.CheckID("player", player), problem.New(problem.NotFound, "player %q is not banned", player))
		}
		b.Player = player // which an erasure has taken out
		return nil
	})
	return b, err
}

// Bans returns up to pageSize bans, and the cursor of the next page if there is one.
func (s *Service) Bans(ctx context.Context, c Caller, cursor string, pageSize int) (bans []*ban.Ban, next string, err error) {
	err = s.oversee(ctx, c, access.Admin, func(r store.Reader) error {
		if err := checkListing(cursor, pageSize); err != nil {
			return err
		}
		var after ban.Digest
		bans, after = ban.List(r, ban.Digest(cursor), pageSize)
		next = string(after)
		return nil
	})
	return bans, next, err
}
