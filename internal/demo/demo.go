// Package demo fills a server with sample boards and plays on them.
package demo

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/laurel/laurel/client"
)

const playEvery = 100 * time.Millisecond

// Setup defines the sample boards, and gives those that are new a score for every player.
func Setup(ctx context.Context, c *client.Client) error {
	for _, g := range games {
		present, err := c.Board(g.ID).Definition(ctx)
		if err == nil && present.Title != g.Title {
			return fmt.Errorf("the demo would play on your board %q: run it on another data directory", g.ID)
		} else if err != nil && !errors.Is(err, client.ErrNoBoard) {
			return err
		}
	}
	for _, g := range games {
		defined, err := c.Board(g.ID).Define(ctx, g.Definition, client.DefineOptions{})
		if err == nil && defined.Created {
			err = g.fill(ctx, c)
		}
		if err != nil {
			return fmt.Errorf("sample board %s: %w", g.ID, err)
		}
	}
	return nil
}

// fill also takes the first snapshot of a board that has them, so that its entries show movement at once.
func (g game) fill(ctx context.Context, c *client.Client) error {
	err := g.play(ctx, c, rand.Perm(playerCount))
	if err == nil && g.Snapshots != nil {
		_, err = c.Board(g.ID).TakeSnapshot(ctx, "start")
	}
	return err
}

// Play keeps the boards moving until ctx ends, or until the server refuses a score.
func Play(ctx context.Context, c *client.Client) error {
	ticker := time.NewTicker(playEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		for _, g := range games {
			// The best players are the keenest, so that the top changes often.
			keen := rand.N(30)
			if err := g.play(ctx, c, []int{keen, rand.N(playerCount)}); err != nil && ctx.Err() == nil {
				return fmt.Errorf("sample board %s: %w", g.ID, err)
			}
		}
	}
}

func (g game) play(ctx context.Context, c *client.Client, players []int) error {
	scores := make([]client.Submission, len(players))
	for i, player := range players {
		scores[i] = g.score(player)
		scores[i].Member = handle(player)
	}
	results, err := c.Board(g.ID).SubmitBatch(ctx, scores)
	for _, result := range results {
		if result.Error != nil {
			return result.Error
		}
	}
	return err
}
