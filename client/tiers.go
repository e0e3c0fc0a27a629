package client

import (
	"context"
	"net/http"
)

// TierRule splits each table of a board into named bands.
type TierRule struct {
	// By is score, rank or percent.
	By     string  `json:"by,omitempty"`
	Levels []Level `json:"levels"`
}

// Level is one tier. From is the worst score, rank or percentage that reaches
// it. A level without one takes everybody who reaches no other.
type Level struct {
	Name string `json:"name"`
	From Number `json:"from,omitempty"`
}

// Tier is the number of entries in one tier.
type Tier struct {
	Name  string `json:"name"`
	Total int    `json:"total"`
}

// Tiers counts the entries of each tier, best first.
func (b Board) Tiers(ctx context.Context) ([]Tier, error) {
	reply, err := call[struct{ Tiers []Tier }](ctx, b.client, b.tableRequest(http.MethodGet, "tiers"))
	return reply.Tiers, err
}

// Bucket counts the entries whose first field lies between Min and Max, both included.
type Bucket struct {
	Min   Number `json:"min"`
	Max   Number `json:"max"`
	Count int    `json:"count"`
}

// HistogramQuery shapes a histogram. The zero value is up to 20 buckets over the whole table.
type HistogramQuery struct {
	// Buckets is the most that are wanted. Their width is round, so there may be fewer.
	Buckets int
	// Min and Max bound the first field, and are included.
	Min, Max Number
}

// Histogram counts the entries by their first field, lowest values first.
func (b Board) Histogram(ctx context.Context, q HistogramQuery) ([]Bucket, error) {
	r := b.tableRequest(http.MethodGet, "histogram")
	setInt(r.query, "buckets", q.Buckets)
	setText(r.query, "min", q.Min)
	setText(r.query, "max", q.Max)
	reply, err := call[struct{ Buckets []Bucket }](ctx, b.client, r)
	return reply.Buckets, err
}
