// Package archive keeps tables that no longer change, such as closed periods
// and snapshots, as blocks in a store's keyed state. They take no memory and
// no Redis keys, go into backups with everything else, and read as a store.Table.
//
// A table of n rows is these values, each ending in a CRC-32C:
//
//	head     n, then the top block
//	block    a count of scores, then up to blockRows rows
//	bucket   part of the member index: sorted words of hash<<32 | position
//
// Level 0 holds the rows in rank order, so a position names its block. Each
// further level holds the first row of every block below it, without its
// value, up to the level that has one block. The count of a level 0 block is
// the number of distinct scores before that of its first row. A table of one
// block has no member index.
//
// The only change that an archive takes is the erasure of a member; see Table.Erase.
package archive

import (
	"encoding/binary"
	"hash/crc32"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/laurel/laurel/internal/store"
)

const (
	blockRows  = 128
	bucketRows = 512

	headKind   = 'h'
	blockKind  = 'b'
	bucketKind = 'm'
)

// ID names a set of tables that were frozen together, by partition.
type ID struct {
	// Board is the incarnation that owns the archive.
	Board uint64 `json:"board"`
	// Shelf groups archives that are given up together.
	Shelf uint64 `json:"shelf"`
	// Serial is a stamp that nothing else uses.
	Serial uint64 `json:"serial"`
}

// part names one value of an archive.
type part struct {
	ID
	// edition changes when the archive may have had a member erased.
	edition   uint64
	partition string
	kind      byte
	level     uint8
	index     int
}

// owned returns p with no string that a request may reuse.
func (p part) owned() part {
	p.partition = strings.Clone(p.partition)
	return p
}

func (id ID) shelf() store.Key  { return store.Archives.Key().Uint(id.Board).Uint(id.Shelf) }
func (id ID) prefix() store.Key { return id.shelf().Uint(id.Serial) }

func (p part) key() store.Key {
	key := append(p.prefix(), p.kind)
	if p.kind == headKind {
		return key.Text(p.partition)
	}
	return binary.BigEndian.AppendUint32(append(key.Part([]byte(p.partition)), p.level), uint32(p.index))
}

// Discard gives up the archive, whole or half written.
func (id ID) Discard(tx store.Tx) { tx.Discard(id.prefix(), id.prefix().PrefixEnd()) }

// DiscardShelf gives up every archive on this one's shelf.
func (id ID) DiscardShelf(tx store.Tx) { tx.Discard(id.shelf(), id.shelf().PrefixEnd()) }

// Partitions returns the first of the archive's partitions that are not before from.
func (id ID) Partitions(r store.Reader, from string, limit int) []string {
	heads := part{ID: id, kind: headKind}
	pairs := r.Scan(heads.key().Text(from), heads.key().PrefixEnd(), limit)
	partitions := make([]string, len(pairs))
	for i, pair := range pairs {
		partitions[i] = string(pair.Key[len(heads.key()):])
	}
	return partitions
}

// topLevel returns the level that has one block in a table of n rows.
func topLevel(n int) (level uint8) {
	for ; n > blockRows; n = (n + blockRows - 1) / blockRows {
		level++
	}
	return level
}

func (id ID) hash(member []byte) uint32 { return uint32(xxh3.HashSeed(member, id.Serial) >> 32) }

// bucketOf keeps the order of hashes, so that one sort of the index fills all its buckets.
func bucketOf(hash uint32, rows int) int {
	return int(uint64(hash) * uint64((rows+bucketRows-1)/bucketRows) >> 32)
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func sealed(value []byte) []byte {
	return binary.LittleEndian.AppendUint32(value, crc32.Checksum(value, castagnoli))
}

func unsealed(value []byte) (payload []byte, intact bool) {
	end := len(value) - crc32.Size
	if end < 0 {
		return nil, false
	}
	return value[:end], crc32.Checksum(value[:end], castagnoli) == binary.LittleEndian.Uint32(value[end:])
}
