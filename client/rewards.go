package client

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"iter"
	"net/http"
	"time"
)

// Reward is what one player won at one closing.
type Reward struct {
	ID        string          `json:"id"`
	Board     string          `json:"board"`
	Period    string          `json:"period,omitempty"`
	Partition string          `json:"partition,omitempty"`
	Rank      int             `json:"rank"`
	Grant     json.RawMessage `json:"grant"`
	IssuedAt  time.Time       `json:"issued_at"`
	// ClaimedAt is zero until the reward is claimed.
	ClaimedAt time.Time `json:"claimed_at,omitzero"`
}

// Rewards yields a player's rewards on all boards, newest first.
func (c *Client) Rewards(ctx context.Context, member string) iter.Seq2[Reward, error] {
	return list[Reward](ctx, c, request{method: http.MethodGet, path: v1("players", member, "rewards")}, "rewards")
}

// Claim hands a reward over once. A repeat with the same requestID succeeds again, and any
// other claim is [ErrAlreadyClaimed]. With an empty one, the call makes its own for its retries.
func (c *Client) Claim(ctx context.Context, member, rewardID, requestID string) (Reward, error) {
	if requestID == "" {
		requestID = rand.Text()
	}
	return call[Reward](ctx, c, request{method: http.MethodPost, path: v1("players", member, "rewards", rewardID, "claim"), body: idBody(requestID)})
}
