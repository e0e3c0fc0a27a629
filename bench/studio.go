package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/laurel/laurel/internal/limit"
)

// studio is a game's twelve boards, with its own record of what each should hold.
type studio struct {
	players int
	mu      sync.Mutex
	// scores has each player's first field on each of playedBoards.
	scores [][]int64
}

type playedBoard struct {
	id, settings string
	// best boards keep the highest score, and the others add.
	best bool
}

// The season is the board whose period is closed during the run.
var playedBoards = []playedBoard{
	{"lifetime", `"snapshots":{"retain":2}`, true},
	{"weekly", `"period":{"every":"week"}`, false},
	{"season", `"period":{"every":"manual"},"rewards":[{"percent":1,"grant":{"gems":100}}]`, false},
	{"rolling", `"window":{"length":"7d","step":"1d"}`, false},
	{"east", `"title":"East"`, false},
	{"west", `"title":"West"`, false},
	{"raids", `"title":"Raids"`, false},
	{"power", `"tiers":{"by":"percent","levels":[{"name":"Gold","from":10},{"name":"Silver","from":40},{"name":"Bronze"}]}`, true},
	{"level", `"fields":[{"name":"level"},{"name":"experience"}]`, false},
	{"spending", `"ranking":"dense"`, false},
}

var derivedBoards = map[string]string{
	"world":  `{"source":{"boards":["east","west"],"aggregate":"sum"}}`,
	"guilds": `{"source":{"boards":["raids"],"by":"group"}}`,
}

const (
	guildSize   = 50
	launchBatch = 100
)

func newStudio(players int) *studio {
	st := &studio{players: players, scores: make([][]int64, len(playedBoards))}
	for i := range st.scores {
		st.scores[i] = make([]int64, players)
	}
	return st
}

// appendBatch adds a batch for a board, and records its scores. Their order of arrival does not matter.
func (st *studio) appendBatch(dst []byte, board, rows int, player func(i int) int) []byte {
	st.mu.Lock()
	defer st.mu.Unlock()
	return appendPostTo(dst, "/v1/boards/"+playedBoards[board].id, "/scores/batch", func(dst []byte) []byte {
		dst = append(dst, `{"scores":[`...)
		for i := range rows {
			member, score := player(i), 1+rand.Int64N(million)
			if known := &st.scores[board][member]; playedBoards[board].best {
				*known = max(*known, score)
			} else {
				*known += score
			}
			dst = append(appendScore(append(dst, '{'), member, score), "},"...)
		}
		return append(dst[:len(dst)-1], "]}"...)
	})
}

func appendPut(dst []byte, path string, appendBody func([]byte) []byte) []byte {
	start := len(dst)
	dst = appendPostTo(dst, path, "", appendBody)
	return append(append(dst[:start], "PUT"...), dst[start+len("POST"):]...)
}

// open defines and fills the boards, the guilds and the profiles.
func (st *studio) open(s *service) error {
	for _, b := range playedBoards {
		operator := map[bool]string{true: "best", false: "add"}[b.best]
		if err := s.call(http.MethodPut, "/v1/boards/"+b.id, fmt.Sprintf(`{"operator":%q,%s}`, operator, b.settings), nil); err != nil {
			return err
		}
	}
	chunks := (st.players + limit.BatchRows - 1) / limit.BatchRows
	entries := load{conns: 2, requests: chunks * len(playedBoards), verify: everyRowApplied, request: func(dst []byte, n int) []byte {
		first := n % chunks * limit.BatchRows
		return st.appendBatch(dst, n/chunks, min(limit.BatchRows, st.players-first), func(i int) int { return first + i })
	}}
	guilds := load{conns: 16, requests: st.players / guildSize, request: func(dst []byte, guild int) []byte {
		return appendPut(dst, "/v1/groups/"+strconv.Itoa(guild)+"/members", func(dst []byte) []byte {
			dst = append(dst, `{"members":[`...)
			for i := range guildSize {
				dst = append(appendMember(append(dst, '"'), guild*guildSize+i), `",`...)
			}
			return append(dst[:len(dst)-1], "]}"...)
		})
	}}
	profiles := load{conns: 256, requests: st.players, request: func(dst []byte, n int) []byte {
		return appendPut(dst, string(appendMember([]byte("/v1/players/"), n)), func(dst []byte) []byte {
			return fmt.Appendf(dst, `{"profile":{"name":"Hero %x","avatar":"a/%d.png","level":%d,"country":"NZ","vip":%t,"title":"Knight"}}`,
				scramble(uint64(n))>>36, n%5000, n%100, n%7 == 0)
		})
	}}
	if err := each([]load{entries, guilds, profiles}, func(l load) error {
		_, err := l.run(context.Background(), s.Addr)
		return err
	}); err != nil {
		return err
	}
	for id, definition := range derivedBoards {
		if err := s.call(http.MethodPut, "/v1/boards/"+id, definition, nil); err != nil {
			return err
		}
	}
	return s.settle()
}

// updates is play at a fixed rate of scores, in batches that take the boards in turn.
func (st *studio) updates(perSecond int) load {
	return load{conns: 64, perSecond: perSecond / launchBatch, verify: everyRowApplied, request: func(dst []byte, n int) []byte {
		return st.appendBatch(dst, n%len(playedBoards), launchBatch, func(int) int { return rand.IntN(st.players) })
	}}
}

// reads is a fixed rate of own ranks (7 in 10), around-me with profiles (2) and top 100s with profiles (1), over all boards.
func (st *studio) reads(perSecond, conns int) load {
	ids := []string{"world", "guilds"}
	for _, b := range playedBoards {
		ids = append(ids, b.id)
	}
	return load{conns: conns, perSecond: perSecond, request: func(dst []byte, n int) []byte {
		id, player := ids[rand.IntN(len(ids))], rand.IntN(st.players)
		dst = append(append(dst, "GET /v1/boards/"...), id...)
		switch {
		case n%10 == 0:
			return endGet(append(dst, "/entries?limit=100&include=profile"...))
		case id == "guilds":
			dst = strconv.AppendInt(append(dst, "/members/"...), int64(player/guildSize), 10)
		default:
			dst = appendMember(append(dst, "/members/"...), player)
		}
		if n%10 <= 2 {
			dst = append(dst, "/around?radius=3&include=profile&"...)
		} else {
			dst = append(dst, '?')
		}
		if id == "season" {
			dst = append(dst, "period=1"...) // live at first, and then archived
		}
		return endGet(dst)
	}}
}

// verify compares every entry and rank of every board with a sort of the studio's own record.
func (st *studio) verify(s *service) error {
	of := func(id string) []int64 {
		return st.scores[slices.IndexFunc(playedBoards, func(b playedBoard) bool { return b.id == id })]
	}
	want := map[string][]int64{"world": slices.Clone(of("east")), "guilds": make([]int64, st.players/guildSize)}
	for player := range st.players {
		want["world"][player] += of("west")[player]
		want["guilds"][player/guildSize] += of("raids")[player]
	}
	for i, b := range playedBoards {
		want[b.id] = st.scores[i]
	}
	for id, scores := range want {
		// A run may cross the end of a period, so each score is the sum over the periods.
		var list struct{ Periods []struct{ ID string } }
		if err := s.call(http.MethodGet, "/v1/boards/"+id+"/periods", "", &list); err != nil {
			return err
		}
		got, queries := make([]int64, len(scores)), []string{""}
		for _, p := range list.Periods[min(1, len(list.Periods)):] {
			queries = append(queries, "&period="+p.ID)
		}
		if err := each(queries, func(query string) error { return s.addExport(id, query, got) }); err != nil {
			return fmt.Errorf("board %s: %w", id, err)
		}
		if !slices.Equal(got, scores) {
			return fmt.Errorf("board %s: %w: its scores are not those that were sent", id, errWrongAnswer)
		}
	}
	return nil
}

// addExport adds each member's score in an export to sums, and checks its ranks against a sort of those scores.
func (s *service) addExport(boardID, query string, sums []int64) error {
	var ranks, scores []int64
	err := s.stream("/v1/boards/"+boardID+"/export?compare=none"+query, func(body io.Reader) error {
		lines := bufio.NewScanner(body)
		for lines.Scan() {
			var entry struct {
				Rank, Score int64
				Member      string
				End         bool
			}
			if err := json.Unmarshal(lines.Bytes(), &entry); err != nil || entry.End {
				return err
			}
			member, err := strconv.Atoi(strings.TrimPrefix(entry.Member, "player:"))
			if err != nil {
				return err
			}
			sums[member] += entry.Score
			ranks, scores = append(ranks, entry.Rank), append(scores, entry.Score)
		}
		return cmp.Or(lines.Err(), io.ErrUnexpectedEOF)
	})
	sorted := slices.SortedFunc(slices.Values(scores), func(a, b int64) int { return cmp.Compare(b, a) })
	for i, rank := 0, int64(0); i < len(sorted) && err == nil; i++ {
		if boardID != "spending" || i == 0 || sorted[i] != sorted[i-1] {
			rank++
		}
		if scores[i] != sorted[i] || ranks[i] != rank {
			err = fmt.Errorf("%w: row %d has rank %d and score %d, not %d and %d", errWrongAnswer, i, ranks[i], scores[i], rank, sorted[i])
		}
	}
	return err
}
