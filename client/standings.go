package client

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"strconv"
	"time"
)

// Entry is a member's place on a board.
type Entry struct {
	// Rank starts at 1.
	Rank   int    `json:"rank,omitempty"`
	Member string `json:"member"`
	// Score is the first field. A board with several also fills Fields.
	Score  Number `json:"score,omitempty"`
	Fields Values `json:"fields,omitempty"`
	// Tier and TierRank, the rank within it, are set if the entry is in one of the board's tiers.
	Tier     string `json:"tier,omitempty"`
	TierRank int    `json:"tier_rank,omitempty"`
	// FriendRank is filled by [Board.AmongFriends].
	FriendRank int `json:"friend_rank,omitempty"`
	// At is when the entry reached its score, if the board records that.
	At       time.Time       `json:"at,omitzero"`
	Meta     json.RawMessage `json:"meta,omitempty"`
	Movement Movement        `json:"movement,omitzero"`
	// Profile is filled by [Board.WithProfiles] for members who have one.
	Profile json.RawMessage `json:"profile,omitempty"`
	// Partition is filled by [Board.Export] on a partitioned board.
	Partition string `json:"partition,omitempty"`
}

// Standing is an entry with its place in the whole table.
type Standing struct {
	Entry
	Total      int     `json:"total"`
	TopPercent float64 `json:"top_percent"`
	// Period is the id of the table's period, on a board that has them.
	Period string `json:"period,omitempty"`
}

// Member returns a member's standing, or [ErrNotRanked].
func (b Board) Member(ctx context.Context, member string) (Standing, error) {
	return call[Standing](ctx, b.client, b.entriesRequest(http.MethodGet, "members", member))
}

// Page is a run of entries in rank order.
type Page struct {
	// Period is the id of the table's period, on a board that has them.
	Period string `json:"period,omitempty"`
	// Total is the size of the whole table.
	Total   int     `json:"total"`
	Entries []Entry `json:"entries"`
	// Next and Prev are the cursors of the neighbouring pages, where they exist.
	Next string `json:"next,omitempty"`
	Prev string `json:"prev,omitempty"`
}

// Query selects a page. The zero Query is the top 100.
type Query struct {
	// Limit is at most [MaxPage].
	Limit int
	// Offset skips that many rows. Give either it or Cursor.
	Offset int
	Cursor string
	// Min and Max bound the first field, and are included.
	Min, Max Number
	// Tier, in place of Min and Max, keeps to the tier of that name.
	Tier string
}

// Page returns one page of the table.
func (b Board) Page(ctx context.Context, q Query) (Page, error) {
	r := b.entriesRequest(http.MethodGet, "entries")
	setInt(r.query, "limit", q.Limit)
	setInt(r.query, "offset", q.Offset)
	setText(r.query, "cursor", q.Cursor)
	setText(r.query, "min", q.Min)
	setText(r.query, "max", q.Max)
	setText(r.query, "tier", q.Tier)
	return call[Page](ctx, b.client, r)
}

// Entries yields the entries from q's page to the last, fetching q.Limit at a
// time. Each page is of its own moment, so a member who moves meanwhile can be
// missed or seen twice; [Board.Export] reads one moment.
func (b Board) Entries(ctx context.Context, q Query) iter.Seq2[Entry, error] {
	if q.Limit == 0 {
		q.Limit = MaxPage
	}
	return pages(func(cursor string) ([]Entry, string, error) {
		q := q
		if cursor != "" {
			q.Cursor, q.Offset = cursor, 0
		}
		page, err := b.Page(ctx, q)
		return page.Entries, page.Next, err
	})
}

// Around returns the 2*radius+1 entries centred on a member, shifted inward at
// either end of the table.
func (b Board) Around(ctx context.Context, member string, radius int) (Page, error) {
	r := b.entriesRequest(http.MethodGet, "members", member, "around")
	r.query.Set("radius", strconv.Itoa(radius))
	return call[Page](ctx, b.client, r)
}

// Lookup returns the entries of up to [MaxBatch] members, in rank order. It
// leaves out members who have none.
func (b Board) Lookup(ctx context.Context, members ...string) ([]Entry, error) {
	r := b.entriesRequest(http.MethodPost, "lookup")
	r.body = append(appendIDs([]byte(`{"members":`), members), '}')
	page, err := call[Page](ctx, b.client, r)
	return page.Entries, err
}

// Count returns the number of entries whose first field lies between low and
// high, both included. An empty Number leaves that side open.
func (b Board) Count(ctx context.Context, low, high Number) (int, error) {
	r := b.tableRequest(http.MethodGet, "count")
	setText(r.query, "min", low)
	setText(r.query, "max", high)
	reply, err := call[struct{ Count int }](ctx, b.client, r)
	return reply.Count, err
}

// RankOf returns the rank that a score would get, given one number for each field.
func (b Board) RankOf(ctx context.Context, score ...Number) (int, error) {
	r := b.tableRequest(http.MethodGet, "rank")
	for _, n := range score {
		r.query.Add("score", string(n))
	}
	reply, err := call[struct{ Rank int }](ctx, b.client, r)
	return reply.Rank, err
}
