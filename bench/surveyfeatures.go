package main

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/laurel/laurel/client"
)

var doors = []string{"HTTP", "Redis", "Go", "TypeScript", "CLI"}

// feature is one light request, as each door that offers it takes it. See estate.expand for
// the blanks. The TypeScript calls are in web/test/survey.ts, under the same names.
type feature struct {
	name, http, redis, cli string
	call                   func(g goCall) error
}

// goCall is what a call of the Go client is made with.
type goCall struct {
	*client.Client
	ctx          context.Context
	arena        client.Board
	member, hero string
	score        client.Number
	deep         int
}

func (g goCall) submit(board, member string) error {
	return failure(g.Board(board).Submit(g.ctx, client.Submission{Member: member, Score: g.score}))
}

func submitTo(name, board, member, redis string) feature {
	return feature{name, "POST /boards/" + board + `/scores {"member":"` + member + `","score":$SCORE}`, redis, "submit " + board + " " + member + " $SCORE",
		func(g goCall) error {
			return g.submit(board, strings.NewReplacer("$M", g.member, "$HERO", g.hero).Replace(member))
		}}
}

// first takes one item of a list.
func first[T any](items iter.Seq2[T, error]) error {
	for _, err := range items {
		return err
	}
	return nil
}

var features = []feature{
	submitTo("Submit", "arena", "$M", "ZADD arena $SCORE $M"),
	submitTo("Submit, rolling", "rolling", "$M", ""),
	submitTo("Submit, guard and history", "guarded", "$M", "ZADD guarded $SCORE $M"),
	submitTo("Submit, guild total", "raids", "$HERO", "ZINCRBY raids $SCORE $HERO"),
	submitTo("Submit, league", "league", "$M", ""),
	{"Event", `POST /events {"id":"e$N","type":"match","member":"$M","data":{"points":$SCORE}}`, "", `send match $M {"points":$SCORE}`, func(g goCall) error {
		return failure(g.Send(g.ctx, client.Event{Type: "match", Member: g.member, Data: map[string]any{"points": g.score}}))
	}},
	{"My rank", "GET /boards/arena/members/$M", "ZREVRANK arena $M", "rank arena $M", func(g goCall) error {
		return failure(g.arena.Member(g.ctx, g.member))
	}},
	{"Around me", "GET /boards/arena/members/$M/around?include=profile", "", "", func(g goCall) error {
		return failure(g.arena.WithProfiles().Around(g.ctx, g.member, 3))
	}},
	{"Top 100", "GET /boards/arena/entries", "ZREVRANGE arena 0 99 WITHSCORES", "top arena --limit 100", func(g goCall) error {
		return failure(g.arena.Page(g.ctx, client.Query{}))
	}},
	{"Deep page", "GET /boards/arena/entries?offset=$DEEP", "ZREVRANGEBYSCORE arena +inf -inf WITHSCORES LIMIT $DEEP 100",
		"top arena --limit 100 --offset $DEEP", func(g goCall) error { return failure(g.arena.Page(g.ctx, client.Query{Offset: g.deep})) }},
	{"Count", "GET /boards/arena/count?min=$SCORE", "ZCOUNT arena $SCORE +inf", "", func(g goCall) error {
		return failure(g.arena.Count(g.ctx, g.score, ""))
	}},
	{"Tiers", "GET /boards/arena/tiers", "", "tiers arena", func(g goCall) error { return failure(g.arena.Tiers(g.ctx)) }},
	{"Histogram", "GET /boards/arena/histogram", "", "histogram arena", func(g goCall) error {
		return failure(g.arena.Histogram(g.ctx, client.HistogramQuery{}))
	}},
	{"Among 200 friends", "GET /boards/arena/members/$HERO/friends", "", "friends top arena $HERO", func(g goCall) error {
		return failure(g.arena.AmongFriends(g.ctx, g.hero, false))
	}},
	{"History", "GET /boards/arena/members/$M/history", "", "history arena $M", func(g goCall) error {
		return failure(g.arena.History(g.ctx, g.member, 0))
	}},
	{"Set a profile", `PUT /players/$M {"profile":{"name":"$N"}}`, "HSET $M name $N", "", func(g goCall) error {
		return g.SetProfile(g.ctx, g.member, json.RawMessage(`{"name":"Hero"}`))
	}},
	{"Add a friend", "PUT /players/$M/friends/pal", "", "friends add $M pal", func(g goCall) error { return failure(g.AddFriend(g.ctx, g.member, "pal")) }},
	{"Join a segment", "PUT /segments/vip/members/$M", "", "segments add vip $M", func(g goCall) error {
		return failure(g.Segment("vip").Add(g.ctx, 0, g.member))
	}},
	{"Check in", "POST /players/$M/checkins", "", "checkin $M", func(g goCall) error { return failure(g.CheckIn(g.ctx, g.member, time.Time{})) }},
	{"Recent item", `POST /players/$M/recent/maps {"item":"$N"}`, "", "recent $M maps $N", func(g goCall) error {
		return failure(g.PushRecent(g.ctx, g.member, "maps", string(g.score)))
	}},
	{"Active players", "GET /activity", "", "activity", func(g goCall) error { return failure(g.Actives(g.ctx, client.Dates{}, "")) }},
	{"Rewards", "GET /players/$M/rewards", "", "rewards $M", func(g goCall) error { return first(g.Rewards(g.ctx, g.member)) }},
	{"Player's token", "POST /players/$M/tokens", "", "", func(g goCall) error { return failure(g.IssueToken(g.ctx, g.member, 0)) }},
	{"Define a board", "PUT /boards/new-$N {}", "ZADD new-set-$N 1 $M", "", func(g goCall) error {
		return failure(g.Board("new-"+string(g.score)).Define(g.ctx, client.Definition{}, client.DefineOptions{}))
	}},
	{"Page of boards", "GET /boards?limit=100", "", "", nil},
	{"Review queue", "GET /reviews", "", "review", func(g goCall) error { return first(g.Reviews(g.ctx, "")) }},
	{"Page of the audit log", "GET /audit?limit=100", "", "", nil},
	{"Page of jobs", "GET /jobs?limit=100", "", "", nil},
	{"Metrics", "GET /metrics", "INFO", "", nil},
}

func (e *estate) timeFeatures() error {
	var names []string
	for _, f := range features {
		if !e.wanted(f.name) {
			continue
		}
		names = append(names, f.name)
		for _, door := range []struct {
			name    string
			offered bool
			call    func() error
		}{
			{"HTTP", true, func() error { return e.http(f.http) }},
			{"Redis", f.redis != "", func() error { return e.resp(f.redis) }},
			{"Go", f.call != nil, func() error { return f.call(e.goCall()) }},
			{"CLI", f.cli != "", func() error { return e.cli(f.cli) }},
		} {
			if !door.offered {
				continue
			}
			if err := e.record(spot{f.name, door.name}, door.call); err != nil {
				return err
			}
		}
	}
	return e.timeTypeScript(names)
}

func (e *estate) goCall() goCall {
	return goCall{e.client, context.Background(), e.client.Board(boardID), memberID(e.pick()), memberID(0), client.Int(e.nextScore()), e.members * 9 / 10}
}

// timeTypeScript leaves its column empty until `npm ci` has been run in web.
func (e *estate) timeTypeScript(names []string) error {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return err
	}
	web := filepath.Join(strings.TrimSpace(string(root)), "web")
	runner := filepath.Join(web, "node_modules", ".bin", "tsx")
	if _, err := os.Stat(runner); os.IsNotExist(err) || len(names) == 0 {
		return nil
	}
	budget := strconv.FormatInt((e.bench.duration / 40).Milliseconds(), 10)
	cmd := exec.Command(runner, append([]string{"test/survey.ts", strconv.Itoa(e.members), budget}, names...)...)
	cmd.Dir, cmd.Stderr = web, os.Stderr
	cmd.Env = append(os.Environ(), "LAUREL_URL=http://"+e.server.Addr, "LAUREL_KEY="+adminKey)
	output, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("the TypeScript client: %w", err)
	}
	var medians map[string]time.Duration
	err = json.Unmarshal(output, &medians)
	for name, median := range medians {
		e.found[spot{name, "TypeScript"}] = median
	}
	return err
}
