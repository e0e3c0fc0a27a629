package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Feed makes a submission of each event of one type. All but Event are formulas
// over member, type, at and data.
type Feed struct {
	Event string `json:"event"`
	// When leaves out the events for which it is false.
	When string `json:"when,omitempty"`
	// Member is the event's by default.
	Member    string            `json:"member,omitempty"`
	Partition string            `json:"partition,omitempty"`
	Fields    map[string]string `json:"fields"`
}

// Event is something that a player did.
type Event struct {
	Type, Member string
	// ID makes the event count once for this type and member, however often it is sent within a day.
	ID string
	// At is when it happened. If it is zero, the order of arrival counts.
	At time.Time
	// Data is anything that encoding/json writes as an object, or nil. Use [Number] for money.
	Data any
}

// Refused says that an event changed nothing and has not used up its id.
const Refused Outcome = "refused"

// EventResult says what became of an event.
type EventResult struct {
	// Outcome is Applied, Duplicate, or Refused if every one of Boards refused the event.
	// It is empty if Error is set.
	Outcome Outcome `json:"outcome,omitempty"`
	// Boards has an item for each feed that the event passed. A duplicate has none.
	Boards []Effect `json:"boards,omitzero"`
	// Error is why an event of a batch reached no board.
	Error *Error `json:"error,omitempty"`
}

// Effect is what one board made of an event: an Outcome or an Error.
type Effect struct {
	Board     string  `json:"board"`
	Member    string  `json:"member,omitempty"`
	Partition string  `json:"partition,omitempty"`
	Outcome   Outcome `json:"outcome,omitempty"`
	Error     *Error  `json:"error,omitempty"`
}

// Err joins the refusals of the event and of its boards, or is nil if there are none.
func (r EventResult) Err() error {
	if r.Error != nil {
		return r.Error
	}
	var refusals []error
	for _, effect := range r.Boards {
		if effect.Error != nil {
			refusals = append(refusals, fmt.Errorf("board %q: %w", effect.Board, effect.Error))
		}
	}
	return errors.Join(refusals...)
}

// Send sends an event to every board whose feed takes its type, and returns
// once that is durable. A board's refusal is no error here: see [EventResult.Err].
func (c *Client) Send(ctx context.Context, e Event) (EventResult, error) {
	body, err := appendEvent(nil, &e, c.retryID(), 0)
	if err != nil {
		return EventResult{}, err
	}
	return callOnce[EventResult](ctx, c, request{method: http.MethodPost, path: v1("events"), body: body})
}

// SendBatch sends up to [MaxBatch] events, which apply in order and in one
// commit, and returns a result for each. A refused one does not stop the others.
func (c *Client) SendBatch(ctx context.Context, events []Event) (results []EventResult, err error) {
	body, retryID := []byte{'['}, c.retryID()
	for i := range events {
		if i > 0 {
			body = append(body, ',')
		}
		if body, err = appendEvent(body, &events[i], retryID, i); err != nil {
			return nil, err
		}
	}
	reply, err := callOnce[struct{ Results []EventResult }](ctx, c, request{method: http.MethodPost, path: v1("events"), body: append(body, ']')})
	return reply.Results, err
}

func appendEvent(dst []byte, e *Event, retryID string, index int) ([]byte, error) {
	dst = appendString(append(dst, `{"type":`...), e.Type)
	dst = appendString(append(dst, `,"member":`...), e.Member)
	dst = appendIDAndTime(dst, e.ID, retryID, index, e.At)
	if e.Data != nil {
		data, err := json.Marshal(e.Data)
		if err != nil {
			return nil, invalid("the data of member %q cannot be written as JSON: %v", e.Member, err)
		}
		dst = append(append(dst, `,"data":`...), data...)
	}
	return append(dst, '}'), nil
}
