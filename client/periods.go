package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// The names of periods that are relative to the present.
const (
	Current  = "current"
	Previous = "previous"
)

// Period returns a Board whose reads, removals and partition closings concern one period:
// [Current], [Previous] or an id. A submission's period is chosen by its At alone.
func (b Board) Period(id string) Board {
	b.period = id
	return b
}

// Snapshot returns a Board that reads a snapshot. The empty id stands for none.
func (b Board) Snapshot(id string) Board {
	b.snapshot = id
	return b
}

// Compare returns a Board whose entries' [Movement] is measured from the named standings:
// "none", "previous", "snapshot" (the newest), "period:ID", "snapshot:ID", or empty for the board's default.
func (b Board) Compare(with string) Board {
	b.compare = with
	return b
}

// Period describes one of a board's periods.
type Period struct {
	ID string `json:"id"`
	// State is upcoming, open, ended (but still taking scores dated within it), review, closing or closed.
	State string `json:"state"`
	// Start is included and End is not. Either is zero if the period has none.
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
	// ClosedAt and Total are set once it is closed. Total leaves out partitions that closed on their own.
	ClosedAt time.Time `json:"closed_at,omitzero"`
	Total    int       `json:"total,omitempty"`
}

// Periods yields the current period and the earlier ones that are closed or have entries, newest first.
func (b Board) Periods(ctx context.Context) iter.Seq2[Period, error] {
	return list[Period](ctx, b.client, b.request(http.MethodGet, "periods"), "periods")
}

// PeriodAt returns the period that holds a time, or else the nearest. The zero time is the server's present.
func (b Board) PeriodAt(ctx context.Context, at time.Time) (Period, error) {
	r := b.request(http.MethodGet, "period")
	if !at.IsZero() {
		r.query.Set("at", at.UTC().Format(time.RFC3339Nano))
	}
	return call[Period](ctx, b.client, r)
}

// ClosePeriod freezes, archives and pays a period, and returns when that is done.
// It closes every partition, whichever one b reads.
// Closing an id again changes nothing. [Current] and [Previous] could name another
// period the second time, so such a call is not repeated if it may have been heard.
func (b Board) ClosePeriod(ctx context.Context, id string) (Period, error) {
	r := b.request(http.MethodPost, "periods", id, "close")
	r.repeat = repeatClosing(id)
	return call[Period](ctx, b.client, r)
}

// ClosePartition is ClosePeriod for one partition of b's period.
func (b Board) ClosePartition(ctx context.Context, id string) (Partition, error) {
	r := b.periodRequest(http.MethodPost, "partitions", id, "close")
	r.repeat = repeatClosing(b.period)
	return call[Partition](ctx, b.client, r)
}

func repeatClosing(period string) repeat {
	if period == "" || period == Current || period == Previous {
		return ifUnheard
	}
	return always
}

// Snapshot describes a frozen copy of a board.
type Snapshot struct {
	ID      string    `json:"id"`
	Period  string    `json:"period,omitempty"`
	TakenAt time.Time `json:"taken_at"`
	Total   int       `json:"total"`
}

// Snapshots yields the board's snapshots, newest first.
func (b Board) Snapshots(ctx context.Context) iter.Seq2[Snapshot, error] {
	return list[Snapshot](ctx, b.client, b.request(http.MethodGet, "snapshots"), "snapshots")
}

// TakeSnapshot freezes a copy of the live tables, and returns when it can be read.
// An empty id is given a number. The call is not repeated if it may have been heard.
func (b Board) TakeSnapshot(ctx context.Context, id string) (Snapshot, error) {
	r := b.request(http.MethodPost, "snapshots")
	if r.repeat = ifUnheard; id != "" {
		r.body = idBody(id)
	}
	return call[Snapshot](ctx, b.client, r)
}

func idBody(id string) []byte { return append(appendString([]byte(`{"id":`), id), '}') }

// DeleteSnapshot removes a snapshot.
func (b Board) DeleteSnapshot(ctx context.Context, id string) error {
	return b.client.remove(ctx, b.request(http.MethodDelete, "snapshots", id))
}
