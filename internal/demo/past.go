package demo

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/laurel/laurel/client"
)

// pastDays is how far back the cups, the check-ins and with them the activity go.
const pastDays = 28

// fillArena leaves movement to see, scores to review and a ban to lift.
func fillArena(ctx context.Context, c *client.Client, d client.Definition) error {
	arena := c.Board(d.ID)
	if err := forEach(regulars, func(player int) error { return introduce(ctx, c, player) }); err != nil {
		return err
	}
	if err := everyone(points)(ctx, c, d); err != nil {
		return err
	}
	if _, err := arena.TakeSnapshot(ctx, "start"); err != nil {
		return err
	}
	suspects := []int{412, 2718, 7071}
	cheats := scoresOf(suspects, func(int) client.Submission {
		return client.Submission{Score: client.Int(100_000 + rand.Int64N(900_000))}
	})
	if err := submit(ctx, arena, append(scoresOf(rand.Perm(regulars), points), cheats...)); err != nil {
		return err
	}
	_, err := c.Ban(ctx, handle(playerCount), client.BanTerms{Reason: "Speed hack (demo)", Duration: "7d"})
	return err
}

// fillCup plays the past days and closes them, which pays their rewards. Later days close by themselves.
func fillCup(ctx context.Context, c *client.Client, d client.Definition) error {
	cup, now := c.Board(d.ID), time.Now().UTC()
	for day := pastDays; day >= 0; day-- {
		at := now.AddDate(0, 0, -day)
		scores := scoresOf(attendance(at, pastDays-day), damage)
		for i := range scores {
			scores[i].At = at
		}
		if err := submit(ctx, cup, scores); err != nil {
			return err
		}
		if day == 0 {
			break
		}
		if _, err := cup.ClosePeriod(ctx, at.Format(time.DateOnly)); err != nil {
			return err
		}
	}
	d.Period = &client.PeriodRule{Schedule: d.Period.Schedule}
	_, err := cup.Define(ctx, d, client.DefineOptions{})
	return err
}

// attendance picks a day's players. The game grows with its age, and is busier at weekends.
func attendance(at time.Time, age int) (players []int) {
	share := 0.4
	if day := at.Weekday(); day == time.Saturday || day == time.Sunday {
		share = 0.55
	}
	for player := range regulars + 40*age {
		if player < keenPlayers || rand.Float64() < share {
			players = append(players, player)
		}
	}
	return players
}
