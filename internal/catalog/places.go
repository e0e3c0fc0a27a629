package catalog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/store"
)

// Placements lead from a member to their partitions. Every entry has one, but a
// placement may outlive its entry after a wipe, so the table has the last word.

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

// Under exclusive, a member has one placement, so that one read finds it. Its value lists their
// partitions, latest first and parted by zeros: an entry stays in a closed one when its member moves on.
func (b *Board) placementKey(member []byte) store.Key {
	return b.periodKey(store.Placements).Part(member)
}

// Place records that member has entered a partition.
func (b *Board) Place(tx store.Tx, member []byte, partition string) {
	if b.Partitions == board.Exclusive {
		b.savePlaces(tx, member, slices.Insert(b.otherPlaces(tx, member, partition), 0, partition))
	} else {
		tx.Put(b.placementKey(member).Text(partition), store.Present)
	}
}

// Unplace records that member has left a partition.
func (b *Board) Unplace(tx store.Tx, member []byte, partition string) {
	if b.Partitions == board.Exclusive {
		b.savePlaces(tx, member, b.otherPlaces(tx, member, partition))
	} else {
		tx.Delete(b.placementKey(member).Text(partition))
	}
}

func (b *Board) otherPlaces(r store.Reader, member []byte, partition string) []string {
	return slices.DeleteFunc(b.PartitionsOf(r, member), func(p string) bool { return p == partition })
}

func (b *Board) savePlaces(tx store.Tx, member []byte, partitions []string) {
	if len(partitions) == 0 {
		tx.Delete(b.placementKey(member))
	} else {
		tx.Put(b.placementKey(member), []byte(strings.Join(partitions, "\x00")))
	}
}

// Placement returns the partition in which a member of an exclusive board last stood, or "".
func (b *Board) Placement(r store.Reader, member []byte) string {
	latest, _, _ := bytes.Cut(r.Get(b.placementKey(member)), []byte{0})
	return string(latest)
}

// PartitionsOf returns the partitions of b's period in which a member may have an entry: "" on a board without any.
func (b *Board) PartitionsOf(r store.Reader, member []byte) []string {
	if b.Partitions != board.Exclusive {
		return b.PlacesOf(r, member, "", store.MaxSpan)
	}
	if places := r.Get(b.placementKey(member)); places != nil {
		return strings.Split(string(places), "\x00")
	}
	return nil
}

// Locate checks the partition that a request about member names. On an
// exclusive board it may name none and mean the member's own; found is false
// if there is no such partition.
func (b *Board) Locate(r store.Reader, member []byte, named string) (partition string, found bool, err error) {
	if named == "" && b.Partitions == board.Exclusive {
		partition = b.Placement(r, member)
		return partition, partition != "", nil
	}
	return named, true, b.CheckPartition(named)
}
