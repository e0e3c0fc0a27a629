package standings

import (
	"bytes"
	"slices"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Lookup lists those of the given ids that have entries, each once.
func (l *Listing) Lookup(table store.Table, ids [][]byte) {
	members := make([][]byte, len(ids))
	for i, id := range ids {
		members[i] = l.Rules.Member(nil, id)
	}
	l.Total = table.Len()
	const warmStride = 64
	for stride := range slices.Chunk(members, warmStride) {
		table.Warm(stride, true)
		for _, member := range stride {
			if r, ahead := table.Find(member, counting(l.Rules)); r != nil {
				l.page.Rows = append(l.page.Rows, r...)
				l.Entries = append(l.Entries, Entry{Rank: ahead + 1})
			}
		}
	}

	// The buffer has stopped moving, so the entries can point into it.
	i := 0
	for r := range row.All(l.page.Rows) {
		l.Entries[i].Row = r
		i++
	}
	slices.SortFunc(l.Entries, func(a, b Entry) int { return bytes.Compare(a.Row.Key(), b.Row.Key()) })
	l.Entries = slices.CompactFunc(l.Entries, func(a, b Entry) bool { return bytes.Equal(a.Row, b.Row) })
	l.assignTiers(table)
}

// pageRanker is a table that has a faster way to rank many members than one by one.
type pageRanker interface {
	Ranks(rows []byte, by store.Counting) []int
}

// Compare gives each entry the rank that its member has in another table of the board.
func (l *Listing) Compare(other store.Table) {
	l.Compared = true
	if ranker, ok := other.(pageRanker); ok && l.consecutive {
		for i, rank := range ranker.Ranks(l.page.Rows, counting(l.Rules)) {
			l.Entries[i].Was = rank
		}
		return
	}
	for i := range l.Entries {
		if r, ahead := other.Find(l.Entries[i].Row.Member(), counting(l.Rules)); r != nil {
			l.Entries[i].Was = ahead + 1
		}
	}
}

// Walk ranks the rows of a whole table as they pass in order.
type Walk struct {
	// Total is the number of rows in the table.
	Total int

	rows, rank, place int
	score             []byte
	// level is that of the last row, and base the count ahead of that level.
	level, base int
}

// Next returns the entry for the next row of the table that l was reset for.
func (w *Walk) Next(l *Listing, r row.Row) Entry {
	rank := nextRank(counting(l.Rules), w.rank, w.rows, w.score, r)
	if rank != w.rank {
		w.rank, w.place = rank, w.rows+1
	}
	w.score = append(w.score[:0], r.Score()...)
	w.rows++
	e := Entry{Rank: rank, Row: r}
	if l.Rules.Tiers != nil {
		if level := l.Rules.LevelOf(l.Rules.FirstValue(r), rank, w.place, w.Total); level != w.level {
			w.level, w.base = level, rank-1
		}
		if e.level = int32(w.level); w.level < len(l.Rules.Levels) {
			e.TierRank = int32(rank - w.base)
		}
	}
	return e
}
