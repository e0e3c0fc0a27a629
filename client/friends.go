package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
)

// MaxFriends is the most friends that a player can list.
const MaxFriends = 1_000

// AddFriend has a player list a friend, one way, and reports whether they are new.
// After a reply that was lost, the retry says that they are not.
func (c *Client) AddFriend(ctx context.Context, member, friend string) (added bool, err error) {
	reply, err := call[struct{ Added bool }](ctx, c, request{method: http.MethodPut, path: v1("players", member, "friends", friend)})
	return reply.Added, err
}

// RemoveFriend takes a friend off a player's list, if they are on it.
func (c *Client) RemoveFriend(ctx context.Context, member, friend string) error {
	return c.remove(ctx, request{method: http.MethodDelete, path: v1("players", member, "friends", friend)})
}

// SetFriends replaces a player's whole list.
func (c *Client) SetFriends(ctx context.Context, member string, friends ...string) error {
	body := append(appendIDs([]byte(`{"friends":`), friends), '}')
	return c.do(ctx, request{method: http.MethodPut, path: v1("players", member, "friends"), body: body}, discard)
}

// Friendship reports whether a friend lists a player in return. It is [ErrNotFound] if the player does not list them.
func (c *Client) Friendship(ctx context.Context, member, friend string) (mutual bool, err error) {
	reply, err := call[struct{ Mutual bool }](ctx, c, request{method: http.MethodGet, path: v1("players", member, "friends", friend)})
	return reply.Mutual, err
}

// FriendFilter narrows a list of friends. The zero FriendFilter keeps them all.
type FriendFilter struct {
	// Mutual keeps those who list the player in return.
	Mutual bool
	// CommonWith keeps those whom that player lists too.
	CommonWith string
}

// Friends returns a player's friends in order of id.
func (c *Client) Friends(ctx context.Context, member string, filter FriendFilter) ([]string, error) {
	r := request{method: http.MethodGet, path: v1("players", member, "friends"), query: url.Values{}}
	setInt(r.query, "limit", MaxFriends)
	setText(r.query, "common_with", filter.CommonWith)
	setMutual(r.query, filter.Mutual)
	reply, err := call[struct{ Friends []string }](ctx, c, r)
	return reply.Friends, err
}

func setMutual(query url.Values, mutual bool) {
	if mutual {
		query.Set("mutual", "true")
	}
}

// AmongFriends returns the entries of a player and their friends, or only the mutual ones, with [Entry.FriendRank].
func (b Board) AmongFriends(ctx context.Context, member string, mutual bool) (Page, error) {
	r := b.entriesRequest(http.MethodGet, "members", member, "friends")
	setMutual(r.query, mutual)
	return call[Page](ctx, b.client, r)
}

// PlayerRank is a player's standing on one board.
type PlayerRank struct {
	Board string `json:"board"`
	Standing
}

// Ranks yields a player's present entries, by board and partition.
func (c *Client) Ranks(ctx context.Context, member string) iter.Seq2[PlayerRank, error] {
	return list[PlayerRank](ctx, c, request{method: http.MethodGet, path: v1("players", member, "ranks")}, "ranks")
}
