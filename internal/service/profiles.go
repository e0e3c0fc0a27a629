package service

import (
	"bytes"
	"cmp"
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/profile"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

// PutProfile replaces a player's profile with a JSON object that does not
// expire, and returns it as stored. An empty object removes the profile, and gives nil.
func (s *Service) PutProfile(ctx context.Context, c Caller, player string, text []byte) ([]byte, error) {
	if err := cmp.Or(c.Require(access.Writer), board.CheckID("player", player)); err != nil {
		return nil, err
	}
	object, err := profile.Parse(text)
	if err != nil {
		return nil, err
	}
	return object, s.store.Update(ctx, func(tx store.Tx) error {
		p := profile.Lookup(tx, player, s.now())
		p.Object, p.ExpiresAt = object, 0
		p.Save(tx)
		return nil
	})
}

// Profile returns a player's profile.
func (s *Service) Profile(ctx context.Context, c Caller, player string) (object []byte, err error) {
	if err := cmp.Or(c.Require(access.Reader), board.CheckID("player", player)); err != nil {
		return nil, err
	}
	err = s.store.View(ctx, func(r store.Reader) error {
		if object = bytes.Clone(profile.Lookup(r, player, s.now()).Object); object == nil {
			return problem.New(problem.NotFound, "player %q has no profile", player)
		}
		return nil
	})
	return object, err
}

// JoinProfiles adds the profiles of a listing's members to it.
func (s *Service) JoinProfiles(ctx context.Context, c Caller, l *standings.Listing) error {
	return s.store.View(ctx, func(r store.Reader) error {
		profile.Join(r, l, s.now())
		return hidePrivateFields(c, l)
	})
}

// PutGroupProfile is PutProfile for a group.
func (s *Service) PutGroupProfile(ctx context.Context, c Caller, group string, text []byte) ([]byte, error) {
	if err := cmp.Or(c.Require(access.Writer), board.CheckID("group", group)); err != nil {
		return nil, err
	}
	object, err := profile.Parse(text)
	if err != nil {
		return nil, err
	}
	return object, s.store.Update(ctx, func(tx store.Tx) error {
		profile.SaveOfGroup(tx, group, object)
		return nil
	})
}

// GroupProfile returns a group's profile.
func (s *Service) GroupProfile(ctx context.Context, c Caller, group string) (object []byte, err error) {
	if err := cmp.Or(c.Require(access.Reader), board.CheckID("group", group)); err != nil {
		return nil, err
	}
	err = s.store.View(ctx, func(r store.Reader) error {
		if object = bytes.Clone(profile.OfGroup(r, group)); object == nil {
			return problem.New(problem.NotFound, "group %q has no profile", group)
		}
		return nil
	})
	return object, err
}
