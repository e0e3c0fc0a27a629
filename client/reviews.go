package client

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"net/url"
	"time"
)

// Guard says what a board's submissions must pass. Each part is optional.
type Guard struct {
	// Signed takes only submissions with a signature; see [Board.Signed].
	Signed bool `json:"signed,omitempty"`
	// Segment names the players who may enter.
	Segment string `json:"segment,omitempty"`
	// Rate limits each member's submissions, such as "1/s" or "3/10m", and MaxAttempts those in a period.
	Rate        string `json:"rate,omitempty"`
	MaxAttempts int    `json:"max_attempts,omitempty"`
	// MaxJump is the most that one submission may improve a score by: a factor such as "10x", or an amount.
	MaxJump Number `json:"max_jump,omitempty"`
	// OnAnomaly is hold, flag or reject.
	OnAnomaly string `json:"on_anomaly,omitempty"`
}

// Held is the outcome of a suspicious score that waits for a [Review].
const Held Outcome = "held"

// The codes with which guards refuse, beside [ErrForbidden] and [ErrRateLimited].
const (
	ErrNoAttempts Code = "no_attempts"
	ErrAnomaly    Code = "anomaly"
)

// Review is a score that passed its board's max_jump.
type Review struct {
	ID        string `json:"id"`
	Board     string `json:"board"`
	Period    string `json:"period,omitempty"`
	Partition string `json:"partition,omitempty"`
	Member    string `json:"member"`
	// Score, Fields, Operator and Meta are as they were submitted.
	Score    Number          `json:"score"`
	Fields   Values          `json:"fields,omitempty"`
	Operator Operator        `json:"operator,omitempty"`
	Meta     json.RawMessage `json:"meta,omitempty"`
	// Previous is the first field of the member's entry before that, if they had one.
	Previous Number    `json:"previous,omitempty"`
	At       time.Time `json:"at"`
	Reason   string    `json:"reason"`
	// State is held or flagged, and then approved or discarded.
	State string `json:"state"`
	// Outcome is what became of a held score that was approved.
	Outcome Outcome `json:"outcome,omitempty"`
}

// Reviews yields the scores that wait for review on a board, or for "" on all, each board's oldest first.
func (c *Client) Reviews(ctx context.Context, boardID string) iter.Seq2[Review, error] {
	r := request{method: http.MethodGet, path: v1("reviews"), query: url.Values{}}
	setText(r.query, "board", boardID)
	return list[Review](ctx, c, r, "reviews")
}

// Approve applies a held score with its original time, or clears a flag.
func (c *Client) Approve(ctx context.Context, reviewID string) (Review, error) {
	return c.settle(ctx, reviewID, "approve")
}

// Discard drops a held score, or takes a flagged one back.
func (c *Client) Discard(ctx context.Context, reviewID string) (Review, error) {
	return c.settle(ctx, reviewID, "discard")
}

func (c *Client) settle(ctx context.Context, reviewID, verdict string) (Review, error) {
	return call[Review](ctx, c, request{method: http.MethodPost, path: v1("reviews", reviewID, verdict), repeat: ifUnheard})
}

// Correction is a score that an admin sets. Give either Score or all Fields.
type Correction struct {
	Score  Number          `json:"score,omitempty"`
	Fields Values          `json:"fields,omitempty"`
	Meta   json.RawMessage `json:"meta,omitempty"`
	// Reason goes into the audit log.
	Reason string `json:"reason,omitempty"`
}

// Correct sets a member's score in b's period and partition, whatever the board's operator and guards say.
func (b Board) Correct(ctx context.Context, member string, c Correction) (Result, error) {
	r := b.tableRequest(http.MethodPut, "members", member)
	r.repeat = ifUnheard // a repeat could undo a submission that came between
	var err error
	if r.body, err = json.Marshal(c); err != nil {
		return Result{}, invalid("the meta of member %q is not JSON: encode it with json.Marshal", member)
	}
	return call[Result](ctx, b.client, r)
}
