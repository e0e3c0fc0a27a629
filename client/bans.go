package client

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"time"
)

// Ban keeps a player off every board.
type Ban struct {
	// Member is empty in a list once the player has been erased.
	Member string    `json:"member"`
	Reason string    `json:"reason"`
	Since  time.Time `json:"since"`
	// Until is zero for a permanent ban.
	Until time.Time `json:"until,omitzero"`
}

// BanTerms are the terms of a ban. With neither Until nor Duration it is permanent.
type BanTerms struct {
	Reason string    `json:"reason,omitempty"`
	Until  time.Time `json:"until,omitzero"`
	// Duration is such as 12h or 7d.
	Duration string `json:"duration,omitempty"`
}

func banRequest(method, member string) request {
	return request{method: method, path: v1("players", member, "ban")}
}

// Ban takes a player off every open board and refuses their submissions, or changes the terms of their ban.
func (c *Client) Ban(ctx context.Context, member string, terms BanTerms) (_ Ban, err error) {
	r := banRequest(http.MethodPut, member)
	if r.body, err = json.Marshal(terms); err != nil {
		return Ban{}, err
	}
	return call[Ban](ctx, c, r)
}

// Unban lifts a player's ban, if they have one, and restores their entries in the periods that are still open.
func (c *Client) Unban(ctx context.Context, member string) error {
	return c.remove(ctx, banRequest(http.MethodDelete, member))
}

// BanOf returns a player's ban, or [ErrNotFound].
func (c *Client) BanOf(ctx context.Context, member string) (Ban, error) {
	return call[Ban](ctx, c, banRequest(http.MethodGet, member))
}

// Bans yields every ban, in no particular order.
func (c *Client) Bans(ctx context.Context) iter.Seq2[Ban, error] {
	return list[Ban](ctx, c, request{method: http.MethodGet, path: v1("bans")}, "bans")
}
