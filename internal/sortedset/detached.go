package sortedset

import (
	"bytes"
	"sort"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Detached returns a Set over a copy of a table's rows, which answers queries but finds no single member.
func Detached(b catalog.Board, rows []byte) *Set {
	t := flat{Sorted: store.Empty, rows: rows, starts: []int{0}}
	for r := range row.All(rows) {
		t.starts = append(t.starts, t.starts[len(t.starts)-1]+len(r))
	}
	s := &Set{table: store.Ranked{Sorted: t}}
	s.Writer.Board = b
	return s
}

// flat is rows in rank order, with where each starts and where the last ends.
type flat struct {
	store.Sorted
	rows   []byte
	starts []int
}

func (t flat) Len() int { return len(t.starts) - 1 }

func (t flat) Before(key []byte) int {
	return sort.Search(t.Len(), func(i int) bool { return bytes.Compare(row.First(t.rows[t.starts[i]:]).Key(), key) >= 0 })
}

func (t flat) AppendRows(dst []byte, from, to int) []byte {
	return append(dst, t.rows[t.starts[from]:t.starts[to]]...)
}
