package client

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// Board addresses one board, or one partition of it. It is a small value that
// is safe for concurrent use, and making one sends nothing.
type Board struct {
	client    *Client
	id        string
	partition string
	include   string
	secret    string

	period, snapshot, compare string
}

// Board returns the board with the given id.
func (c *Client) Board(id string) Board { return Board{client: c, id: id} }

// Partition returns a Board whose reads and writes go to one partition. The
// empty id stands for none.
func (b Board) Partition(id string) Board {
	b.partition = id
	return b
}

func (b Board) request(method string, path ...string) request {
	return request{method: method, path: append(v1("boards", b.id), path...), query: url.Values{}}
}

// periodRequest is a request that concerns b's period or snapshot. The server refuses to change a snapshot.
func (b Board) periodRequest(method string, path ...string) request {
	r := b.request(method, path...)
	setText(r.query, "period", b.period)
	setText(r.query, "snapshot", b.snapshot)
	return r
}

// tableRequest is a periodRequest that concerns b's partition.
func (b Board) tableRequest(method string, path ...string) request {
	r := b.periodRequest(method, path...)
	setText(r.query, "partition", b.partition)
	return r
}

func setText[T ~string](query url.Values, name string, value T) {
	if value != "" {
		query.Set(name, string(value))
	}
}

func setInt(query url.Values, name string, value int) {
	if value != 0 {
		query.Set(name, strconv.Itoa(value))
	}
}

// Operator says how a submission combines with the score that a member has.
type Operator string

// The operators. Best is for a whole board or submission, Min and Max for one field.
const (
	Set  Operator = "set"
	Best Operator = "best"
	Add  Operator = "add"
	Min  Operator = "min"
	Max  Operator = "max"
)

// Definition describes a board. Zero values stand for the defaults.
type Definition struct {
	ID    string `json:"id,omitempty"`
	Title string `json:"title,omitempty"`
	// Subject is what the members are: player, group or other.
	Subject string `json:"subject,omitempty"`
	// Fields are compared in order. The default is one, named score.
	Fields   []Field  `json:"fields,omitempty"`
	Operator Operator `json:"operator,omitempty"`
	// Ties is first, last, id_asc or id_desc.
	Ties string `json:"ties,omitempty"`
	// Ranking is ordinal (1234), competition (1224) or dense (1223).
	Ranking string `json:"ranking,omitempty"`
	// Partitions is none, independent or exclusive.
	Partitions string `json:"partitions,omitempty"`
	// PlayerPartitions says that each partition is named after a player, and goes when they are erased.
	PlayerPartitions bool `json:"player_partitions,omitempty"`
	// Keep limits a Best board to that many rows.
	Keep int `json:"keep,omitempty"`
	// Hot is how many of the best rows a cluster holds in Redis.
	Hot int `json:"hot,omitempty"`
	// Public lets anyone read the standings without a key.
	Public bool `json:"public,omitempty"`
	// PublicProfile names the fields of profiles that readers without a key are shown.
	PublicProfile []string `json:"public_profile,omitempty"`
	// RedisKey is the key that names the board on the Redis port.
	RedisKey string    `json:"redis_key,omitempty"`
	Tiers    *TierRule `json:"tiers,omitempty"`

	Source *SourceRule `json:"source,omitempty"`
	League *LeagueRule `json:"league,omitempty"`

	Period *PeriodRule `json:"period,omitempty"`
	// OpensAt and ClosesAt make the board an event that runs once.
	OpensAt   time.Time     `json:"opens_at,omitzero"`
	ClosesAt  time.Time     `json:"closes_at,omitzero"`
	Window    *Window       `json:"window,omitempty"`
	Snapshots *SnapshotRule `json:"snapshots,omitempty"`
	// Rewards are issued at each closing. A member gets the first that matches.
	Rewards []RewardRule `json:"rewards,omitempty"`
	// History is how many of each member's submissions are kept.
	History int    `json:"history,omitempty"`
	Guard   *Guard `json:"guard,omitempty"`

	// Feed fills the board from events. It needs Operator to be stated.
	Feed []Feed `json:"feed,omitempty"`

	// SortedSet marks a board that a write on the Redis port made.
	SortedSet bool `json:"sorted_set,omitempty"`
}

// Field is one criterion of a board's order.
type Field struct {
	Name string `json:"name"`
	// Order is desc, where higher is better, or asc.
	Order string `json:"order,omitempty"`
	// Type is integer, which with Decimals is exact fixed point, or float.
	Type     string   `json:"type,omitempty"`
	Decimals int      `json:"decimals,omitempty"`
	Min      Number   `json:"min,omitempty"`
	Max      Number   `json:"max,omitempty"`
	Operator Operator `json:"operator,omitempty"`
}

// DefineOptions adjusts [Board.Define].
type DefineOptions struct {
	// Force allows a change that drops data or alters what a submission means.
	Force bool
	// DryRun gives the same answer and changes nothing.
	DryRun bool
}

// Defined is the result of defining a board.
type Defined struct {
	// Definition has its defaults filled in.
	Definition
	// Created says that the board is new.
	Created bool `json:"created"`
}

// Define creates the board or replaces its definition.
func (b Board) Define(ctx context.Context, definition Definition, options DefineOptions) (Defined, error) {
	body, err := json.Marshal(definition)
	if err != nil {
		return Defined{}, err
	}
	return b.DefineJSON(ctx, body, options)
}

// DefineJSON is Define for a definition that people wrote: the server sees
// every key, and refuses by name those that it does not know.
func (b Board) DefineJSON(ctx context.Context, definition json.RawMessage, options DefineOptions) (Defined, error) {
	r := b.request(http.MethodPut)
	r.body, r.query = definition, options.query()
	var defined Defined
	err := b.client.do(ctx, r, func(reply *http.Response) error {
		defined.Created = reply.StatusCode == http.StatusCreated
		return decode(reply, &defined.Definition)
	})
	return defined, err
}

// Definition returns the board's definition.
func (b Board) Definition(ctx context.Context) (Definition, error) {
	return call[Definition](ctx, b.client, b.request(http.MethodGet))
}

// Delete removes the whole board, with the entries of every partition.
func (b Board) Delete(ctx context.Context) error {
	return b.client.remove(ctx, b.request(http.MethodDelete))
}

// remove sends a deletion. Repeating one that took effect could destroy what
// was written since.
func (c *Client) remove(ctx context.Context, r request) error {
	r.repeat = ifUnheard
	return c.do(ctx, r, discard)
}

// Boards yields every board's definition, in order of id.
func (c *Client) Boards(ctx context.Context) iter.Seq2[Definition, error] {
	return list[Definition](ctx, c, request{method: http.MethodGet, path: v1("boards")}, "boards")
}

// Partition is one of a board's separate tables.
type Partition struct {
	ID    string `json:"id"`
	Total int    `json:"total"`
	// Closed says that its standings are final.
	Closed bool `json:"closed"`
	// Period is set by [Board.ClosePartition], on a board that has periods.
	Period string `json:"period,omitempty"`
}

// Partitions yields the board's partitions, in order of id.
func (b Board) Partitions(ctx context.Context) iter.Seq2[Partition, error] {
	return list[Partition](ctx, b.client, b.periodRequest(http.MethodGet, "partitions"), "partitions")
}

// DeletePartition removes every entry of one partition.
func (b Board) DeletePartition(ctx context.Context, id string) error {
	return b.client.remove(ctx, b.periodRequest(http.MethodDelete, "partitions", id))
}
