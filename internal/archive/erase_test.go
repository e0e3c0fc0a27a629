package archive

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/ranktree"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/teststore"
)

// Ties go by id, and there are many, so an erased row has lost what placed it.
func TestErasedMembersAreSkippedAndOthersKeepTheirRanks(t *testing.T) {
	rules, err := board.Compile(board.Definition{Ties: board.IDAscending})
	if err != nil {
		t.Fatal(err)
	}
	st, id, live, cache := teststore.Embedded.New(t)(), ID{Board: 1, Serial: 2}, ranktree.New(), NewCache(8<<20)
	defer st.Close()
	const size = blockRows*blockRows + 300
	member := func(position int) []byte { return fmt.Appendf(nil, "<%05d>", position) }
	for i := range size {
		live.Put(rules.AppendRow(nil, member(i), &board.Entry{Score: board.Score{board.Value(-i / 7000)}}))
	}
	freeze(t, st, id, map[string]*ranktree.Table{"": live})

	// Both ends, separators of each level, the end of a score, and a run that is longer than a block and a page.
	gone := []int{0, 1, blockRows, 6999, 7000, blockRows * blockRows, size - 1}
	for i, random := 0, rand.New(rand.NewPCG(1, 2)); i < 300; i++ {
		gone = append(gone, 1000+i, random.IntN(size))
	}
	err = st.Update(t.Context(), func(tx store.Tx) (err error) {
		for _, position := range gone {
			err = cmp.Or(err, cache.Open(tx, id, "").Erase(tx, member(position)))
		}
		return err
	})
	var want []int
	for position := range size {
		if !slices.Contains(gone, position) {
			want = append(want, position+1)
		}
	}

	err = cmp.Or(err, st.View(t.Context(), func(r store.Reader) error {
		var stored []byte
		for _, pair := range r.Scan(id.prefix(), id.prefix().PrefixEnd(), store.MaxSpan) {
			stored = append(stored, pair.Value...)
		}
		table := cache.Open(r, id, "")
		for _, position := range gone {
			if table.Get(member(position)) != nil || bytes.Contains(stored, member(position)) {
				t.Errorf("%s is still there", member(position))
			}
		}
		for _, rank := range want {
			found, ahead := table.Find(member(rank-1), store.EarlierRows)
			if found == nil || ahead != rank-1 || table.Before(found.Score()) != (rank-1)/7000*7000 {
				t.Fatalf("rank %d has become %d", rank, ahead+1)
			}
		}
		for _, limit := range []int{7, 100} {
			forward, last := follow(t, table, rules, standings.PageQuery{Limit: limit}, func(l *standings.Listing) []byte { return l.Next })
			backward, _ := follow(t, table, rules, last, func(l *standings.Listing) []byte { return l.Prev })
			if slices.Sort(backward); !slices.Equal(forward, want) || !slices.Equal(backward, want) {
				t.Errorf("pages of %d give %d ranks forward and %d backward, want %d", limit, len(forward), len(backward), len(want))
			}
		}
		return table.Err()
	}))
	if err != nil {
		t.Fatal(err)
	}
}

// follow returns the ranks on all pages from q on, and the query of the last page.
func follow(t *testing.T, table *Table, rules *board.Rules, q standings.PageQuery, cursor func(*standings.Listing) []byte) (ranks []int, last standings.PageQuery) {
	for range table.Len() {
		var l standings.Listing
		l.Reset(rules, "")
		if err := l.Page(table, &q); err != nil {
			t.Fatal(err)
		}
		for _, e := range l.Entries {
			ranks = append(ranks, e.Rank)
		}
		if len(cursor(&l)) == 0 {
			break
		}
		q.Cursor = cursor(&l)
	}
	return ranks, q
}
