package rewards

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"time"

	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// Reward is what one player won at one closing. Times are Unix nanoseconds.
type Reward struct {
	ID                       string
	Board, Period, Partition string
	Rank                     int
	Grant                    json.RawMessage
	IssuedAt                 int64
	// ClaimedAt is 0 until the reward is claimed.
	ClaimedAt int64
}

// won is a player's share of a payout.
type won struct {
	Rank      int    `json:"rank"`
	Rule      int    `json:"rule"`
	ClaimedAt int64  `json:"claimed_at,omitempty"`
	Request   string `json:"request,omitempty"`
}

// A reward's id is the rest of its key after the player.
const serialLen = 8

func playerKey(player []byte) store.Key { return store.Rewards.Key().Part(player) }

func rewardKey(player []byte, serial uint64, partition string) store.Key {
	return playerKey(player).Uint(^serial).Text(partition)
}

func keyOf(player []byte, id string) (store.Key, bool) {
	rest, err := base64.RawURLEncoding.Strict().DecodeString(id)
	return append(playerKey(player), rest...), err == nil && len(rest) >= serialLen && len(rest) <= serialLen+limit.IDBytes
}

// describe returns false for a reward whose payout has not been published.
func describe(r store.Reader, rest []byte, w *won) (Reward, bool) {
	reward := Reward{ID: base64.RawURLEncoding.EncodeToString(rest), Partition: string(rest[serialLen:]), Rank: w.Rank, ClaimedAt: w.ClaimedAt}
	p := store.GetJSON[payout](r, payoutKey(^binary.BigEndian.Uint64(rest)))
	if p != nil {
		reward.Board, reward.Period, reward.IssuedAt, reward.Grant = p.Board, p.Period, p.IssuedAt, p.Grants[w.Rule]
	}
	return reward, p != nil
}

// List returns up to pageSize of a player's rewards, newest first, after the one
// with the given id if any. If there may be more, next is the id to continue after.
func List(r store.Reader, player []byte, after string, pageSize int) (rewards []Reward, next string, err error) {
	from, ok := keyOf(player, after)
	if !ok && after != "" {
		return nil, "", problem.ErrBadCursor
	}
	pairs := r.Scan(from.Next(), playerKey(player).PrefixEnd(), pageSize+1)
	for _, pair := range pairs[:min(pageSize, len(pairs))] {
		reward, published := describe(r, pair.Key[len(playerKey(player)):], store.FromJSON[won](pair.Value))
		if published {
			rewards = append(rewards, reward)
		}
		if len(pairs) > pageSize {
			next = reward.ID
		}
	}
	return rewards, next, nil
}

// Claim marks a reward as handed over. A repeat with the first claim's request id, if it had one, gets the first answer.
func Claim(tx store.Tx, player []byte, id, request string, now int64) (reward Reward, err error) {
	if err := ban.Check(tx, player, ban.Undated); err != nil {
		return reward, err
	}
	var w *won
	key, exists := keyOf(player, id)
	if exists {
		w = store.GetJSON[won](tx, key)
	}
	if exists = w != nil; exists {
		reward, exists = describe(tx, key[len(playerKey(player)):], w)
	}
	switch {
	case !exists:
		return Reward{}, problem.New(problem.NotFound, "player %q has no reward %.400q", player, id)
	case w.ClaimedAt == 0:
		w.ClaimedAt, w.Request, reward.ClaimedAt = now, request, now
		tx.Put(key, store.MustJSON(w))
	case request == "" || request != w.Request:
		return Reward{}, problem.New(problem.AlreadyClaimed, "the reward was claimed at %s, by another request",
			time.Unix(0, w.ClaimedAt).UTC().Format(time.RFC3339))
	}
	return reward, nil
}

// Erase removes some of a player's rewards, and reports whether there may be more.
func Erase(tx store.Tx, player []byte) (more bool) {
	pairs := tx.Scan(playerKey(player), playerKey(player).PrefixEnd(), roundRows)
	for _, pair := range pairs {
		tx.Delete(pair.Key)
	}
	return len(pairs) == roundRows
}
