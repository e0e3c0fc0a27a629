package board

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/row"
)

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func TestRowsSortAsEntriesDoAndDecodeWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		def := Definition{Ties: pick(random, First, Last, IDAscending, IDDescending)}
		for i := range 1 + random.IntN(8) {
			def.Fields = append(def.Fields, FieldDefinition{Name: fmt.Sprint("f", i), Order: pick(random, Ascending, Descending)})
		}
		rules, err := Compile(def)
		if err != nil {
			t.Fatal(err)
		}
		draw := func() (string, Entry, row.Row) {
			e := Entry{At: pick[int64](random, -7, 0, 9), Newest: pick[int64](random, 9, 10), Meta: pick(random, []byte{}, []byte(`{"a":1}`))}
			for i := range def.Fields {
				e.Score[i] = pick[Value](random, 0, 0, 0, 0, 0, 0, 1, -1, math.MinInt64, math.MaxInt64)
			}
			id := pick(random, "a", "ab", "a ", "b", "é", strings.Repeat("z", 255))
			return id, e, rules.AppendRow(nil, rules.Member(nil, []byte(id)), &e)
		}
		for range 100 {
			idA, a, rowA := draw()
			idB, b, rowB := draw()
			byScore := 0
			for i, f := range def.Fields {
				byScore = cmp.Or(byScore, cmp.Compare(a.Score[i], b.Score[i])*map[Order]int{Ascending: 1, Descending: -1}[f.Order])
			}
			byTie := map[Ties]int{First: cmp.Compare(a.At, b.At), Last: cmp.Compare(b.At, a.At), IDDescending: cmp.Compare(idB, idA)}[def.Ties]
			if bytes.Compare(rowA.Score(), rowB.Score()) != byScore || bytes.Compare(rowA.Key(), rowB.Key()) != cmp.Or(byScore, byTie, cmp.Compare(idA, idB)) {
				t.Fatalf("%+v: %q %v and %q %v sort wrongly", def, idA, a, idB, b)
			}
			var back Entry
			rules.Decode(rowA, &back)
			if id := row.AppendID(nil, rowA.Member()); string(id) != idA || !reflect.DeepEqual(back, a) {
				t.Fatalf("%q %v came back as %q %v", idA, a, id, back)
			}
		}
	}
}

func TestAppendingAFieldLeavesRowsAsTheyAre(t *testing.T) {
	short := mustCompile(t, `{"fields":[{"name":"a"}]}`)
	long := mustCompile(t, `{"fields":[{"name":"a"},{"name":"b","order":"asc"}]}`)
	entry := Entry{Score: Score{5}}
	if was, now := short.AppendRow(nil, []byte("m"), &entry), long.AppendRow(nil, []byte("m"), &entry); !slices.Equal(was, now) {
		t.Fatalf("%x became %x", was, now)
	}
}
