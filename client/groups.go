package client

import (
	"context"
	"iter"
	"net/http"
)

// SourceRule makes a board a live, read-only merge of others, whose fields and period it inherits.
type SourceRule struct {
	Boards []string `json:"boards"`
	// Aggregate is best or sum.
	Aggregate string `json:"aggregate,omitempty"`
	// Partitions is merge or keep.
	Partitions string `json:"partitions,omitempty"`
	// By is group for a board of groups, which are scored from their members.
	By string `json:"by,omitempty"`
	// Segment, if set, names the only players who count.
	Segment string `json:"segment,omitempty"`
}

// LeagueRule seats members in cohorts of their division, and moves them between divisions at each closing.
type LeagueRule struct {
	// Divisions run from the lowest, where newcomers start, to the highest.
	Divisions []string `json:"divisions"`
	Cohort    int      `json:"cohort,omitempty"`
	Promote   int      `json:"promote,omitempty"`
	Demote    int      `json:"demote,omitempty"`
}

// JoinGroup moves a player, with their scores, from any other group into this one. It reports whether they are new to it.
func (c *Client) JoinGroup(ctx context.Context, group, member string) (added bool, err error) {
	reply, err := call[struct{ Added bool }](ctx, c, request{method: http.MethodPut, path: v1("groups", group, "members", member)})
	return reply.Added, err
}

// LeaveGroup takes a player, with their scores, out of a group, if they are in it.
func (c *Client) LeaveGroup(ctx context.Context, group, member string) error {
	return c.remove(ctx, request{method: http.MethodDelete, path: v1("groups", group, "members", member)})
}

// SetGroupMembers replaces a group's members, of whom there may be [MaxBatch].
func (c *Client) SetGroupMembers(ctx context.Context, group string, members []string) error {
	body := append(appendIDs([]byte(`{"members":`), members), '}')
	return c.do(ctx, request{method: http.MethodPut, path: v1("groups", group, "members"), body: body}, discard)
}

// GroupMembers yields a group's members in order of id.
func (c *Client) GroupMembers(ctx context.Context, group string) iter.Seq2[string, error] {
	return list[string](ctx, c, request{method: http.MethodGet, path: v1("groups", group, "members")}, "members")
}

// GroupOf returns the group that a player is in, or "".
func (c *Client) GroupOf(ctx context.Context, member string) (string, error) {
	reply, err := call[struct{ Group string }](ctx, c, request{method: http.MethodGet, path: v1("players", member, "group")})
	return reply.Group, err
}

// Division returns a member's division in a league, whether or not they have scored in this period.
func (b Board) Division(ctx context.Context, member string) (string, error) {
	reply, err := call[struct{ Division string }](ctx, b.client, b.request(http.MethodGet, "members", member, "division"))
	return reply.Division, err
}
