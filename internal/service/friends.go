package service

import (
	"cmp"
	"context"
	"slices"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/friends"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

func checkPair(player, friend []byte) error {
	return cmp.Or(board.CheckID("player", player), board.CheckID("friend", friend))
}

// AddFriend has a player list a friend, and reports whether they are new.
func (s *Service) AddFriend(ctx context.Context, c Caller, player, friend []byte) (added bool, err error) {
	if err := checkPair(player, friend); err != nil {
		return false, err
	}
	err = s.administer(ctx, c, access.Writer, func(tx store.Tx) (err error) {
		added, err = friends.Add(tx, player, friend)
		return err
	})
	return added, err
}

// RemoveFriend takes a friend off a player's list, if they are on it.
func (s *Service) RemoveFriend(ctx context.Context, c Caller, player, friend []byte) error {
	if err := checkPair(player, friend); err != nil {
		return err
	}
	return s.administer(ctx, c, access.Writer, func(tx store.Tx) error {
		friends.Remove(tx, player, friend)
		return nil
	})
}

// ReplaceFriends replaces a player's whole list, and returns its length.
func (s *Service) ReplaceFriends(ctx context.Context, c Caller, player []byte, list [][]byte) (total int, err error) {
	list, err = idSet("friends", list)
	if err := cmp.Or(board.CheckID("player", player), err); err != nil {
		return 0, err
	}
	return len(list), s.administer(ctx, c, access.Writer, func(tx store.Tx) error { return friends.Replace(tx, player, list) })
}

// Friendship refuses a friend whom the player does not list, and reports whether the friend lists them too.
func (s *Service) Friendship(ctx context.Context, c Caller, player, friend []byte) (mutual bool, err error) {
	if err := cmp.Or(c.RequireFor(access.Reader, string(player)), checkPair(player, friend)); err != nil {
		return false, err
	}
	err = s.store.View(ctx, func(r store.Reader) error {
		if mutual = friends.Has(r, friend, player); !friends.Has(r, player, friend) {
			return problem.New(problem.NotFound, "player %q does not list %q as a friend", player, friend)
		}
		return nil
	})
	return mutual, err
}

// FriendsPage is some of a player's friends, in order of id.
type FriendsPage struct {
	Friends []string
	// Total counts the friends on all pages.
	Total int
	// Next is the id to continue after, if there are more.
	Next string
}

// Friends returns up to pageSize of the friends who pass a filter, starting after the given id.
func (s *Service) Friends(ctx context.Context, c Caller, player []byte, filter friends.Filter, after string, pageSize int) (page FriendsPage, err error) {
	err = cmp.Or(c.RequireFor(access.Reader, string(player)), board.CheckID("player", player), checkListing(after, pageSize))
	if filter.CommonWith != nil { // this tells of another player's list
		err = cmp.Or(err, c.Require(access.Reader), board.CheckID("common_with", filter.CommonWith))
	}
	if err != nil {
		return page, err
	}
	err = s.store.View(ctx, func(r store.Reader) error {
		list := filter.Of(r, player)
		page.Total = len(list)
		page.Friends, page.Next = pageOfIDs(slices.DeleteFunc(list, func(id []byte) bool { return string(id) <= after }), pageSize)
		return nil
	})
	return page, err
}

// AmongFriends fills out with the entries of a player and of their friends, or only of the
// mutual ones. On an exclusive board an address without a partition means the player's.
func (s *Service) AmongFriends(ctx context.Context, c Caller, at Address, player []byte, mutual bool, out *standings.Listing) error {
	if err := cmp.Or(c.RequireFor(access.Reader, string(player)), board.CheckID("member", player)); err != nil {
		return err
	}
	var circle [][]byte
	err := s.store.View(ctx, func(r store.Reader) error {
		circle = append(friends.Filter{Mutual: mutual}.Of(r, player), player)
		return nil
	})
	if err != nil {
		return err
	}
	err = s.readMember(ctx, c, at, player, out, func(t store.Table, _ []byte) { out.Lookup(t, circle) })
	nobody := problem.CodeOf(err) == problem.NotRanked
	switch {
	case err != nil && !nobody:
		return err
	case !out.Rules.OfPlayers():
		return problem.New(problem.Invalid, "the members of board %q are not players, so they have no friends", at.Board)
	case nobody && out.Rules.Partitioned() && at.Partition == "":
		return err
	}
	return nil
}
