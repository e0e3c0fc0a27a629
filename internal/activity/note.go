// Package activity knows exactly who played on which day.
//
// A write only posts a note to the store's outbox, which drops the repeats.
// Fold later gives each player a dense number and sets its bit in the day's
// compressed bitmap. Readers fold first, so they miss nothing.
package activity

import (
	"bytes"
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/laurel/laurel/internal/store"
)

// A note's tag is an epoch above a day's ordinal, or erasure plus a stamp.
const erasure = 1 << 63

// An erased player who comes back the same day must not pass for a repeat, on
// any node. So an erasure starts a new epoch, for one share of the players:
// only they are noted once more.
const (
	epochShares = 512
	epochBytes  = 2 * epochShares
)

func (s settings) epoch(player []byte) []byte { return s[2*(xxh3.Hash(player)%epochShares):] }

// Note counts a player as active on the day of at, in Unix nanoseconds. It reads nothing but a resident record.
func Note(tx store.Tx, player []byte, at int64) {
	s := settingsOf(tx)
	tx.Post(uint64(binary.LittleEndian.Uint16(s.epoch(player)))<<32|uint64(s.dayAt(at).Ordinal()), player)
}

// Erase cuts a player's id from their number, which stays in the counts. It goes
// through the outbox, behind the notes that still name the player: the id is
// gone after the next Fold.
func Erase(tx store.Tx, player []byte) {
	s := settings(bytes.Clone(settingsOf(tx)))
	epoch := s.epoch(player)
	binary.LittleEndian.PutUint16(epoch, binary.LittleEndian.Uint16(epoch)+1)
	tx.Put(settingsKey, s)
	tx.Post(erasure|uint64(tx.Stamp(0)), player)
}
