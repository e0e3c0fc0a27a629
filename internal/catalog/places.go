package catalog

import (
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/store"
)

// PlacesOf returns the first partitions after the given one in which a member
// may have an entry. A board without partitions has the one partition "".
func (b *Board) PlacesOf(r store.Reader, member []byte, after string, limit int) (partitions []string) {
	switch b.Partitions {
	case board.Unpartitioned:
		return []string{""}
	case board.Exclusive:
		if partition := b.Placement(r, member); partition > after {
			return []string{partition}
		}
		return nil
	}
	prefix, from := b.placementKey(member), b.placementKey(member).Text(after)
	for _, pair := range r.Scan(from.Next(), prefix.PrefixEnd(), limit) {
		partitions = append(partitions, string(pair.Key[len(prefix):]))
	}
	return partitions
}
