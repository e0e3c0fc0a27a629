package staging

import (
	"bytes"
	"unsafe"
)

const arenaChunkBytes = 256 << 10

// arena copies bytes without an allocation for each. Copies stay unchanged until reset.
type arena struct {
	chunk []byte
	used  int
}

func (a *arena) copy(b []byte) []byte {
	a.used += len(b)
	if len(b) > arenaChunkBytes/4 {
		return bytes.Clone(b)
	}
	if len(b) > cap(a.chunk)-len(a.chunk) {
		// Larger each time, so that batches of a steady size soon fit into the one chunk that is kept.
		a.chunk = make([]byte, 0, min(max(arenaChunkBytes, 2*cap(a.chunk)), 8*arenaChunkBytes))
	}
	start := len(a.chunk)
	a.chunk = append(a.chunk, b...)
	return a.chunk[start:len(a.chunk):len(a.chunk)]
}

func (a *arena) reset() { a.chunk, a.used = a.chunk[:0], 0 }

// mapKey views bytes of the arena as a string, for a map that is emptied before the arena is.
func mapKey(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// retainedEntries bounds the maps and slices that one batch leaves for the
// next: clearing a map costs its largest size ever.
const retainedEntries = 1 << 15

// emptied returns m without entries, or a new map if m has grown large.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil || len(m) > retainedEntries/8 {
		return make(map[K]V)
	}
	clear(m)
	return m
}

// truncated returns s without elements and without their references.
func truncated[T any](s []T) []T {
	if cap(s) > retainedEntries {
		return nil
	}
	clear(s)
	return s[:0]
}
