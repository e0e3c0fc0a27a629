package archive

import (
	"bytes"
	"encoding/binary"
	"sync/atomic"

	"github.com/maypok86/otter/v2"

	"github.com/laurel/laurel/internal/row"
)

// Cache holds the parts of one store's archives that are in use. They are held
// by edition, so none is ever stale. It is safe for concurrent use.
type Cache struct {
	parts *otter.Cache[part, *block]
	pages [pageSlots]atomic.Pointer[rankedPage]
}

// NewCache returns a cache that grows up to about maxBytes.
func NewCache(maxBytes uint64) *Cache {
	const overhead = 256
	return &Cache{parts: otter.Must(&otter.Options[part, *block]{
		MaximumWeight: maxBytes,
		Weigher: func(p part, b *block) uint32 {
			return uint32(overhead + len(p.partition) + len(b.data) + 4*len(b.starts))
		},
	})}
}

// block is a decoded part. A bucket has only data.
type block struct {
	data []byte
	// starts holds the offset of each row in data, and then that of the end.
	starts       []uint32
	scoresBefore int
	// tableRows is set on a head.
	tableRows int
}

func decode(kind byte, value []byte) (*block, bool) {
	payload, intact := unsealed(value)
	if !intact {
		return nil, false
	}
	b := &block{data: bytes.Clone(payload)}
	if kind == bucketKind {
		return b, true
	}
	if kind == headKind {
		b.tableRows, b.data = int(binary.LittleEndian.Uint32(b.data)), b.data[4:]
	}
	b.scoresBefore, b.data = int(binary.LittleEndian.Uint32(b.data)), b.data[4:]
	b.starts = make([]uint32, 1, min(blockRows, len(b.data)/row.HeaderLen)+1)
	for end := 0; end < len(b.data); {
		end += row.Size(b.data[end:])
		b.starts = append(b.starts, uint32(end))
	}
	return b, true
}

func (b *block) len() int { return len(b.starts) - 1 }

func (b *block) row(i int) row.Row { return b.data[b.starts[i]:b.starts[i+1]] }
