// Package segment keeps named sets of players. A membership may expire: it is
// absent from that moment, and Expire removes it soon after.
package segment

import (
	"bytes"
	"encoding/binary"

	"github.com/laurel/laurel/internal/store"
)

// Member is a player in a segment.
type Member struct {
	ID []byte
	// ExpiresAt is in Unix nanoseconds, or 0 for never.
	ExpiresAt int64
}

func (m Member) present(now int64) bool { return m.ExpiresAt == 0 || now < m.ExpiresAt }

func sizeKey(name string) store.Key    { return store.Segments.Key().Text(name) }
func membersKey(name string) store.Key { return store.SegmentMembers.Key().Part([]byte(name)) }
func playerKey(player []byte) store.Key {
	return store.PlayerSegments.Key().Part(player)
}

func memberKey(name string, player []byte) store.Key { return append(membersKey(name), player...) }

func encode(n int64) []byte { return binary.AppendVarint(nil, n) }

// decode gives 0 for an absent value.
func decode(value []byte) int64 {
	n, _ := binary.Varint(value)
	return n
}

func stored(r store.Reader, name string, player []byte) (m Member, found bool) {
	value := r.Get(memberKey(name, player))
	return Member{ID: player, ExpiresAt: decode(value)}, value != nil
}

// Lookup returns a player's membership at now, in Unix nanoseconds.
func Lookup(r store.Reader, name string, player []byte, now int64) (m Member, found bool) {
	m, found = stored(r, name, player)
	return m, found && m.present(now)
}

// Has reports whether a player is in a segment at now, in Unix nanoseconds.
func Has(r store.Reader, name string, player []byte, now int64) bool {
	_, found := Lookup(r, name, player, now)
	return found
}

// Scan returns the first stored members whose ids sort after the given one, expired or not.
func Scan(r store.Reader, name string, after []byte, limit int) []Member {
	prefix := membersKey(name)
	pairs := r.Scan(memberKey(name, after).Next(), prefix.PrefixEnd(), limit)
	members := make([]Member, len(pairs))
	for i, pair := range pairs {
		members[i] = Member{ID: bytes.Clone(pair.Key[len(prefix):]), ExpiresAt: decode(pair.Value)}
	}
	return members
}

// Size returns the number of stored members, expired or not.
func Size(r store.Reader, name string) int { return int(decode(r.Get(sizeKey(name)))) }

// Summary describes a segment. One exists while it has members.
type Summary struct {
	Name  string `json:"name"`
	Total int    `json:"total"`
}

// List returns the first segments whose names sort after the given one, with their Size.
func List(r store.Reader, after string, limit int) []Summary {
	pairs := r.Scan(sizeKey(after).Next(), store.Segments.Key().PrefixEnd(), limit)
	segments := make([]Summary, len(pairs))
	for i, pair := range pairs {
		segments[i] = Summary{Name: string(pair.Key[1:]), Total: int(decode(pair.Value))}
	}
	return segments
}
