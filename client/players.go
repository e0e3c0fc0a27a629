package client

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
)

type player struct{ Profile json.RawMessage }

// SetProfile replaces a player's profile with a JSON object of up to 16 KiB. An empty one removes it.
func (c *Client) SetProfile(ctx context.Context, member string, profile json.RawMessage) error {
	if !json.Valid(profile) {
		return invalid("profile is not valid JSON")
	}
	body := slices.Concat([]byte(`{"profile":`), profile, []byte("}"))
	return c.do(ctx, request{method: http.MethodPut, path: v1("players", member), body: body}, discard)
}

// Profile returns a player's profile, or [ErrNotFound].
func (c *Client) Profile(ctx context.Context, member string) (json.RawMessage, error) {
	reply, err := call[player](ctx, c, request{method: http.MethodGet, path: v1("players", member)})
	return reply.Profile, err
}

// WithProfiles returns a Board whose pages, look-ups and standings fill [Entry.Profile]. That needs a key.
func (b Board) WithProfiles() Board {
	b.include = "profile"
	return b
}

// entriesRequest is a request whose reply holds entries.
func (b Board) entriesRequest(method string, path ...string) request {
	r := b.tableRequest(method, path...)
	setText(r.query, "compare", b.compare)
	setText(r.query, "include", b.include)
	return r
}
