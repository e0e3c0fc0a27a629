package store

import (
	"encoding/binary"
	"iter"
)

// The Outbox holds the notes of Tx.Post until a feature takes them out. Its keys
// are stamps, so they are in the order of the commits, and each value is a run of notes.

// OutboxKey returns the key of the notes that were committed with a stamp.
func OutboxKey(stamp int64) Key { return Outbox.Key().Uint(uint64(stamp)) }

// AppendNote adds a note to a run.
func AppendNote(run []byte, tag uint64, id []byte) []byte {
	return append(append(binary.AppendUvarint(run, tag), byte(len(id))), id...)
}

// Notes yields the tag and id of each note in a run.
func Notes(run []byte) iter.Seq2[uint64, []byte] {
	return func(yield func(uint64, []byte) bool) {
		for rest := run; len(rest) > 0; {
			tag, n := binary.Uvarint(rest)
			end := n + 1 + int(rest[n])
			if !yield(tag, rest[n+1:end:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}
