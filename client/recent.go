package client

import (
	"context"
	"net/http"
	"time"
)

// RecentItem is an item of a player's list, with the time at which it was last pushed.
type RecentItem struct {
	Item string    `json:"item"`
	At   time.Time `json:"at"`
}

func (c *Client) recent(ctx context.Context, method, member, list string, body []byte) ([]RecentItem, error) {
	reply, err := call[struct{ Items []RecentItem }](ctx, c, request{method: method, path: v1("players", member, "recent", list), body: body})
	return reply.Items, err
}

// PushRecent puts an item at the front of a list that keeps the last 100, each once, and returns the list.
func (c *Client) PushRecent(ctx context.Context, member, list, item string) ([]RecentItem, error) {
	return c.recent(ctx, http.MethodPost, member, list, append(appendString([]byte(`{"item":`), item), '}'))
}

// Recent returns one of a player's lists, newest first.
func (c *Client) Recent(ctx context.Context, member, list string) ([]RecentItem, error) {
	return c.recent(ctx, http.MethodGet, member, list, nil)
}

// ClearRecent empties one of a player's lists.
func (c *Client) ClearRecent(ctx context.Context, member, list string) error {
	return c.remove(ctx, request{method: http.MethodDelete, path: v1("players", member, "recent", list)})
}
