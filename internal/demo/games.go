package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"

	"github.com/laurel/laurel/client"
)

// The sample boards, and a partition of Treasure.
const (
	Arena    = "arena"
	Guilds   = "guilds"
	Cup      = "daily-cup"
	Speedrun = "speedrun"
	Treasure = "treasure"
	Realm    = "frostpeak"
)

// matchEvent feeds Arena and Cup, and through Arena, Guilds.
const matchEvent = "demo_match"

// game is a board and a way to give it a past.
type game struct {
	client.Definition
	fill func(context.Context, *client.Client, client.Definition) error
}

var (
	realms    = []string{Realm, "emberfall", "mistwood"}
	nameShown = []string{"name"}
)

var games = []game{{
	client.Definition{
		ID: Arena, Title: "Weekly arena (demo)", Operator: client.Add, Public: true, PublicProfile: nameShown, History: 10,
		Fields:    []client.Field{{Name: "points"}},
		Period:    &client.PeriodRule{Schedule: client.Schedule{Every: "week"}, Retain: 4},
		Snapshots: &client.SnapshotRule{Schedule: client.Schedule{Length: "30s"}, Retain: 10},
		Feed:      []client.Feed{{Event: matchEvent, Fields: map[string]string{"points": "data.kills * 35 + (data.won ? 250 : 0)"}}},
		Tiers: &client.TierRule{By: "rank", Levels: []client.Level{
			{Name: "Diamond", From: "5"}, {Name: "Gold", From: "15"}, {Name: "Silver", From: "1000"}, {Name: "Bronze"},
		}},
		Guard: &client.Guard{MaxJump: "20000"},
	},
	fillArena,
}, {
	client.Definition{
		ID: Guilds, Title: "Guilds, by their members' arena points (demo)", Public: true, PublicProfile: nameShown,
		Source: &client.SourceRule{Boards: []string{Arena}, Aggregate: "sum", By: "group"},
	},
	foundGuilds,
}, {
	client.Definition{
		ID: Cup, Title: "Daily cup: most damage in a match (demo)", Operator: client.Best, Public: true, PublicProfile: nameShown,
		Fields: []client.Field{{Name: "damage"}},
		Period: &client.PeriodRule{Schedule: client.Schedule{Every: "day"}, Closing: "manual"},
		Feed:   []client.Feed{{Event: matchEvent, Fields: map[string]string{"damage": "data.damage"}}},
		Rewards: []client.RewardRule{
			{Ranks: "1-3", Grant: json.RawMessage(`{"gems":500,"trophy":"cup"}`)},
			{Percent: "10", Grant: json.RawMessage(`{"gems":50}`)},
		},
	},
	fillCup,
}, {
	client.Definition{
		ID: Speedrun, Title: "Most stars, then fastest (demo)", Operator: client.Best, Public: true, PublicProfile: nameShown,
		Fields: []client.Field{{Name: "stars"}, {Name: "seconds", Order: "asc", Decimals: 3, Min: "0"}},
	},
	everyone(run),
}, {
	client.Definition{
		ID: Treasure, Title: "Gold by realm (demo)", Operator: client.Add, Ranking: "competition", Partitions: "exclusive",
		Public: true, PublicProfile: nameShown, Fields: []client.Field{{Name: "gold"}},
	},
	everyone(loot),
}}

// everyone fills a board with one score for each player. As an import, that is not activity of today.
func everyone(score func(player int) client.Submission) func(context.Context, *client.Client, client.Definition) error {
	return func(ctx context.Context, c *client.Client, d client.Definition) error {
		chunk := client.ImportChunk{Scores: scoresOf(rand.Perm(playerCount), score), SkipBad: true, Done: true}
		_, err := c.Board(d.ID).Import(ctx, "demo", chunk)
		return err
	}
}

func match(player int) client.Event {
	return client.Event{Type: matchEvent, Member: handle(player), Data: map[string]any{
		"kills": rand.N(1 + int(20*form(player))), "won": rand.Float64() < form(player), "damage": damage(player).Score,
	}}
}

func points(player int) client.Submission {
	return client.Submission{Score: client.Int(int64(50 + 12_000*form(player)))}
}

func damage(player int) client.Submission {
	return client.Submission{Score: client.Int(int64(90_000 * form(player)))}
}

func run(player int) client.Submission {
	return client.Submission{Fields: client.Values{
		{Field: "stars", Number: client.Int(int64(60 + 61*form(player)))},
		{Field: "seconds", Number: client.Number(fmt.Sprintf("%.3f", 900-400*form(player)))},
	}}
}

func loot(player int) client.Submission {
	return client.Submission{Score: client.Int(25 * int64(1+20*form(player))), Partition: realms[player%len(realms)]}
}
