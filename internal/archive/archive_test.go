package archive

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/laurel/laurel/internal/ranktree"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/teststore"
	"github.com/laurel/laurel/internal/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

func scoreOf(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }

func freeze(t *testing.T, st store.Store, id ID, tables map[string]*ranktree.Table) {
	w := NewWriter(id, func(pairs []store.Pair) error {
		return st.Update(t.Context(), func(tx store.Tx) error {
			for _, p := range pairs {
				tx.Put(p.Key, p.Value)
			}
			return nil
		})
	})
	want := 0
	for partition, table := range tables {
		for from := 0; from < table.Len(); from += 1000 {
			if err := w.Add(partition, table.AppendRows(nil, from, min(from+1000, table.Len()))); err != nil {
				t.Fatal(err)
			}
		}
		want += table.Len()
	}
	if got, err := w.Finish(); err != nil || got != want {
		t.Fatalf("archived %d rows of %d: %v", got, want, err)
	}
}

func TestAnArchiveAnswersAsTheLiveTableDid(t *testing.T) {
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		st, id, random := kind.New(t)(), ID{Board: 1, Serial: 2}, rand.New(rand.NewPCG(9, 10))
		defer st.Close()
		tables := map[string]*ranktree.Table{}
		for _, size := range []int{0, 1, blockRows, blockRows + 1, 5000, blockRows * blockRows, blockRows*blockRows + 1} {
			table := ranktree.New()
			for i := range size {
				score := random.IntN(2 + size%7*300) // from two scores in all to few ties
				table.Put(row.Append(nil, scoreOf(2*score), nil, fmt.Append(nil, "m", i), make([]byte, i%3)))
			}
			tables[fmt.Sprint(size)] = table
		}
		freeze(t, st, id, tables)

		cache := NewCache(64 << 10)
		for partition, live := range tables {
			for range 60 {
				member, score := fmt.Append(nil, "m", random.IntN(live.Len()+2)), scoreOf(random.IntN(live.Len()%7*600+6))
				span := store.Span{Anchor: store.AtMember, At: member, Offset: -random.IntN(300), Limit: random.IntN(300)}
				by := store.Counting(random.IntN(3))
				ask := func(table store.Table) string {
					var page store.Page
					table.Read(span, by, &page)
					r, ahead := table.Find(member, by)
					return fmt.Sprint(table.Len(), string(r), ahead, table.Before(score), table.ScoresBefore(score), page)
				}
				var got string
				err := st.View(t.Context(), func(r store.Reader) error {
					table := cache.Open(r, id, partition)
					got = ask(table)
					return table.Err()
				})
				if want := ask(store.Ranked{Sorted: live}); err != nil || got != want {
					t.Fatalf("%s rows, %s by %d: %v\n got %.200s\nwant %.200s", partition, member, by, err, got, want)
				}
			}
		}

		var partitions []string
		err := st.View(t.Context(), func(r store.Reader) error {
			partitions = id.Partitions(r, "128", 3)
			return nil
		})
		if want := []string{"128", "129", "16384"}; err != nil || !slices.Equal(partitions, want) {
			t.Errorf("got partitions %v, %v, want %v", partitions, err, want)
		}
	})
}

func TestADamagedOrMissingBlockIsAnError(t *testing.T) {
	st, id, table := teststore.Embedded.New(t)(), ID{Board: 1, Serial: 2}, ranktree.New()
	defer st.Close()
	for i := range 300 {
		table.Put(row.Append(nil, scoreOf(i), nil, fmt.Append(nil, i), nil))
	}
	freeze(t, st, id, map[string]*ranktree.Table{"": table})
	key := part{ID: id, kind: blockKind, index: 1}.key()
	for _, c := range []struct {
		harm func(store.Tx)
		want error
	}{
		{func(tx store.Tx) { tx.Put(key, bytes.Replace(tx.Get(key), []byte("200"), []byte("201"), 1)) }, errDamaged},
		{func(tx store.Tx) { tx.Delete(key) }, errMissing},
	} {
		err := st.Update(t.Context(), func(tx store.Tx) error {
			c.harm(tx)
			archived := NewCache(1<<20).Open(tx, id, "")
			archived.Get([]byte("200"))
			return archived.Err()
		})
		if !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
}
