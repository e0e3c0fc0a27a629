package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/testserver"
)

const mobaDir = "../../examples/moba/"

func TestMOBAExample(t *testing.T) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) { playMOBA(t, startNode(t)) })
	t.Run("cluster", func(t *testing.T) {
		redis := testserver.Standalone(testserver.Redis).For(t)
		playMOBA(t, startNode(t, "LAUREL_REDIS="+redis.URL(), "LAUREL_MYSQL="+database(t, mariadb.Shared(t))))
	})
}

func playMOBA(t *testing.T, n *node) {
	n.run("", "apply", mobaDir+"boards.yaml")
	join := func(guild, player string) {
		_, err := n.client.JoinGroup(t.Context(), guild, player)
		must(t, err)
	}
	join("wolves", "ann")
	join("owls", "cy")
	began := time.Now()
	n.run("", "send", mobaDir+"matches.jsonl")
	n.Kill()
	n.start()
	if got := n.run("", "send", mobaDir+"matches.jsonl"); !strings.Contains(got, "8 duplicate") {
		t.Errorf("a second delivery printed %s", got)
	}
	join("wolves", "bob")

	// Ann's power is 3×5000 + 2/3×2000 + (7 + 5/3 + 13)/3×100 + 3×5, rounded.
	tables := map[string]string{
		"power":          "cy 21831 Master, ann 17071 Master, bob 12785 Veteran, dee 5072 Rookie",
		"tier/gold":      "ann 17071",
		"tier/silver":    "bob 12785",
		"weekly":         "ann 2 19, bob 2 9, cy 1 14, dee 0 1",
		"level":          "cy 52 990, ann 31 40, bob 31 15, dee 7 350",
		"spending":       "ann 64.96, cy 0.3",
		"boss/dragon":    "cy 61000, ann 48000, dee 9500",
		"guilds":         "wolves 29856, owls 21831",
		"server/asia":    "cy 12, ann 3, dee 1",
		"cross-server":   "ann 19, cy 14, bob 9, dee 1",
		"friendship/ann": "bob 6, dee 1",
		"friendship/dee": "ann 1",
	}
	for name, want := range tables {
		id, partition, _ := strings.Cut(name, "/")
		page, err := n.client.Board(id).Partition(partition).Page(t.Context(), client.Query{})
		must(t, err)
		if id == "weekly" {
			week, err := n.client.Board(id).PeriodAt(t.Context(), began)
			if must(t, err); week.ID != page.Period {
				continue // the week has ended during the test
			}
		}
		if got := strings.Join(showEntries(page.Entries), ", "); got != want {
			t.Errorf("%s holds %s, want %s", name, got, want)
		}
	}

	n.run("", "close", "boss", "--partition", "dragon")
	if got := n.run("", "rewards", "cy"); !strings.Contains(got, "dragon-slayer") {
		t.Errorf("the boss's slayer has the rewards\n%s", got)
	}
	late, err := n.client.Send(t.Context(), client.Event{Type: "match_end", Member: "dee", Data: json.RawMessage(`{"server": "eu", "tier": 1,
		"win": true, "kills": 30, "deaths": 0, "assists": 0, "level": 8, "experience": 0, "boss": {"id": "dragon", "damage": 99999}}`)})
	if must(t, err); late.Outcome != client.Applied || late.Boards[0].Board != "boss" || !errors.Is(late.Err(), client.ErrPeriodClosed) {
		t.Errorf("an event for a closed fight gave %+v", late)
	}
	n.wantTop(t, "cross-server", "1 dee 31, 2 ann 19, 3 cy 14, 4 bob 9")
	playACareer(t, n)
}

// playACareer outlasts both windows of the power formula, and works it out apart.
func playACareer(t *testing.T, n *node) {
	const games = 130
	random := rand.New(rand.NewPCG(7, 7))
	var matches []client.Event
	power := big.NewRat(5*5000+500, 1)
	for game := range games {
		win, kills, deaths, assists := random.IntN(2) == 0, random.Int64N(20), random.Int64N(15), random.Int64N(20)
		matches = append(matches, client.Event{Type: "match_end", Member: "eve", Data: map[string]any{
			"server": "eu", "tier": 1 + game/30, "win": win, "kills": kills, "deaths": deaths, "assists": assists, "level": 1, "experience": game,
		}})
		if win && game >= games-100 {
			power.Add(power, big.NewRat(2000, 100))
		}
		if game >= games-20 {
			power.Add(power, big.NewRat(100*(kills+assists), 20*max(deaths, 1)))
		}
	}
	n.sendAll(matches)
	got, err := n.client.Board("tier").Member(t.Context(), "eve")
	if must(t, err); string(got.Score) != power.FloatString(0) || got.Partition != "diamond" {
		t.Errorf("after %d games eve has %s in %s, want %s in diamond", games, got.Score, got.Partition, power.FloatString(0))
	}
}

func showEntries(entries []client.Entry) (shown []string) {
	for _, e := range entries {
		words := []string{e.Member, string(e.Score)}
		for _, value := range e.Fields[min(1, len(e.Fields)):] {
			words = append(words, string(value.Number))
		}
		shown = append(shown, strings.TrimSpace(strings.Join(append(words, e.Tier), " ")))
	}
	return shown
}

// sendAll sends events that no board may refuse.
func (n *node) sendAll(events []client.Event) {
	n.t.Helper()
	for batch := range slices.Chunk(events, client.MaxBatch) {
		results, err := n.client.SendBatch(n.t.Context(), batch)
		must(n.t, err)
		for _, result := range results {
			must(n.t, result.Err())
		}
	}
}

func day(t *testing.T, date string) time.Time {
	at, err := time.Parse(time.DateOnly, date)
	must(t, err)
	return at
}

func TestFormula1ResultsFeedDriversAndConstructors(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(dataDir, "formula1")
	published, results := readPublished(t, dir), readRows(t, filepath.Join(dir, "results.csv"))
	n := startNode(t)
	n.run(`boards:
  - id: driver
    <<: &season {operator: add, ranking: competition, period: {every: year, closing: manual}}
    fields: &fields [{name: points, decimals: 1}, {name: p1}, {name: p2}, {name: p3}, {name: p4}]
    feed: [{event: result, fields: &values {points: data.points, p1: "data.places[0]", p2: "data.places[1]", p3: "data.places[2]", p4: "data.places[3]"}}]
  - {id: constructor, <<: *season, subject: other, fields: *fields, feed: [{event: result, member: data.car, fields: *values}]}
`, "apply", "-")
	var events []client.Event
	for _, r := range results { // date, kind, driver, constructor, points, p1 to p4
		events = append(events, client.Event{Type: "result", Member: r[2], At: day(t, r[0]), Data: json.RawMessage(
			fmt.Sprintf(`{"car": %q, "points": %s, "places": [%s]}`, r[3], r[4], strings.Join(r[5:], ",")))})
	}
	n.sendAll(events)

	checked := map[string]int{}
	for _, row := range published { // year, board, position, member, points
		if row[1] == "constructor" && (row[0] == "2018" || row[0] == "2020") {
			continue // these tables carry penalties that the results lack
		}
		season := n.client.Board(row[1]).Period(row[0])
		got, err := season.Member(t.Context(), row[3])
		must(t, err)
		page, err := season.Page(t.Context(), client.Query{})
		must(t, err)
		// The published order goes on to lower places, so it may differ among those who share a rank here.
		position, err := strconv.Atoi(row[2])
		if must(t, err); string(got.Score) != row[4] || page.Entries[position-1].Rank != got.Rank {
			t.Errorf("%v: rank %d with %s", row, got.Rank, got.Score)
		}
		checked[row[1]]++
	}
	if checked["driver"] != 367 || checked["constructor"] < 100 {
		t.Errorf("checked %v", checked)
	}
}

func TestInternationalGoalsMatchAPlainSort(t *testing.T) {
	t.Parallel()
	goals := readRows(t, filepath.Join(dataDir, "international-goals", "goalscorers.csv"))
	n := startNode(t)
	n.run(`boards:
  - id: scorers
    operator: add
    ties: id_asc
    fields: [{name: goals}, {name: penalties, order: asc}]
    feed: [{event: goal, when: '!data.own_goal && member != "NA"', fields: {goals: 1, penalties: "data.penalty ? 1 : 0"}}]
  - id: teams
    operator: add
    ties: id_asc
    partitions: independent
    fields: [{name: goals}, {name: penalties, order: asc}]
    feed: [{event: goal, member: data.team, partition: floor(at.Year() / 10) * 10, fields: {goals: 1, penalties: "data.penalty ? 1 : 0"}}]
`, "apply", "-")

	type tally struct{ goals, penalties int }
	tables := map[client.Board]map[string]tally{}
	var events []client.Event
	for _, g := range goals { // date, home, away, team, scorer, minute, own goal, penalty
		ownGoal, penalty := g[6] == "TRUE", g[7] == "TRUE"
		events = append(events, client.Event{Type: "goal", Member: g[4], At: day(t, g[0]), Data: map[string]any{"team": g[3], "own_goal": ownGoal, "penalty": penalty}})
		count := func(table client.Board, member string) {
			if tables[table] == nil {
				tables[table] = map[string]tally{}
			}
			sum := tables[table][member]
			if sum.goals++; penalty {
				sum.penalties++
			}
			tables[table][member] = sum
		}
		if count(n.client.Board("teams").Partition(g[0][:3]+"0"), g[3]); !ownGoal && g[4] != "NA" {
			count(n.client.Board("scorers"), g[4])
		}
	}
	n.sendAll(events)

	for table, tallies := range tables {
		var want []string
		for _, member := range slices.SortedFunc(maps.Keys(tallies), func(a, b string) int {
			return cmp.Or(tallies[b].goals-tallies[a].goals, tallies[a].penalties-tallies[b].penalties, strings.Compare(a, b))
		}) {
			want = append(want, fmt.Sprint(member, " ", tallies[member].goals, " ", tallies[member].penalties))
		}
		var entries []client.Entry
		for entry, err := range table.Export(t.Context()) {
			must(t, err)
			entries = append(entries, entry)
		}
		if got := showEntries(entries); !slices.Equal(got, want) {
			t.Errorf("%d entries that start %q differ from %d that start %q", len(got), got[:min(3, len(got))], len(want), want[:3])
		}
	}
}
