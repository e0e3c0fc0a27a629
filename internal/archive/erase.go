package archive

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// An archive's edition is a resident record, so every node sees an erasure with
// the commit that makes it. Archives share a fixed number of these records.
var editionKeys = func() (keys [251]store.Key) {
	for i := range keys {
		keys[i] = slices.Clip(append(store.Settings.Key().Part([]byte("archive edition")), byte(i)))
	}
	return keys
}()

func (id ID) editionKey() store.Key { return editionKeys[id.Serial%uint64(len(editionKeys))] }

func (id ID) edition(r store.Reader) uint64 {
	if record := r.Get(id.editionKey()); record != nil {
		return binary.BigEndian.Uint64(record)
	}
	return 0
}

// Erase leaves only the score and tie time of a member's row, as that of row.Nobody, so all
// other ranks and the total stay. The table must be open in tx, and is not to be used afterwards.
func (t *Table) Erase(tx store.Tx, member []byte) error {
	r, position := t.Position(member)
	if r == nil {
		return t.err
	}
	blank := row.Append(nil, r.Score(), r.Tie(), []byte(row.Nobody), nil)
	for level := uint8(0); level <= t.top && position%rowsUnder(level) == 0; level++ {
		t.replace(tx, level, position/rowsUnder(level), blank)
	}
	if t.top > 0 {
		t.unindex(tx, t.name.hash(member), position)
	}
	// Drawn, not counted: a cache may hold blocks of a transaction that was never committed.
	tx.Put(t.name.editionKey(), binary.BigEndian.AppendUint64(nil, rand.Uint64()))
	return t.err
}

// replace rewrites the block that holds the nth row of a level.
func (t *Table) replace(tx store.Tx, level uint8, n int, r row.Row) {
	b := t.block(level, n/blockRows)
	if b == nil {
		return
	}
	name := t.name
	name.kind, name.level, name.index = blockKind, level, n/blockRows
	var header []byte
	if level == t.top {
		name.kind, header = headKind, binary.LittleEndian.AppendUint32(nil, uint32(b.tableRows))
	}
	header = binary.LittleEndian.AppendUint32(header, uint32(b.scoresBefore))
	i := n % blockRows
	tx.Put(name.key(), sealed(slices.Concat(header, b.data[:b.starts[i]], r, b.data[b.starts[i+1]:])))
}

func (t *Table) unindex(tx store.Tx, hash uint32, position int) {
	name := t.name
	name.kind, name.index = bucketKind, bucketOf(hash, t.Len())
	bucket := t.load(bucketKind, 0, name.index)
	if bucket == nil {
		return
	}
	var kept []byte
	for word := range slices.Chunk(bucket.data, 8) {
		if binary.LittleEndian.Uint64(word) != uint64(hash)<<32|uint64(position) {
			kept = append(kept, word...)
		}
	}
	tx.Put(name.key(), sealed(kept))
}

// rowsUnder returns how many of a table's rows each row of a level stands for.
func rowsUnder(level uint8) int {
	rows := 1
	for range level {
		rows *= blockRows
	}
	return rows
}

// standing returns the part of a row's key that is not its member.
func standing(r row.Row) []byte { return r.Key()[:len(r.Key())-len(r.Member())] }

// standIn returns the row that an erased one sorts as, now that its member no longer places it among its
// equals: the next of them that has a member. If there is none, row.Nobody puts it after them all.
func (s *sorted) standIn(erased row.Row, position int) row.Row {
	for ; position < s.Len(); position++ {
		b := s.table().block(0, position/blockRows)
		if b == nil {
			break
		}
		if r := b.row(position % blockRows); !bytes.Equal(standing(r), standing(erased)) {
			break
		} else if !r.Erased() {
			return r
		}
	}
	return erased
}
