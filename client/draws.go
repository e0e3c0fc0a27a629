package client

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
)

// DrawTerms say how many winners are drawn, from a Segment or from the first Top entries of a Board.
type DrawTerms struct {
	Count     int    `json:"count"`
	Segment   string `json:"segment,omitempty"`
	Board     string `json:"board,omitempty"`
	Top       int    `json:"top,omitempty"`
	Partition string `json:"partition,omitempty"`
	Period    string `json:"period,omitempty"`
	Snapshot  string `json:"snapshot,omitempty"`
}

// Draw is the record of a random draw.
type Draw struct {
	ID string `json:"id"`
	DrawTerms
	At time.Time `json:"at"`
	// The winners are the candidates with the lowest SHA-256 of Seed followed by their id.
	Seed       string `json:"seed"`
	Candidates int    `json:"candidates"`
	// Winners are in the order drawn. One who has been erased is empty.
	Winners []string `json:"winners"`
}

// MakeDraw draws distinct winners once. A repeat with the same id and terms returns the same winners.
func (c *Client) MakeDraw(ctx context.Context, id string, terms DrawTerms) (Draw, error) {
	body, err := json.Marshal(terms)
	if err != nil {
		return Draw{}, err
	}
	return call[Draw](ctx, c, request{method: http.MethodPut, path: v1("draws", id), body: body})
}

// Draw returns a draw that has been made, or [ErrNotFound].
func (c *Client) Draw(ctx context.Context, id string) (Draw, error) {
	return call[Draw](ctx, c, request{method: http.MethodGet, path: v1("draws", id)})
}
