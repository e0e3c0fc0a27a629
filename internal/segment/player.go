package segment

import (
	"time"

	"github.com/laurel/laurel/internal/store"
)

// Membership is a segment that a player is in.
type Membership struct {
	Segment   string    `json:"segment"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

func eachOf(r store.Reader, player []byte, visit func(name string, m Member)) {
	prefix := playerKey(player)
	for _, pair := range r.Scan(prefix, prefix.PrefixEnd(), store.MaxSpan) {
		name := string(pair.Key[len(prefix):])
		m, _ := stored(r, name, player)
		visit(name, m)
	}
}

// Export returns a player's stored memberships.
func Export(r store.Reader, player []byte) []Membership {
	all := []Membership{}
	eachOf(r, player, func(name string, m Member) {
		membership := Membership{Segment: name}
		if m.ExpiresAt != 0 {
			membership.ExpiresAt = time.Unix(0, m.ExpiresAt).UTC()
		}
		all = append(all, membership)
	})
	return all
}

// Erase takes a player out of every segment. It tells no board, since an erasure removes the player from them all.
func Erase(tx store.Tx, player []byte) {
	eachOf(tx, player, func(name string, m Member) { drop(tx, name, m) })
}
