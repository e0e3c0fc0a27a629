package catalog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/store"
)

// Two indexes go with each period of a partitioned board. The partition list holds exactly the
// partitions that have entries. Placements lead from a member to their
// partitions; every entry has one, but a placement may outlive its entry after
// a wipe, so the table has the last word.

var present = []byte{1}

func (b *Board) periodKey(space store.Space) store.Key { return b.Key(space).Part([]byte(b.Period.ID)) }

// ListPartitions returns the first partitions with entries that sort after the given one.
func (b *Board) ListPartitions(r store.Reader, after string, limit int) []string {
	prefix := b.periodKey(store.Partitions)
	pairs := r.Scan(b.periodKey(store.Partitions).Text(after).Next(), prefix.PrefixEnd(), limit)
	partitions := make([]string, len(pairs))
	for i, pair := range pairs {
		partitions[i] = string(pair.Key[len(prefix):])
	}
	return partitions
}

// Tables returns the partitions that have entries, or "" if b has entries and no partitions.
func (b *Board) Tables(r store.Reader, limit int) []string {
	if b.Partitioned() {
		return b.ListPartitions(r, "", limit)
	}
	if r.Table(b.Table("")).Len() > 0 {
		return []string{""}
	}
	return nil
}

// AddPartition records that a partition has gained its first entry.
func (b *Board) AddPartition(tx store.Tx, partition string) {
	tx.Put(b.periodKey(store.Partitions).Text(partition), present)
}

// RemovePartition records that a partition has lost its last entry.
func (b *Board) RemovePartition(tx store.Tx, partition string) {
	tx.Delete(b.periodKey(store.Partitions).Text(partition))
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
		tx.Put(b.placementKey(member).Text(partition), present)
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
