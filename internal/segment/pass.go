package segment

import (
	"encoding/binary"

	"github.com/laurel/laurel/internal/store"
)

// Pass remembers that one player was found in a segment, for a caller who keeps
// something about them in memory anyway. It spares the disk while the segment only grows.
type Pass struct {
	// Edition is the stamp of the segment's creation, or of the last time that a
	// membership in it ended or changed. So no two segments share one. It is 0 if the Pass is empty.
	Edition   int64
	ExpiresAt int64
}

// A segment's record is its size and then its edition.
func edition(r store.Reader, name string) int64 {
	record := r.Get(sizeKey(name))
	_, n := binary.Varint(record)
	return decode(record[n:])
}

// Admits is Has for the player whose Pass this is, which it brings up to date.
func (p *Pass) Admits(r store.Reader, name string, player []byte, now int64) bool {
	if present := edition(r, name); present == 0 || present != p.Edition {
		m, found := stored(r, name, player)
		if !found {
			*p = Pass{}
			return false
		}
		*p = Pass{Edition: present, ExpiresAt: m.ExpiresAt}
	}
	return Member{ExpiresAt: p.ExpiresAt}.present(now)
}
