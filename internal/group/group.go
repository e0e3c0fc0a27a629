// Package group knows which group, such as a guild, each player is in, and was
// in when a period ended. A player is in one group at a time.
package group

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// stintsKept bounds a player's past. A period is read from its archive once it
// has closed, so only the moves since the oldest open period's end are needed.
const stintsKept = 100

// Now is the moment at which every present membership holds.
const Now = schedule.Never - 1

// Stint is the times Since <= t < Until for which a player was in a group. Until is schedule.Never while they are.
type Stint struct {
	Group        string
	Since, Until int64
}

func playerKey(player []byte) store.Key { return append(store.Memberships.Key(), player...) }

// A roster lists the present members first, and then the former ones from the latest to leave.
func rosterKey(group string, until int64) store.Key {
	return store.Rosters.Key().Part([]byte(group)).Uint(^uint64(until))
}

func (s *Stint) key(player []byte) store.Key { return append(rosterKey(s.Group, s.Until), player...) }

// A player's record is their stints, newest first: two times, and the group with a zero after it.
func cutStint(record []byte) (s Stint, rest []byte) {
	group, rest, _ := bytes.Cut(record[16:], []byte{0})
	return Stint{string(group), int64(binary.BigEndian.Uint64(record)), int64(binary.BigEndian.Uint64(record[8:]))}, rest
}

// Export returns a player's stints, newest first.
func Export(r store.Reader, player []byte) (stints []Stint) {
	for record := r.Get(playerKey(player)); len(record) > 0; {
		var s Stint
		s, record = cutStint(record)
		stints = append(stints, s)
	}
	return stints
}

// At returns the group that a player was in at a moment, or "".
func At(r store.Reader, player []byte, moment int64) string {
	for record := r.Get(playerKey(player)); len(record) > 0; {
		var s Stint
		if s, record = cutStint(record); s.Since <= moment && moment < s.Until {
			return s.Group
		}
	}
	return ""
}

// Move puts a player in a group, or for "" in none, and reports whether that is a change.
func Move(tx store.Tx, player []byte, group string, now int64) bool {
	if At(tx, player, Now) == group {
		return false
	}
	stints := Export(tx, player)
	if len(stints) > 0 {
		now = max(now, stints[0].Since) // for a node whose clock is behind
		if last := &stints[0]; last.Until == schedule.Never {
			tx.Delete(last.key(player))
			last.Until = now
			last.list(tx, player)
		}
		now = max(now, stints[0].Until)
	}
	if group != "" {
		stints = slices.Insert(stints, 0, Stint{group, now, schedule.Never})
		stints[0].list(tx, player)
	}
	var record []byte
	for i, s := range stints {
		if i >= stintsKept {
			tx.Delete(s.key(player))
		} else if s.Since < s.Until {
			record = store.Key(record).Uint(uint64(s.Since)).Uint(uint64(s.Until)).Part([]byte(s.Group))
		}
	}
	if record == nil {
		tx.Delete(playerKey(player))
	} else {
		tx.Put(playerKey(player), record)
	}
	return true
}

func (s *Stint) list(tx store.Tx, player []byte) {
	if s.Since < s.Until {
		tx.Put(s.key(player), binary.BigEndian.AppendUint64(nil, uint64(s.Since)))
	}
}

// Erase forgets every group that a player is or was in. Their entries must be gone already.
func Erase(tx store.Tx, player []byte) {
	for _, s := range Export(tx, player) {
		tx.Delete(s.key(player))
	}
	tx.Delete(playerKey(player))
}

// Members returns the first of a group's present members whose ids sort after the given one.
func Members(r store.Reader, group, after string, limit int) []string {
	prefix := rosterKey(group, schedule.Never)
	pairs := r.Scan(rosterKey(group, schedule.Never).Text(after).Next(), prefix.PrefixEnd(), limit)
	members := make([]string, len(pairs))
	for i, pair := range pairs {
		members[i] = string(pair.Key[len(prefix):])
	}
	return members
}

// MembersAt returns some of those who were in a group at a moment, from up to limit
// records after a cursor that starts as nil, and the next cursor if there may be more.
// One who leaves between two calls may be returned twice.
func MembersAt(r store.Reader, group string, moment int64, cursor []byte, limit int) (members [][]byte, next []byte) {
	prefix := store.Rosters.Key().Part([]byte(group))
	pairs := r.Scan(slices.Concat(prefix, cursor).Next(), rosterKey(group, max(moment, 0)), limit)
	for _, pair := range pairs {
		if int64(binary.BigEndian.Uint64(pair.Value)) <= moment {
			members = append(members, pair.Key[len(prefix)+8:])
		}
	}
	if len(pairs) == limit {
		next = bytes.Clone(pairs[limit-1].Key[len(prefix):])
	}
	return members, next
}
