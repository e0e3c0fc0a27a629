package main

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/redis/go-redis/v9"
)

type boards struct{ redis *redis.Client }

type entry struct {
	Rank   int64  `json:"rank"`
	Member string `json:"member"`
	Score  int64  `json:"score"`
}

type page struct {
	Total   int64   `json:"total"`
	Entries []entry `json:"entries"`
}

func (b boards) member(r *http.Request) (any, error) {
	ctx, key, member := r.Context(), r.PathValue("board"), r.PathValue("member")
	pipe := b.redis.Pipeline()
	found, total := pipe.ZRevRankWithScore(ctx, key, member), pipe.ZCard(ctx, key)
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, err
	}
	rank := found.Val().Rank + 1
	return struct {
		entry
		Total      int64   `json:"total"`
		TopPercent float64 `json:"top_percent"`
	}{entry{rank, member, int64(found.Val().Score)}, total.Val(), float64(100*rank) / float64(total.Val())}, nil
}

func (b boards) top(r *http.Request) (any, error) {
	ctx, key := r.Context(), r.PathValue("board")
	limit, err := strconv.ParseInt(r.URL.Query().Get("limit"), 10, 64)
	if err != nil {
		return nil, err
	}
	pipe := b.redis.Pipeline()
	rows, total := pipe.ZRevRangeWithScores(ctx, key, 0, limit-1), pipe.ZCard(ctx, key)
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, err
	}
	entries := make([]entry, len(rows.Val()))
	for i, z := range rows.Val() {
		entries[i] = entry{int64(i + 1), z.Member.(string), int64(z.Score)}
	}
	return page{total.Val(), entries}, nil
}

// The range depends on the rank, so a script saves a second round trip.
var aroundScript = redis.NewScript(`
local rank = redis.call('ZREVRANK', KEYS[1], ARGV[1])
if not rank then return false end
local total, radius = redis.call('ZCARD', KEYS[1]), tonumber(ARGV[2])
local first = math.max(0, math.min(rank - radius, total - 2 * radius - 1))
return {total, first, redis.call('ZREVRANGE', KEYS[1], first, first + 2 * radius, 'WITHSCORES')}`)

func (b boards) around(r *http.Request) (any, error) {
	reply, err := aroundScript.Run(r.Context(), b.redis,
		[]string{r.PathValue("board")}, r.PathValue("member"), r.URL.Query().Get("radius")).Slice()
	if err != nil {
		return nil, err
	}
	total, first, rows := reply[0].(int64), reply[1].(int64), reply[2].([]any)
	entries := make([]entry, len(rows)/2)
	for i := range entries {
		score, err := strconv.ParseFloat(rows[2*i+1].(string), 64)
		if err != nil {
			return nil, err
		}
		entries[i] = entry{first + int64(i) + 1, rows[2*i].(string), int64(score)}
	}
	return page{total, entries}, nil
}

func (b boards) submit(r *http.Request) (any, error) {
	var reply struct {
		entry
		PreviousRank int64  `json:"previous_rank,omitempty"`
		Total        int64  `json:"total"`
		Outcome      string `json:"outcome"`
	}
	if err := json.NewDecoder(r.Body).Decode(&reply.entry); err != nil {
		return nil, err
	}
	ctx, key := r.Context(), r.PathValue("board")
	pipe := b.redis.Pipeline()
	before := pipe.ZRevRank(ctx, key, reply.Member)
	changed := pipe.ZAddArgs(ctx, key, redis.ZAddArgs{Ch: true, Members: []redis.Z{{Member: reply.Member, Score: float64(reply.Score)}}})
	after, total := pipe.ZRevRank(ctx, key, reply.Member), pipe.ZCard(ctx, key)
	_, _ = pipe.Exec(ctx) // a newcomer has no rank before, so only the other errors count
	if err := errors.Join(changed.Err(), after.Err(), total.Err()); err != nil {
		return nil, err
	}

	reply.Rank, reply.Total, reply.Outcome = after.Val()+1, total.Val(), "applied"
	if before.Err() == nil {
		reply.PreviousRank = before.Val() + 1
	}
	if changed.Val() == 0 {
		reply.Outcome = "unchanged"
	}
	return reply, nil
}
