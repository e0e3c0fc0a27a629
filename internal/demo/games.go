package demo

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/laurel/laurel/client"
)

// The sample boards, and a partition of Treasure.
const (
	Arena    = "arena"
	Speedrun = "speedrun"
	Treasure = "treasure"
	Realm    = "frostpeak"
)

// game is a board and a way to score on it.
type game struct {
	client.Definition
	score func(player int) client.Submission
}

var realms = []string{Realm, "emberfall", "mistwood"}

var games = []game{{
	Definition: client.Definition{
		ID: Arena, Title: "Weekly arena points (demo)", Operator: client.Add, Public: true, History: 10,
		Period:    &client.PeriodRule{Schedule: client.Schedule{Every: "week"}, Retain: 4},
		Snapshots: &client.SnapshotRule{Schedule: client.Schedule{Length: "30s"}, Retain: 10},
	},
	score: func(player int) client.Submission {
		return client.Submission{Score: client.Int(int64(50 + 2000*form(player)))}
	},
}, {
	Definition: client.Definition{
		ID: Speedrun, Title: "Most stars, then fastest (demo)", Operator: client.Best, Public: true,
		Fields: []client.Field{{Name: "stars"}, {Name: "seconds", Order: "asc", Decimals: 3, Min: "0"}},
	},
	score: func(player int) client.Submission {
		return client.Submission{Fields: client.Values{
			{Field: "stars", Number: client.Int(int64(60 + 61*form(player)))},
			{Field: "seconds", Number: client.Number(fmt.Sprintf("%.3f", 900-400*form(player)))},
		}}
	},
}, {
	Definition: client.Definition{
		ID: Treasure, Title: "Gold by realm (demo)", Operator: client.Add, Ranking: "competition", Partitions: "exclusive", Public: true,
		Fields: []client.Field{{Name: "gold"}},
	},
	score: func(player int) client.Submission {
		return client.Submission{Score: client.Int(25 * int64(1+20*form(player))), Partition: realms[player%len(realms)]}
	},
}}

// form is how well a player does this time, from 0 to 1. Player 0 is the most skilled.
func form(player int) float64 {
	skill := 1 - math.Sqrt(float64(player)/playerCount)
	return 0.6*skill + 0.4*rand.Float64()
}

var (
	moods   = [...]string{"Turbo", "Sleepy", "Cosmic", "Neon", "Fuzzy", "Rusty", "Velvet", "Pixel", "Sneaky", "Mighty", "Frosty", "Jolly", "Quantum"}
	animals = [...]string{"Otter", "Newt", "Yak", "Gecko", "Puffin", "Badger", "Moth", "Lynx", "Squid", "Wombat", "Heron"}
)

const playerCount = 10_000

// handle names a player. The lists' lengths and 97 have no common factor, so
// the first 13*11*97 handles differ.
func handle(player int) string {
	return fmt.Sprintf("%s%s%d", moods[player%len(moods)], animals[player%len(animals)], 3+player*41%97)
}
