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
	Boards      Space = 0x01 // board id → incarnation and definition
	Settings    Space = 0x02 // name → a value that all nodes share
	LivePeriods Space = 0x03 // incarnation, period → its tables are live
	BoardStates Space = 0x04 // incarnation → how far the board's timed work has come
	Keys        Space = 0x05 // id → a key's role and hashes

	firstOnDisk Space = 0x20

	Partitions Space = 0x20 // incarnation, period, partition → exists
	Placements Space = 0x21 // incarnation, period, member, partition → the member may stand there
	Requests   Space = 0x22 // lifetime, time bucket, hash of a request id → hash of its content
	Imports    Space = 0x23 // incarnation, import id → progress
	Profiles   Space = 0x24 // player id → expiry and profile
	Expiries   Space = 0x25 // time, the key of a board or profile → it needs attention then

	Jobs          Space = 0x30 // id → job
	JobLines      Space = 0x31 // kind, due time, id → the job waits
	Archives      Space = 0x32 // incarnation, shelf, serial, part → block
	Seals         Space = 0x33 // incarnation, period, partition → how it was closed
	SealedPeriods Space = 0x34 // incarnation, start (newest first) → period
	Snapshots     Space = 0x35 // incarnation, then id or serial (newest first) → snapshot
	Histories     Space = 0x36 // incarnation, member, number → submission
	WindowParts   Space = 0x37 // incarnation, member, partition → contributions by step
	WindowSteps   Space = 0x38 // incarnation, step, member, partition → the member contributed then
	Payouts       Space = 0x39 // serial of the archive → what its winners get
	Rewards       Space = 0x3A // player, serial (newest first), partition → rank and claim

	Bans          Space = 0x40 // digest of a player → ban
	Erasures      Space = 0x41 // digest of a player → when they were erased
	HiddenEntries Space = 0x42 // digest of a player, incarnation, period, partition → what their ban took off the board
	Held          Space = 0x43 // incarnation, period, partition, id → a score waits for review
	Memberships   Space = 0x44 // player → the groups that they are and were in
	Rosters       Space = 0x45 // group, time of leaving, player → time of joining
	Contributions Space = 0x46 // incarnation, period, member, partition → what the member brings to a group
	GroupTotals   Space = 0x47 // incarnation, period, partition, group → sums, or its members by score
	Seats         Space = 0x48 // incarnation, then member → division, or period and division → cohort being filled
	Wipes         Space = 0x49 // incarnation, period, partition → when it was last wiped, for the entries that bans hide

	RecentValues Space = 0x50 // incarnation, member → what the feed keeps of their last events

	Topics         Space = 0x54 // Kafka topic → its watermark
	TopicPositions Space = 0x55 // topic, partition, the topic's id → how far it has been applied
	DeadLetters    Space = 0x56 // topic, partition, the topic's id, position, index → a letter that waits to be sent

	Outbox          Space = 0x58 // stamp → notes
	PlayerNumbers   Space = 0x59 // player → their bit in the bitmaps of activity
	ActiveDays      Space = 0x5A // day → the active players that are not yet in ActiveBlocks
	ActiveBlocks    Space = 0x5B // length of a span of days, block of numbers, first day → who was active
	Checkins        Space = 0x5C // player → days
	Friends         Space = 0x5D // player → their friends
	Followers       Space = 0x5E // friend, player → the player lists the friend
	Segments        Space = 0x5F // segment → size
	SegmentMembers  Space = 0x60 // segment, player → expiry
	PlayerSegments  Space = 0x61 // player, segment → is a member
	SegmentExpiries Space = 0x62 // time, segment, player → expires then; nothing → the earliest time
	Draws           Space = 0x63 // id → draw
	DrawWins        Space = 0x64 // player, id of a draw → won
	RecentItems     Space = 0x65 // player, list → items

	Audit         Space = 0x68 // time (newest first) → an administrative act
	AuditMentions Space = 0x69 // player, time → that act names the player

	Reviews       Space = 0x6C // incarnation, serial → a held or flagged score
	MemberReviews Space = 0x6D // incarnation, member → the serials of theirs

	GroupProfiles Space = 0x70 // group → profile
	Purges        Space = 0x71 // nothing → erasures so far, and when the next purge may start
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

// Present is the value of a key that says all by existing, since no value may be empty.
var Present = []byte{1}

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
