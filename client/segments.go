package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"time"
)

// Segment is a handle on a named set of players, which exists while it has members.
type Segment struct {
	client *Client
	name   string
}

// Segment returns a handle. It makes no request.
func (c *Client) Segment(name string) Segment { return Segment{client: c, name: name} }

// SegmentSummary is a segment's name and size.
type SegmentSummary struct {
	Name  string `json:"name"`
	Total int    `json:"total"`
}

// Segments yields the segments in order of name.
func (c *Client) Segments(ctx context.Context) iter.Seq2[SegmentSummary, error] {
	return list[SegmentSummary](ctx, c, request{method: http.MethodGet, path: v1("segments")}, "segments")
}

func (s Segment) request(method string, path ...string) request {
	return request{method: method, path: append(v1("segments", s.name), path...)}
}

func (s Segment) membersRequest(method string, ttl time.Duration, members []string) request {
	r := s.request(method, "members")
	if r.body = appendIDs([]byte(`{"members":`), members); ttl != 0 {
		r.body = appendString(append(r.body, `,"ttl":`...), ttl.String())
	}
	r.body = append(r.body, '}')
	return r
}

// Add puts up to [MaxBatch] players in the segment for a time, or with a ttl of 0 for good, and counts
// those who are new. Of concurrent calls only one counts a player, so this serves to hand something
// out once; for that reason a request that may have arrived is not sent again.
func (s Segment) Add(ctx context.Context, ttl time.Duration, members ...string) (added int, err error) {
	r := s.membersRequest(http.MethodPost, ttl, members)
	r.repeat = ifUnheard
	reply, err := call[struct{ Added int }](ctx, s.client, r)
	return reply.Added, err
}

// Replace makes up to [MaxBatch] players the segment's members. With none, it removes the segment.
func (s Segment) Replace(ctx context.Context, ttl time.Duration, members ...string) error {
	return s.client.do(ctx, s.membersRequest(http.MethodPut, ttl, members), discard)
}

// Remove takes a player out, if they are in the segment.
func (s Segment) Remove(ctx context.Context, member string) error {
	return s.client.remove(ctx, s.request(http.MethodDelete, "members", member))
}

// Membership is a player's place in a segment.
type Membership struct {
	Segment string `json:"segment"`
	Member  string `json:"member"`
	// ExpiresAt is zero for a member who stays for good.
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// Member returns a player's membership, or [ErrNotFound].
func (s Segment) Member(ctx context.Context, member string) (Membership, error) {
	return call[Membership](ctx, s.client, s.request(http.MethodGet, "members", member))
}

// Combination joins a segment with others: And intersects and Or unites. Give one of them, or neither.
type Combination struct{ And, Or []string }

func (s Segment) read(with Combination, path ...string) request {
	r := s.request(http.MethodGet, path...)
	r.query = url.Values{"and": with.And, "or": with.Or}
	return r
}

// Members yields the members in order of id.
func (s Segment) Members(ctx context.Context, with Combination) iter.Seq2[string, error] {
	return list[string](ctx, s.client, s.read(with, "members"), "members")
}

// Count returns the number of members.
func (s Segment) Count(ctx context.Context, with Combination) (int, error) {
	reply, err := call[SegmentSummary](ctx, s.client, s.read(with))
	return reply.Total, err
}
