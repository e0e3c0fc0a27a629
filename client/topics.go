package client

import (
	"context"
	"net/http"
	"time"
)

// Topic is a Kafka topic that some node consumes, or did.
type Topic struct {
	Name string `json:"name"`
	// Watermark is a moment such that every record that the topic held then has been applied.
	// A period of a board with a feed closes only once this has passed its deadline.
	Watermark time.Time `json:"watermark,omitzero"`
	// Lag is how many records were waiting at CheckedAt.
	Lag       int64     `json:"lag"`
	CheckedAt time.Time `json:"checked_at,omitzero"`
	// Released says that periods do not wait for the topic.
	Released bool `json:"released"`
}

// Topics lists the Kafka topics, in order of name.
func (c *Client) Topics(ctx context.Context) ([]Topic, error) {
	reply, err := call[struct{ Topics []Topic }](ctx, c, request{method: http.MethodGet, path: v1("topics")})
	return reply.Topics, err
}

// ReleaseTopic lets periods close without waiting for a topic, until a node consumes it again.
func (c *Client) ReleaseTopic(ctx context.Context, name string) error {
	return c.do(ctx, request{method: http.MethodPost, path: v1("topics", name, "release")}, discard)
}
