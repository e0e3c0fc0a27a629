package archive

import (
	"bytes"

	"github.com/zeebo/xxh3"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Most reads that show movement are of the same few top pages, whose members
// change far less often than they are read. So the ranks of a page's members are
// remembered together, in one of a few slots.
const (
	pageSlots = 256
	// Pages outside these sizes are not worth a slot.
	leastPageRows = 10
	mostPageBytes = 64 << 10
)

// rankedPage is never changed once it is in a slot.
type rankedPage struct {
	table part
	by    store.Counting
	rows  []byte
	ranks []int
}

// Ranks returns the rank here of the member of each of some rows, which are laid
// end to end, or 0 for one who has none. The caller must not change the result.
func (t *Table) Ranks(rows []byte, by store.Counting) []int {
	if len(rows) == 0 {
		return nil
	}
	hash := xxh3.HashSeed(row.First(rows).Member(), t.name.Serial+uint64(len(rows))) ^ xxh3.HashString(t.name.partition)
	slot := &t.cache.pages[hash%pageSlots]
	known := slot.Load()
	if known == nil || known.table != t.name || known.by != by {
		known = &rankedPage{}
	}
	if bytes.Equal(known.rows, rows) {
		return known.ranks
	}

	var ranks []int
	for r := range row.All(rows) {
		rank := 0
		if found, ahead := t.Find(r.Member(), by); found != nil {
			rank = ahead + 1
		}
		ranks = append(ranks, rank)
	}
	// A table without a head may be one that a remote store has yet to fetch.
	if t.err == nil && t.head != noRows && len(ranks) >= leastPageRows && len(rows) <= mostPageBytes {
		slot.Store(&rankedPage{table: t.name.owned(), by: by, rows: bytes.Clone(rows), ranks: ranks})
	}
	return ranks
}
