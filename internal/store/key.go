package store

import (
	"bytes"
	"encoding/binary"
)

// Space is the first byte of a key, and says which feature owns it. The
// values are part of the stored format.
type Space byte

// Spaces below firstOnDisk are resident: small, read by most requests, and so
// kept in memory. The others grow with traffic and stay on disk.
const (
	Boards   Space = 0x01 // board id → incarnation and definition
	Settings Space = 0x02 // name → a value that all nodes share

	firstOnDisk Space = 0x20

	Partitions Space = 0x20 // incarnation, partition → exists
	Placements Space = 0x21 // incarnation, member, partition → the member may stand there
	Requests   Space = 0x22 // lifetime, time bucket, hash of a request id → hash of its content
	Imports    Space = 0x23 // incarnation, import id → progress
	Profiles   Space = 0x24 // player id → expiry and profile
	Expiries   Space = 0x25 // time, the key of a board or profile → it needs attention then
)

// Resident reports whether stores keep the space in memory.
func (s Space) Resident() bool { return s < firstOnDisk }

// MaxKeyLen bounds a Key, in bytes.
const MaxKeyLen = 1024

// Key addresses a value in the keyed state. Keys sort as bytes.
type Key []byte

// Pair is a key with its value.
type Pair struct {
	Key   Key
	Value []byte
}

// Key starts a key in the space.
func (s Space) Key() Key { return append(make(Key, 0, 64), byte(s)) }

// Space returns the space that k lies in.
func (k Key) Space() Space { return Space(k[0]) }

// Uint appends a number, in a form that sorts numerically.
func (k Key) Uint(n uint64) Key { return binary.BigEndian.AppendUint64(k, n) }

// Text appends the last part of a key.
func (k Key) Text(s string) Key { return append(k, s...) }

// Part appends an id that more parts follow. Ids hold no zero byte, so one ends it.
func (k Key) Part(id []byte) Key { return append(append(k, id...), 0) }

// Next returns the first key after k.
func (k Key) Next() Key { return append(k[:len(k):len(k)], 0) }

// PrefixEnd returns the first key after all those that start with k.
func (k Key) PrefixEnd() Key {
	end := bytes.Clone(k)
	for end[len(end)-1] == 0xFF {
		end = end[:len(end)-1]
	}
	end[len(end)-1]++
	return end
}
