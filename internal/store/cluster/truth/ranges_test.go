package truth

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/staging"
	"github.com/laurel/laurel/internal/testserver"
)

// Tiny bounds make a few hundred rows split and merge ranges on both levels.
var tinyShape = shape{minRungs: 2, maxRungs: 8, minUpperRungs: 6, maxLowers: 4}

func TestRangesStayExactAndFewWhileScoresRise(t *testing.T) {
	const members = 300
	dsn := testserver.SQL(testserver.MariaDB).For(t).Database(t)
	var nodes [2]*DB
	for i := range nodes {
		db, err := Open(t.Context(), dsn, slog.Default())
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		db.shape, nodes[i] = tinyShape, db
	}

	random, model := rand.New(rand.NewPCG(1, 2)), make(map[string]row.Row)
	table := &record.Table{Name: store.TableID{Board: 1}}
	for round := range 120 {
		edit := Edit{Table: table}
		edit.Ref = store.TableRef{TableID: table.Name, Dense: true, Hot: 3}
		for _, i := range random.Perm(members)[:20+random.IntN(30)] {
			member := fmt.Sprint("m", i)
			change := staging.RowChange{Member: []byte(member), Old: model[member]}
			if delete(model, member); change.Old == nil || random.IntN(8) > 0 {
				score := binary.BigEndian.AppendUint64(nil, uint64(1e6-round*10-random.IntN(1+round%40)))
				change.New = row.Append(nil, score, nil, change.Member, nil)
				model[member] = change.New
			}
			edit.Rows = append(edit.Rows, change)
		}
		s := nodes[random.IntN(2)].Lock(t.Context())
		outcome, err := s.Commit(s.Head(), []Edit{edit}, &staging.Commit{})
		if err != nil {
			t.Fatal(err)
		}
		table = outcome.Commit.Tables[0]

		want := slices.SortedFunc(maps.Values(model), func(a, b row.Row) int { return bytes.Compare(a.Key(), b.Key()) })
		from, cold := random.IntN(len(want)), s.Cold(table)
		to := min(from+20, len(want))
		if got := cold.AppendRows(nil, from, to); !bytes.Equal(got, slices.Concat(want[from:to]...)) || cold.Before(want[from].Key()) != from {
			t.Fatalf("round %d: wrong rows or position at %d (%v)", round, from, s.Err())
		}
		if _, fault := s.Audit(table); fault != "" {
			t.Fatalf("round %d: %s", round, fault)
		}
		lowers, uppers := s.ranges(table.Order.ID, lower, nil, pastAllKeys), s.ranges(table.Order.ID, upper, nil, pastAllKeys)
		largest := slices.MaxFunc(lowers, func(a, b keyRange) int { return a.n - b.n }).n
		if largest > tinyShape.maxRungs || len(lowers) > len(want)/2 || len(uppers) > len(want)/4 || len(lowers) > len(uppers)*tinyShape.maxLowers {
			t.Fatalf("round %d: %d rows lie in %d lower ranges of up to %d, and %d upper ones", round, len(want), len(lowers), largest, len(uppers))
		}
		if err := s.Close(); err != nil {
			t.Fatal(err)
		}
	}
}
