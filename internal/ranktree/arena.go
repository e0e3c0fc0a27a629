package ranktree

import (
	"encoding/binary"
	"slices"

	"github.com/laurel/laurel/internal/row"
)

// ref is the address of a row in an arena, in units. No row has the address 0.
type ref uint32

const (
	unitBytes  = 4
	chunkUnits = 1 << 17
	chunkBytes = chunkUnits * unitBytes
	maxChunks  = 1 << 32 / chunkUnits

	cacheLineBytes = 64
	maxRowBytes    = row.HeaderLen + row.MaxKeyLen + row.MaxValueLen
)

// memory is the readable part of an arena. No element of chunks is ever
// assigned to, so a copy stays readable while the arena grows.
type memory struct {
	chunks [][]byte
	// reach is an offset that lies within every row, and at most a cache line from its start.
	reach int
	// forked is set on a copy that is read while the arena is written, so no read may pass the end of a row.
	forked bool
}

// from returns the bytes from r to the end of its chunk.
func (m *memory) from(r ref) []byte   { return m.chunks[r/chunkUnits][r%chunkUnits*unitBytes:] }
func (m *memory) row(r ref) row.Row   { return row.First(m.from(r)) }
func (m *memory) key(r ref) []byte    { return row.Row(m.from(r)).Key() }
func (m *memory) member(r ref) []byte { return row.Row(m.from(r)).Member() }

// arena stores rows end to end, where the garbage collector has nothing to
// scan. A row never moves and never spans two chunks. The first chunk grows
// from nothing, which keeps a small table small.
type arena struct {
	memory
	vacant []ref // by size in units: the first of a list of freed rows, linked through their headers
	used   int   // bytes handed out from the last chunk
	live   int   // bytes of the rows in use
}

func units(bytes int) int { return (bytes + unitBytes - 1) / unitBytes }

// add stores a copy of r.
func (a *arena) add(r row.Row) ref {
	size := units(len(r))
	a.live += size * unitBytes
	var at ref
	if size < len(a.vacant) && a.vacant[size] != 0 {
		at = a.vacant[size]
		a.vacant[size] = a.nextVacant(at)
	} else {
		at = a.extend(size * unitBytes)
	}
	copy(a.from(at), r)
	a.reach = min(a.reach, len(r)-1)
	return at
}

func (a *arena) nextVacant(r ref) ref { return ref(binary.LittleEndian.Uint32(a.from(r))) }

func (a *arena) extend(bytes int) ref {
	if len(a.chunks) == 0 {
		a.memory, a.used = memory{chunks: [][]byte{nil}, reach: cacheLineBytes}, unitBytes
	}
	switch end := a.used + bytes; {
	case end > chunkBytes:
		if len(a.chunks) == maxChunks {
			panic("ranktree: a row was added to a table that has no room")
		}
		a.chunks, a.used = append(a.chunks, make([]byte, chunkBytes)), 0
	case end > len(a.chunks[len(a.chunks)-1]):
		grown := slices.Grow([]byte(nil), min(end+end/8, chunkBytes))
		grown = grown[:cap(grown)]
		copy(grown, a.chunks[0])
		a.chunks = [][]byte{grown}
	}
	at := (len(a.chunks)-1)*chunkUnits + a.used/unitBytes
	a.used += bytes
	return ref(at)
}

// retire counts a row as dead, but leaves its bytes as they are.
func (a *arena) retire(r ref) { a.live -= units(row.Size(a.from(r))) * unitBytes }

// recycle lets add overwrite a retired row.
func (a *arena) recycle(r ref) {
	size := units(row.Size(a.from(r)))
	if size >= len(a.vacant) {
		a.vacant = append(a.vacant, make([]ref, size+1-len(a.vacant))...)
	}
	binary.LittleEndian.PutUint32(a.from(r), uint32(a.vacant[size]))
	a.vacant[size] = r
}

// dead returns the bytes that were handed out and hold no row in use.
func (a *arena) dead() int { return max(len(a.chunks)-1, 0)*chunkBytes + a.used - a.live }

// room reports whether rows of so many bytes fit even if none can reuse dead space.
func (a *arena) room(bytes int) bool {
	// Rounding up to units adds less than half to the smallest row.
	return bytes+bytes/2 <= (maxChunks-len(a.chunks))*(chunkBytes-maxRowBytes)
}
