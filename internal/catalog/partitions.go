package catalog

import (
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

// Under exclusive, the partition is the placement's value, so that one read finds it.
func (b *Board) placement(member []byte, partition string) (store.Key, []byte) {
	key := b.periodKey(store.Placements).Part(member)
	if b.Partitions == board.Exclusive {
		return key, []byte(partition)
	}
	return key.Text(partition), present
}

// Place records that member has entered a partition.
func (b *Board) Place(tx store.Tx, member []byte, partition string) {
	tx.Put(b.placement(member, partition))
}

// Unplace records that member has left a partition.
func (b *Board) Unplace(tx store.Tx, member []byte, partition string) {
	key, _ := b.placement(member, partition)
	tx.Delete(key)
}

// Placement returns the partition in which a member of an exclusive board last stood, or "".
func (b *Board) Placement(r store.Reader, member []byte) string {
	key, _ := b.placement(member, "")
	return string(r.Get(key))
}

// PartitionsOf returns the partitions of b's period in which a member may have an entry: "" on a board without any.
func (b *Board) PartitionsOf(r store.Reader, member []byte) (partitions []string) {
	prefix, _ := b.placement(member, "")
	switch b.Partitions {
	case board.Unpartitioned:
		return []string{""}
	case board.Independent:
		for _, pair := range r.Scan(prefix, prefix.PrefixEnd(), store.MaxSpan) {
			partitions = append(partitions, string(pair.Key[len(prefix):]))
		}
		return partitions
	}
	placed := string(r.Get(prefix))
	if placed != "" {
		partitions = []string{placed}
	}
	// An entry stays in a closed partition when its member moves on.
	if live, isLive := b.Live(r); live.PartitionSeals > 0 || b.Timed && !isLive {
		for _, seal := range b.PartitionSeals(r) {
			if seal.Partition != placed {
				partitions = append(partitions, seal.Partition)
			}
		}
	}
	return partitions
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
