package catalog

import (
	"github.com/laurel/laurel/internal/store"
)

// Each period of a partitioned board has a list of exactly the partitions that have entries.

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
	tx.Put(b.periodKey(store.Partitions).Text(partition), store.Present)
}

// RemovePartition records that a partition has lost its last entry.
func (b *Board) RemovePartition(tx store.Tx, partition string) {
	tx.Delete(b.periodKey(store.Partitions).Text(partition))
}
