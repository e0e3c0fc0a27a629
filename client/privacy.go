package client

import (
	"context"
	"encoding/json"
	"net/http"
)

// ExportPlayer returns all that is stored about a player, as one JSON document to hand to them.
func (c *Client) ExportPlayer(ctx context.Context, member string) (json.RawMessage, error) {
	return call[json.RawMessage](ctx, c, request{method: http.MethodGet, path: v1("players", member, "export")})
}

// ErasePlayer removes a player from every board, archive and relation, for good. A ban stays in force.
func (c *Client) ErasePlayer(ctx context.Context, member string) error {
	return c.do(ctx, request{method: http.MethodDelete, path: v1("players", member)}, discard)
}
