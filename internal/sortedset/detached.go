package sortedset

import (
	"bytes"
	"sort"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Copy gathers a table's rows, which arrive in rank order. It keeps them in
// runs, because growing one large array would hold up other goroutines.
type Copy struct {
	runs [][]byte
	// ends has the number of rows up to the end of each run.
	ends []int
}

// Add appends rows that lie end to end.
func (c *Copy) Add(run []byte) {
	end := c.Len()
	for range row.All(run) {
		end++
	}
	if len(run) > 0 {
		c.runs, c.ends = append(c.runs, bytes.Clone(run)), append(c.ends, end)
	}
}

// Len returns the number of rows.
func (c *Copy) Len() int { return c.start(len(c.runs)) }

func (c *Copy) start(run int) int {
	if run == 0 {
		return 0
	}
	return c.ends[run-1]
}

// Detached returns a Set over c, which answers queries but finds no single member.
func (c *Copy) Detached(b catalog.Board) *Set {
	s := &Set{table: store.Ranked{Sorted: detached{store.Empty, c}}}
	s.Writer.Board = b
	return s
}

type detached struct {
	store.Sorted
	rows *Copy
}

func (t detached) Len() int { return t.rows.Len() }

func (t detached) Before(key []byte) int {
	runs := t.rows.runs
	run := sort.Search(len(runs), func(i int) bool { return bytes.Compare(row.First(runs[i]).Key(), key) >= 0 }) - 1
	if run < 0 {
		return 0
	}
	before := t.rows.start(run)
	for r := range row.All(runs[run]) {
		if bytes.Compare(r.Key(), key) < 0 {
			before++
		}
	}
	return before
}

func (t detached) AppendRows(dst []byte, from, to int) []byte {
	for run := sort.SearchInts(t.rows.ends, from+1); t.rows.start(run) < to; run++ {
		position := t.rows.start(run)
		for r := range row.All(t.rows.runs[run]) {
			if from <= position && position < to {
				dst = append(dst, r...)
			}
			position++
		}
	}
	return dst
}
