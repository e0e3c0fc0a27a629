package client

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"
)

// Movement is how an entry's rank has changed since the standings that it was compared with.
type Movement struct {
	// Compared is false if there was nothing to compare with.
	Compared bool
	// New says that the member had no entry there.
	New bool
	// Places is how many were gained, or lost if it is negative.
	Places int
}

// MarshalJSON writes the places, or null for a newcomer.
func (m Movement) MarshalJSON() ([]byte, error) {
	if m.New {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, int64(m.Places), 10), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (m *Movement) UnmarshalJSON(data []byte) error {
	*m = Movement{Compared: true, New: string(data) == "null"}
	return json.Unmarshal(data, &m.Places)
}

// History is a member's past on one board. Each list runs from new to old.
type History struct {
	Submissions []PastSubmission `json:"submissions"`
	Periods     []PastStanding   `json:"periods"`
	Snapshots   []PastStanding   `json:"snapshots"`
}

// PastSubmission has the numbers that were sent, not the score that they led to.
type PastSubmission struct {
	At        time.Time       `json:"at"`
	Outcome   Outcome         `json:"outcome"`
	Score     Number          `json:"score,omitempty"`
	Fields    Values          `json:"fields,omitempty"`
	Operator  Operator        `json:"operator,omitempty"`
	Partition string          `json:"partition,omitempty"`
	Period    string          `json:"period,omitempty"`
	Meta      json.RawMessage `json:"meta,omitempty"`
}

// PastStanding is a member's entry in one period or snapshot.
type PastStanding struct {
	Entry
	Total    int       `json:"total"`
	Period   string    `json:"period,omitempty"`
	Snapshot string    `json:"snapshot,omitempty"`
	TakenAt  time.Time `json:"taken_at,omitzero"`
}

// History returns a member's last submissions, if the board keeps them, and their entries
// in the latest depth periods and snapshots. A depth of 0 is the server's default.
func (b Board) History(ctx context.Context, member string, depth int) (History, error) {
	r := b.request(http.MethodGet, "members", member, "history")
	setText(r.query, "partition", b.partition)
	setInt(r.query, "limit", depth)
	return call[History](ctx, b.client, r)
}
