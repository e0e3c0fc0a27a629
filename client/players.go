package client

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
)

// SetProfile replaces a player's profile with a JSON object of up to 16 KiB. An empty one removes it.
func (c *Client) SetProfile(ctx context.Context, member string, profile json.RawMessage) error {
	return c.setProfile(ctx, v1("players", member), profile)
}

// Profile returns a player's profile, or [ErrNotFound].
func (c *Client) Profile(ctx context.Context, member string) (json.RawMessage, error) {
	return c.profile(ctx, v1("players", member))
}

// SetGroupProfile is [Client.SetProfile] for a group. Boards whose subject is group show it.
func (c *Client) SetGroupProfile(ctx context.Context, group string, profile json.RawMessage) error {
	return c.setProfile(ctx, v1("groups", group), profile)
}

// GroupProfile returns a group's profile, or [ErrNotFound].
func (c *Client) GroupProfile(ctx context.Context, group string) (json.RawMessage, error) {
	return c.profile(ctx, v1("groups", group))
}

// DeleteGroupProfile removes a group's profile. Its members and entries stay.
func (c *Client) DeleteGroupProfile(ctx context.Context, group string) error {
	return c.remove(ctx, request{method: http.MethodDelete, path: v1("groups", group)})
}

func (c *Client) setProfile(ctx context.Context, path []string, profile json.RawMessage) error {
	if !json.Valid(profile) {
		return invalid("profile is not valid JSON")
	}
	body := slices.Concat([]byte(`{"profile":`), profile, []byte("}"))
	return c.do(ctx, request{method: http.MethodPut, path: path, body: body}, discard)
}

func (c *Client) profile(ctx context.Context, path []string) (json.RawMessage, error) {
	reply, err := call[struct{ Profile json.RawMessage }](ctx, c, request{method: http.MethodGet, path: path})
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
