// Package ban knows which players may not score: the banned, and the erased for
// what they did before their erasure. Both are filed under a keyed hash of the
// id, so that they outlast the id itself.
package ban

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// Ban keeps a player off every board. Times are Unix nanoseconds.
type Ban struct {
	// Player and Reason are empty once the player has been erased.
	Player string `json:"player,omitempty"`
	Reason string `json:"reason,omitempty"`
	Since  int64  `json:"since"`
	// Until is 0 for a permanent ban. A ban holds until it is lifted, which a job does at that time.
	Until int64 `json:"until,omitempty"`
}

// Digest stands for a player, in hexadecimal.
type Digest string

// The secret is stored with the first ban or erasure, so a store without one has nobody to look up.
var (
	secretKey = store.Settings.Key().Text("player-digest")
	// newSecret is made ahead, since every run of a transaction must ask for the same keys.
	newSecret = []byte(rand.Text())
)

// Any reports whether anybody has ever been banned or erased.
func Any(r store.Reader) bool { return r.Get(secretKey) != nil }

// DigestOf returns a player's digest, or "" if nobody has ever been banned or erased.
func DigestOf(r store.Reader, player []byte) Digest {
	secret := r.Get(secretKey)
	if secret == nil {
		return ""
	}
	// The sum is cut to half its length, so it cannot be extended as a whole one could.
	sum := sha256.Sum256(append(append(make([]byte, 0, 128), secret...), player...))
	return Digest(hex.EncodeToString(sum[:16]))
}

func enrol(tx store.Tx, player []byte) Digest {
	if tx.Get(secretKey) == nil {
		tx.Put(secretKey, newSecret)
	}
	return DigestOf(tx, player)
}

func (d Digest) key(space store.Space) store.Key { return space.Key().Text(string(d)) }

// Ban returns the ban of the player whom d stands for, or nil.
func (d Digest) Ban(r store.Reader) *Ban {
	if d == "" {
		return nil
	}
	return store.GetJSON[Ban](r, d.key(store.Bans))
}

// Get returns a player's ban, or nil.
func Get(r store.Reader, player []byte) *Ban { return DigestOf(r, player).Ban(r) }

// Undated is the time, for Check, of what happens now.
const Undated = 1<<63 - 1

// ErrErased refuses what was still on its way when its player was erased.
var ErrErased = problem.New(problem.Forbidden, "this is dated before its player was erased, so it cannot count")

// Check refuses what a player did at a time if they are banned, or have been erased since.
func Check(r store.Reader, player []byte, at int64) error {
	d := DigestOf(r, player)
	if d == "" {
		return nil
	}
	erased := at != Undated && d.erasedSince(r, at)
	switch b := d.Ban(r); {
	case b != nil && b.Until != 0:
		return problem.New(problem.Banned, "player %q is banned until %s", string(player), time.Unix(0, b.Until).UTC().Format(time.RFC3339))
	case b != nil:
		return problem.New(problem.Banned, "player %q is banned", string(player))
	case erased:
		return ErrErased
	}
	return nil
}

func (d Digest) erasedSince(r store.Reader, at int64) bool {
	erased := r.Get(d.key(store.Erasures))
	return erased != nil && at <= int64(binary.BigEndian.Uint64(erased))
}

// List returns up to pageSize bans after a cursor, in no useful order, and the next cursor if there are more.
func List(r store.Reader, after Digest, pageSize int) (bans []*Ban, next Digest) {
	pairs := r.Scan(after.key(store.Bans).Next(), store.Bans.Key().PrefixEnd(), pageSize+1)
	if len(pairs) > pageSize {
		pairs, next = pairs[:pageSize], Digest(pairs[pageSize-1].Key[1:])
	}
	for _, pair := range pairs {
		bans = append(bans, store.FromJSON[Ban](pair.Value))
	}
	return bans, next
}

// MarkErased has Check refuse whatever a player did up to now.
func MarkErased(tx store.Tx, player []byte, now int64) {
	tx.Put(enrol(tx, player).key(store.Erasures), binary.BigEndian.AppendUint64(nil, uint64(now)))
}

// Export returns a player's ban, which may be nil.
func Export(r store.Reader, player []byte) *Ban { return Get(r, player) }

// Erase leaves a player's ban in force, without their id and the entries that it hid.
func Erase(tx store.Tx, player []byte) {
	d := DigestOf(tx, player)
	if b := d.Ban(tx); b != nil {
		b.Player, b.Reason = "", ""
		tx.Put(d.key(store.Bans), store.MustJSON(b))
		take(tx, d.key(store.HiddenEntries))
	}
}
