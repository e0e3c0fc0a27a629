package client

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"time"
)

// Submission is one score for one member.
type Submission struct {
	Member string
	// Score is the first field's number. Give either it or Fields.
	Score  Number
	Fields Values
	// ID makes the submission count once for this board and member, however
	// often it is sent within a day.
	ID string
	// At is when the score was made. If it is zero, the order of arrival counts.
	At time.Time
	// Partition overrides the one of the [Board].
	Partition string
	// Meta is up to 2 KiB of JSON that is kept with the entry.
	Meta json.RawMessage
	// Operator overrides the board's.
	Operator Operator
	// Signature is what [Sign] sets, for a board that takes only signed scores.
	Signature string
}

// Outcome says what a submission did.
type Outcome string

// The outcomes.
const (
	Applied   Outcome = "applied"
	Unchanged Outcome = "unchanged"
	// Duplicate says that the submission had been taken before. That may have
	// been in this very call, if a reply was lost and the client retried.
	Duplicate Outcome = "duplicate"
	// Dropped says that the score is below those that the board keeps, or older than its window.
	Dropped Outcome = "dropped"
)

// Result is the member's entry after a submission. Its Rank is 0 if the member has none.
type Result struct {
	Entry
	// PreviousRank is 0 if the member had no entry.
	PreviousRank int     `json:"previous_rank,omitempty"`
	Total        int     `json:"total"`
	Outcome      Outcome `json:"outcome"`
	// Period is the id of the table's period, on a board that has them.
	Period string `json:"period,omitempty"`
}

// Submit sends a score, and returns once it is durable.
func (b Board) Submit(ctx context.Context, s Submission) (Result, error) {
	b.place(&s)
	body, err := appendSubmission(make([]byte, 0, 128), &s, b.client.retryID(), 0)
	if err != nil {
		return Result{}, err
	}
	return submit[Result](ctx, b, b.request(http.MethodPost, "scores"), body)
}

// BatchResult is the fate of one row of a batch: an Outcome or an Error.
type BatchResult struct {
	Outcome Outcome `json:"outcome,omitempty"`
	Error   *Error  `json:"error,omitempty"`
}

// SubmitBatch sends up to [MaxBatch] scores, which apply in order, and returns
// a result for each. A refused row does not stop the others.
func (b Board) SubmitBatch(ctx context.Context, scores []Submission) ([]BatchResult, error) {
	return b.batch(ctx, scores, b.client.retryID(), false)
}

// TryBatch gives the answer of [Board.SubmitBatch], and changes nothing.
func (b Board) TryBatch(ctx context.Context, scores []Submission) ([]BatchResult, error) {
	return b.batch(ctx, scores, "", true)
}

func (b Board) batch(ctx context.Context, scores []Submission, retryID string, dryRun bool) ([]BatchResult, error) {
	body, err := b.scoresBody(scores, retryID)
	if err != nil {
		return nil, err
	}
	r := b.request(http.MethodPost, "scores", "batch")
	if dryRun {
		r.query.Set("dry_run", "true")
	}
	reply, err := submit[struct{ Results []BatchResult }](ctx, b, r, append(body, '}'))
	return reply.Results, err
}

// checkWritable keeps a score that is meant for the past from going to the present unnoticed.
func (b Board) checkWritable() error {
	if b.snapshot != "" || b.period != "" && b.period != Current {
		return invalid("scores cannot be sent to a named period or snapshot: a submission's At chooses its period")
	}
	return nil
}

func submit[T any](ctx context.Context, b Board, r request, body []byte) (reply T, err error) {
	if err := b.checkWritable(); err != nil {
		return reply, err
	}
	r.body = body
	return callOnce[T](ctx, b.client, r)
}

// callOnce is call for a request that its ids make count once.
func callOnce[T any](ctx context.Context, c *Client, r request) (T, error) {
	// No attempt may still be under way when the server forgets its id.
	ctx, cancel := context.WithTimeout(ctx, maxRetryFor+time.Minute)
	defer cancel()
	return call[T](ctx, c, r)
}

// retryID returns the stem of one call's ephemeral ids, or "" if the call
// will not be repeated.
func (c *Client) retryID() string {
	if c.retryFor <= 0 {
		return ""
	}
	return rand.Text()
}

// place gives s the partition and the signature that b adds.
func (b Board) place(s *Submission) {
	if s.Partition == "" {
		s.Partition = b.partition
	}
	if b.secret != "" && s.Signature == "" {
		*s = Sign(b.secret, b.id, *s)
	}
}

// Remove deletes a member's entry.
func (b Board) Remove(ctx context.Context, member string) error {
	return b.client.remove(ctx, b.tableRequest(http.MethodDelete, "members", member))
}
