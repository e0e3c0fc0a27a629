package service

import (
	"cmp"
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/group"
	"github.com/laurel/laurel/internal/league"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// JoinGroup moves a player, with their scores, from any group that they are in to this one. It reports whether they are new to it.
func (s *Service) JoinGroup(ctx context.Context, c Caller, groupID string, player []byte) (added bool, err error) {
	err = s.administer(ctx, c, access.Writer, func(tx store.Tx) error {
		if err := cmp.Or(board.CheckID("group", groupID), board.CheckID("player", player)); err != nil {
			return err
		}
		added = s.writer(tx).Join(player, groupID)
		return nil
	})
	return added, err
}

// LeaveGroup takes a player, with their scores, out of a group. It does nothing if they are not in it.
func (s *Service) LeaveGroup(ctx context.Context, c Caller, groupID string, player []byte) error {
	return s.administer(ctx, c, access.Writer, func(tx store.Tx) error {
		err := cmp.Or(board.CheckID("group", groupID), board.CheckID("player", player))
		if err == nil && group.At(tx, player, group.Now) == groupID {
			s.writer(tx).Join(player, "")
		}
		return err
	})
}

// ReplaceGroup makes a list the members of a group, in one commit.
func (s *Service) ReplaceGroup(ctx context.Context, c Caller, groupID string, players [][]byte) error {
	if err := cmp.Or(c.Require(access.Writer), board.CheckID("group", groupID), checkIDs("members", players)); err != nil {
		return err
	}
	listed := make(map[string]bool, len(players))
	for _, player := range players {
		listed[string(player)] = true
	}
	return s.store.Update(ctx, func(tx store.Tx) error {
		present := group.Members(tx, groupID, "", limit.BatchRows+1)
		if len(present) > limit.BatchRows {
			return problem.New(problem.TooLarge, "group %q has more than %d members, too many to replace at once: change them one by one", groupID, limit.BatchRows)
		}
		w := s.writer(tx)
		for _, player := range present {
			if !listed[player] {
				w.Join([]byte(player), "")
			}
		}
		for _, player := range players {
			w.Join(player, groupID)
		}
		return nil
	})
}

// GroupMembers returns up to pageSize of a group's members in order of id, starting
// after the given one. If there are more, next is the id to continue after.
func (s *Service) GroupMembers(ctx context.Context, c Caller, groupID, after string, pageSize int) (members []string, next string, err error) {
	err = s.oversee(ctx, c, access.Reader, func(r store.Reader) error {
		if err := cmp.Or(board.CheckID("group", groupID), checkListing(after, pageSize)); err != nil {
			return err
		}
		members, next = pageOfIDs(group.Members(r, groupID, after, pageSize+1), pageSize)
		return nil
	})
	return members, next, err
}

// GroupOf returns the group that a player is in, or "".
func (s *Service) GroupOf(ctx context.Context, c Caller, player []byte) (groupID string, err error) {
	err = s.oversee(ctx, c, access.Reader, func(r store.Reader) error {
		err := board.CheckID("player", player)
		if err == nil {
			groupID = group.At(r, player, group.Now)
		}
		return err
	})
	return groupID, err
}

// Division returns the division of a league that a member is in, whether or not they have scored in this period.
func (s *Service) Division(ctx context.Context, c Caller, boardID string, id []byte) (division string, err error) {
	err = s.store.View(ctx, func(r store.Reader) error {
		var b catalog.Board
		if b, err = s.readable(r, c, boardID); err != nil {
			return err
		}
		if b.League == nil {
			return problem.New(problem.Invalid, "board %q is not a league, so it has no divisions", boardID)
		}
		if err = board.CheckID("member", id); err == nil {
			division = league.Division(r, &b, b.Member(nil, id))
		}
		return err
	})
	return division, err
}
