package segment

import (
	"bytes"
	"slices"

	"github.com/laurel/laurel/internal/store"
)

// Editor changes segments within a transaction.
type Editor struct {
	Tx store.Tx
	// Now is in Unix nanoseconds.
	Now int64
	// Changed is called after each player has entered or left a segment.
	Changed func(segment string, player []byte)
}

// Add puts players in a segment until expiresAt, and counts those who are new to it. The others take the new expiry.
func (e Editor) Add(name string, players [][]byte, expiresAt int64) (added int) {
	for _, player := range players {
		old, found := stored(e.Tx, name, player)
		if found {
			unschedule(e.Tx, name, old)
			if old.ExpiresAt != expiresAt {
				resize(e.Tx, name, 0)
			}
		} else {
			e.Tx.Put(playerKey(player).Text(name), store.Present)
			resize(e.Tx, name, +1)
		}
		e.Tx.Put(memberKey(name, player), encode(expiresAt))
		schedule(e.Tx, name, Member{ID: player, ExpiresAt: expiresAt})
		if !found || !old.present(e.Now) {
			added++
			e.Changed(name, player)
		}
	}
	return added
}

// Remove takes a player out of a segment, if they are in it.
func (e Editor) Remove(name string, player []byte) {
	if m, found := stored(e.Tx, name, player); found {
		e.remove(name, m)
	}
}

func (e Editor) remove(name string, m Member) {
	drop(e.Tx, name, m)
	e.Changed(name, m.ID)
}

// Retain goes through up to limit members after the given one, and removes those who are not
// among keep, which is sorted. It returns the member to continue after, or nil at the end.
func (e Editor) Retain(name string, keep [][]byte, after []byte, limit int) (next []byte) {
	members := Scan(e.Tx, name, after, limit+1)
	if len(members) > limit {
		members, next = members[:limit], members[limit-1].ID
	}
	for _, m := range members {
		if _, kept := slices.BinarySearchFunc(keep, m.ID, bytes.Compare); !kept {
			e.remove(name, m)
		}
	}
	return next
}

func drop(tx store.Tx, name string, m Member) {
	tx.Delete(memberKey(name, m.ID))
	tx.Delete(playerKey(m.ID).Text(name))
	unschedule(tx, name, m)
	resize(tx, name, -1)
}

// resize starts a new edition of the segment unless it grows.
func resize(tx store.Tx, name string, by int) {
	stamp := edition(tx, name)
	if stamp == 0 || by <= 0 {
		stamp = tx.Stamp(0)
	}
	if size := Size(tx, name) + by; size > 0 {
		tx.Put(sizeKey(name), append(encode(int64(size)), encode(stamp)...))
	} else {
		tx.Delete(sizeKey(name))
	}
}
