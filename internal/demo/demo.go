// Package demo fills a server with sample boards and players, and plays on them.
package demo

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/laurel/laurel/client"
)

const playEvery = 100 * time.Millisecond

// Setup defines the sample boards that are missing, and fills them.
func Setup(ctx context.Context, c *client.Client) error {
	missing, err := missingGames(ctx, c)
	if err != nil {
		return err
	}
	for _, g := range missing {
		if _, err = c.Board(g.ID).Define(ctx, g.Definition, client.DefineOptions{}); err == nil {
			err = g.fill(ctx, c, g.Definition)
		}
		if err != nil {
			return fmt.Errorf("sample board %s: %w", g.ID, err)
		}
	}
	return nil
}

// missingGames refuses a server with real data, whose activity and profiles the demo's players would spoil.
// Boards that were added to an earlier demo do no harm.
func missingGames(ctx context.Context, c *client.Client) ([]game, error) {
	missing, foreign, clash := slices.Clone(games), "", false
	for b, err := range c.Boards(ctx) {
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(missing, func(g game) bool { return g.ID == b.ID })
		if i >= 0 && missing[i].Title == b.Title {
			missing = slices.Delete(missing, i, i+1)
		} else if !clash {
			foreign, clash = b.ID, i >= 0
		}
	}
	if clash || foreign != "" && len(missing) == len(games) {
		return nil, fmt.Errorf("the demo would mix its players with those of your board %q: run it on another data directory", foreign)
	}
	return missing, nil
}

// Play keeps the boards moving until ctx ends. Refused scores do not stop it, since
// a visitor may ban a player, close a period or delete a board.
func Play(ctx context.Context, c *client.Client) error {
	ticker := time.NewTicker(playEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		if err := playRound(ctx, c); err != nil && ctx.Err() == nil {
			return err
		}
	}
}

func playRound(ctx context.Context, c *client.Client) error {
	// The best players are the keenest, so that the top changes often.
	players := []int{rand.N(keenPlayers), rand.N(playerCount)}
	_, matchErr := c.SendBatch(ctx, []client.Event{match(players[0]), match(players[1])})
	_, runErr := c.Board(Speedrun).SubmitBatch(ctx, scoresOf(players, run))
	_, lootErr := c.Board(Treasure).SubmitBatch(ctx, scoresOf(players, loot))
	_, rankErr := c.Board(Arena).Lookup(ctx, handle(players[0]), handle(players[1]))
	return errors.Join(slices.DeleteFunc([]error{matchErr, runErr, lootErr, rankErr}, func(err error) bool {
		return errors.Is(err, client.ErrNoBoard)
	})...)
}

func scoresOf(players []int, score func(player int) client.Submission) []client.Submission {
	scores := make([]client.Submission, len(players))
	for i, player := range players {
		scores[i] = score(player)
		scores[i].Member = handle(player)
	}
	return scores
}

// submit fails if a score is refused, unless that is for a ban.
func submit(ctx context.Context, b client.Board, scores []client.Submission) error {
	results, err := b.SubmitBatch(ctx, scores)
	for _, result := range results {
		if result.Error != nil && result.Error.Code != client.ErrBanned {
			return result.Error
		}
	}
	return err
}
