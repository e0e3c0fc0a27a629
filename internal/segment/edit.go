package segment

import (
	"slices"

	"github.com/laurel/laurel/internal/store"
)

var present = []byte{1}

// Editor changes segments within a transaction.
type Editor struct {
	Tx store.Tx
	// Now is in Unix nanoseconds.
	Now int64
	// Changed is called after each player has entered or left a segment. Its error must end the transaction.
	Changed func(segment string, player []byte) error
}

// Add puts a player in a segment, or changes when they expire, and reports whether they are new to it.
func (e Editor) Add(name string, m Member) (added bool, err error) {
	old, found := stored(e.Tx, name, m.ID)
	if found && old.ExpiresAt == m.ExpiresAt {
		return false, nil
	}
	if found {
		unschedule(e.Tx, name, old)
	} else {
		e.Tx.Put(playerKey(m.ID).Text(name), present)
		resize(e.Tx, name, +1)
	}
	e.Tx.Put(memberKey(name, m.ID), encode(m.ExpiresAt))
	schedule(e.Tx, name, m)
	if found && old.present(e.Now) {
		return false, nil
	}
	return true, e.Changed(name, m.ID)
}

// AddAll is Add for several players with one expiry, and counts those who are new.
func (e Editor) AddAll(name string, players [][]byte, expiresAt int64) (added int, err error) {
	for _, player := range players {
		isNew, err := e.Add(name, Member{ID: player, ExpiresAt: expiresAt})
		if err != nil {
			return 0, err
		}
		if isNew {
			added++
		}
	}
	return added, nil
}

// Remove takes a player out of a segment, if they are in it.
func (e Editor) Remove(name string, player []byte) error {
	m, found := stored(e.Tx, name, player)
	if !found {
		return nil
	}
	return e.remove(name, m)
}

func (e Editor) remove(name string, m Member) error {
	drop(e.Tx, name, m)
	return e.Changed(name, m.ID)
}

// Retain goes through up to limit members after the given one, and removes those who are not
// among keep, which is sorted. It returns the member to continue after, or nil at the end.
func (e Editor) Retain(name string, keep [][]byte, after []byte, limit int) (next []byte, err error) {
	members := Scan(e.Tx, name, after, limit+1)
	if len(members) > limit {
		members, next = members[:limit], members[limit-1].ID
	}
	for _, m := range members {
		if _, kept := slices.BinarySearchFunc(keep, m.ID, slices.Compare); kept {
			continue
		}
		if err := e.remove(name, m); err != nil {
			return nil, err
		}
	}
	return next, nil
}

func drop(tx store.Tx, name string, m Member) {
	tx.Delete(memberKey(name, m.ID))
	tx.Delete(playerKey(m.ID).Text(name))
	unschedule(tx, name, m)
	resize(tx, name, -1)
}

func resize(tx store.Tx, name string, by int) {
	if size := Size(tx, name) + by; size > 0 {
		tx.Put(sizeKey(name), encode(int64(size)))
	} else {
		tx.Delete(sizeKey(name))
	}
}
