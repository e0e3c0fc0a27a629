// Package profile keeps one JSON object for each player and group, which HTTP
// shows beside entries. The Redis port presents a player's as a hash.
package profile

import (
	"encoding/binary"

	"github.com/laurel/laurel/internal/expiry"
	"github.com/laurel/laurel/internal/store"
)

// Profile is what is stored of a player.
type Profile struct {
	Player string
	// Object is compact JSON with at least one field, or nil if there is no profile.
	Object []byte
	// ExpiresAt, in Unix milliseconds, is when the profile ceases to exist, or 0.
	ExpiresAt int64
	// Named says that the Redis port wrote the profile, under the key KeyPrefix+Player.
	Named     bool
	KeyPrefix string

	// indexed is the expiry in the index, which an expired profile still has.
	indexed int64
}

// A record is the expiry, a byte for Named, the key prefix after its length, and the object.
const recordHeaderLen = 10

func key(player string) store.Key { return store.Profiles.Key().Text(player) }

// Lookup returns a player's profile at the time now, in Unix nanoseconds.
func Lookup(r store.Reader, player string, now int64) Profile {
	return decode(player, r.Get(key(player)), now)
}

// List returns the first profiles of players whose ids start with prefix and
// sort after the given one. Those that have expired have no Object.
func List(r store.Reader, prefix, after string, limit int, now int64) []Profile {
	pairs := r.Scan(key(max(prefix, after+"\x00")), key(prefix).PrefixEnd(), limit)
	profiles := make([]Profile, len(pairs))
	for i, pair := range pairs {
		profiles[i] = decode(string(pair.Key[1:]), pair.Value, now)
	}
	return profiles
}

func decode(player string, record []byte, now int64) Profile {
	p := Profile{Player: player}
	if record == nil {
		return p
	}
	p.indexed = int64(binary.BigEndian.Uint64(record))
	if p.Object = objectOf(record, now); p.Object != nil {
		p.ExpiresAt, p.Named, p.KeyPrefix = p.indexed, record[8] != 0, string(record[recordHeaderLen:len(record)-len(p.Object)])
	}
	return p
}

// objectOf returns nil if the record is absent or has expired.
func objectOf(record []byte, now int64) []byte {
	if record == nil {
		return nil
	}
	if expiry := int64(binary.BigEndian.Uint64(record)); expiry != 0 && now/1e6 > expiry {
		return nil
	}
	return record[recordHeaderLen+int(record[9]):]
}

// Save stores a profile that Lookup returned in tx, or removes it if it has no Object.
func (p *Profile) Save(tx store.Tx) {
	if p.Object == nil {
		p.ExpiresAt = 0
		tx.Delete(key(p.Player))
	} else {
		record := make([]byte, recordHeaderLen, recordHeaderLen+len(p.KeyPrefix)+len(p.Object))
		binary.BigEndian.PutUint64(record, uint64(p.ExpiresAt))
		if record[9] = byte(len(p.KeyPrefix)); p.Named {
			record[8] = 1
		}
		tx.Put(key(p.Player), append(append(record, p.KeyPrefix...), p.Object...))
	}
	expiry.Move(tx, key(p.Player), p.indexed, p.ExpiresAt)
	p.indexed = p.ExpiresAt
}

// Delete removes a profile that Lookup returned in tx.
func (p *Profile) Delete(tx store.Tx) {
	p.Object = nil
	p.Save(tx)
}
