// Package frozen is the format of data that no longer changes: checkpoints and
// backups. It is written and read in one pass, so it can go through a pipe.
//
// A stream is the magic text, a 4-byte version and a series of blocks:
//
//	byte 0     kind
//	byte 1-4   length of the payload
//	byte 5-8   number of rows or pairs in the payload
//	byte 9-12  CRC-32C of bytes 0-8 and the payload
//
// Numbers are little-endian. Each checksum continues from that of the block
// before, so a block that is lost, repeated or moved fails like a damaged one,
// and the end block vouches for the whole stream.
package frozen

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/laurel/laurel/internal/store"
)

const (
	magic   = "LAURELFZ"
	version = 1

	headerLen   = 13
	checksumAt  = 9
	blockTarget = 64 << 10 // a block ends once it has this many bytes
	maxPayload  = 64 << 20
	bufferBytes = 256 << 10
)

type kind byte

const (
	kindStamp kind = iota + 1 // first in a stream: 8 bytes
	kindTable                 // the table of the next rows, with their number or 0
	kindRows                  // rows end to end, in rank order
	kindPairs                 // keys and values, each after its length, in key order
	kindEnd                   // last in a stream: no payload
)

// ErrDamaged is in the chain of every error that the stream's own bytes cause,
// other than a version that this build cannot read.
var ErrDamaged = errors.New("damaged data")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(previous uint32, header, payload []byte) uint32 {
	return crc32.Update(crc32.Update(previous, castagnoli, header[:checksumAt]), castagnoli, payload)
}

// AppendTable adds a table's name and its Dense hint to dst.
func AppendTable(dst []byte, table store.TableRef) []byte {
	var dense byte
	if table.Dense {
		dense = 1
	}
	dst = binary.AppendUvarint(append(dst, dense), table.Board)
	return appendSized(appendSized(dst, table.Period), table.Partition)
}

// CutTable reads what AppendTable wrote, and returns what follows it.
func CutTable(b []byte) (table store.TableRef, rest []byte, ok bool) {
	if len(b) == 0 || b[0] > 1 {
		return table, nil, false
	}
	board, n := binary.Uvarint(b[1:])
	if n <= 0 {
		return table, nil, false
	}
	period, partition, rest, ok := cutTwo(b[1+n:])
	id := store.TableID{Board: board, Period: string(period), Partition: string(partition)}
	return store.TableRef{TableID: id, Dense: b[0] == 1}, rest, ok
}

func appendSized[T ~string | ~[]byte](dst []byte, part T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(part))), part...)
}

func cutSized(b []byte) (part, rest []byte, ok bool) {
	size, n := binary.Uvarint(b)
	if n <= 0 || size > uint64(len(b)-n) {
		return nil, nil, false
	}
	b = b[n:]
	return b[:size:size], b[size:], true
}

func cutTwo(b []byte) (first, second, rest []byte, ok bool) {
	if first, rest, ok = cutSized(b); ok {
		second, rest, ok = cutSized(rest)
	}
	return first, second, rest, ok
}
