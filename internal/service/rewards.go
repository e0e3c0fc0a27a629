package service

import (
	"cmp"
	"context"
	"slices"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/rewards"
	"github.com/laurel/laurel/internal/store"
)

// Rewards returns up to pageSize of a player's rewards, newest first, and the cursor of the next page if there is one.
func (s *Service) Rewards(ctx context.Context, c Caller, player []byte, cursor string, pageSize int) (won []rewards.Reward, next string, err error) {
	if err := cmp.Or(c.RequireFor(access.Reader, string(player)), board.CheckID("player", player), checkPageSize(pageSize)); err != nil {
		return nil, "", err
	}
	err = s.store.View(ctx, func(r store.Reader) (err error) {
		won, next, err = rewards.List(r, player, cursor, pageSize)
		return err
	})
	return slices.DeleteFunc(won, func(r rewards.Reward) bool { return !c.MaySee(r.Board) }), next, err
}

// Claim hands a reward over, once. With a request id, which may be nil, it is safe to repeat.
func (s *Service) Claim(ctx context.Context, c Caller, player []byte, rewardID string, requestID []byte) (reward rewards.Reward, err error) {
	if err = cmp.Or(c.RequireFor(access.Writer, string(player)), board.CheckID("player", player)); requestID != nil {
		err = cmp.Or(err, board.CheckID("id", requestID))
	}
	if err != nil {
		return reward, err
	}
	err = s.store.Update(ctx, func(tx store.Tx) (err error) {
		reward, err = rewards.Claim(tx, player, rewardID, string(requestID), s.now())
		if err == nil && !c.MaySee(reward.Board) {
			return problem.New(problem.Forbidden, "the reward is from a board that this key is not for")
		}
		return err
	})
	return reward, err
}
