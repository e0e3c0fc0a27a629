package ranktree

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/laurel/laurel/internal/row"
)

func mustCheck(t *testing.T, table *Table) {
	t.Helper()
	if err := table.Check(atEachPause(func() {})); err != nil {
		t.Fatal(err)
	}
}

func scored(score, id int) row.Row { return row.Append(nil, intScore(score), nil, memberID(id), nil) }

func TestSizesSuitTheCache(t *testing.T) {
	if leaf, line := unsafe.Sizeof(node{}), unsafe.Sizeof(bucket{}); leaf > 512 || line != cacheLineBytes {
		t.Errorf("a leaf takes %d bytes and a bucket %d", leaf, line)
	}
}

func TestDeepTreeGrowsAndEmpties(t *testing.T) {
	l := newLoad(workloads[0], 200_000)
	mustCheck(t, l.table)
	for id := range l.size {
		l.table.Delete(memberID(id))
		if id%50_000 == 0 {
			mustCheck(t, l.table)
		}
	}
	mustCheck(t, l.table)
	if l.table.Len() != 0 || l.table.Before([]byte{0xFF}) != 0 {
		t.Errorf("%d rows are left", l.table.Len())
	}
}

func TestPutTakesTheTablesOwnRow(t *testing.T) {
	for _, size := range []int{10, 1000} {
		table := newLoad(workloads[0], size).table
		want := table.AppendRows(nil, 0, size)
		for id := range size {
			table.Put(table.Get(memberID(id)))
		}
		if !bytes.Equal(table.AppendRows(nil, 0, size), want) {
			t.Errorf("a table of %d rows changed", size)
		}
	}
}

func TestBuilderAtNodeBoundaries(t *testing.T) {
	for _, size := range []int{0, 1, listRows, listRows + 1, roomyFill, roomyFill + 1, roomyFill * roomyFill, roomyFill*roomyFill + 1} {
		for _, expected := range []int{0, size, 10 * size} {
			b := NewBuilder(expected)
			var want []byte
			for id := range size {
				want = append(want, scored(-id, id)...)
				if err := b.Add(scored(-id, id)); err != nil {
					t.Fatal(err)
				}
			}
			table := b.Table()
			mustCheck(t, table)
			if !bytes.Equal(table.AppendRows(nil, 0, table.Len()), want) {
				t.Errorf("%d rows, with %d expected, came back changed", size, expected)
			}
		}
	}
}

func TestBuilderRefusals(t *testing.T) {
	for _, size := range []int{3, 300} {
		b := NewBuilder(size)
		for id := range size {
			if err := b.Add(scored(0, id)); err != nil {
				t.Fatal(err)
			}
		}
		for want, r := range map[string]row.Row{"out of order": scored(1, size), "repeats member": scored(-1, 1)} {
			if err := b.Add(r); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("after %d rows: got %v, want %q", size, err, want)
			}
		}
		mustCheck(t, b.Table())
	}
}

func TestForksAreReadWhileTheTableIsWritten(t *testing.T) {
	for _, size := range []int{20, 5000} {
		l := newLoad(workload{redis: true, perScore: 1}, size)
		var readers sync.WaitGroup
		for range 30 {
			fork, want := l.table.Fork(), l.table.AppendRows(nil, 0, size)
			readers.Go(func() {
				defer fork.Release()
				for range 5 {
					if !bytes.Equal(fork.AppendRows(nil, 0, fork.Len()), want) {
						t.Errorf("a fork of %d rows changed", size)
					}
				}
			})
			l.draw(500)
			l.update(true)
		}
		readers.Wait()
		mustCheck(t, l.table)
	}
}

func TestConcurrentReadersIndexScoresOnce(t *testing.T) {
	table := New()
	for id := range 5000 {
		table.Put(scored(id%100, id))
	}
	var readers sync.WaitGroup
	for score := range 8 {
		readers.Go(func() {
			if got := table.ScoresBefore(intScore(score)); got != 99-score {
				t.Errorf("%d scores beat %d, want %d", got, score, 99-score)
			}
		})
	}
	readers.Wait()
	if !table.ScoresIndexed() || !table.Compacted().ScoresIndexed() {
		t.Error("the index of scores was not kept")
	}
}

func TestSpaceFollowsLiveRows(t *testing.T) {
	l := newLoad(workloads[0], 2000)
	rows := &l.table.large.tree.rows
	churn := func() {
		l.draw(3 * l.size)
		l.update(false)
	}
	if churn(); rows.dead() > 100 {
		t.Fatalf("updates left %d dead bytes", rows.dead())
	}

	fork := l.table.Fork()
	churn()
	fork.Release()
	if !l.table.Wasteful() || l.table.Compacted().Wasteful() {
		t.Fatal("rows kept for a fork must count as waste, which compacting removes")
	}

	dead := rows.dead()
	for id := range l.size {
		l.table.Put(l.appendRow(nil, id))
		l.table.Put(l.appendRow(nil, l.size+id))
	}
	if rows.dead() >= dead {
		t.Errorf("new rows did not reuse the %d bytes that the fork held", dead)
	}
}

func TestRoom(t *testing.T) {
	table := newLoad(workloads[0], 100).table
	if !table.Room(1<<30) || !New().Room(1<<30) {
		t.Error("a small table has no room for 1 GiB")
	}
	table.large.tree.rows.chunks = make([][]byte, maxChunks-1)
	if !table.Room(maxRowBytes) || table.Room(chunkBytes) {
		t.Error("the last chunk must have room for one row, but not for its full size")
	}
}

func TestHotPathsDoNotAllocate(t *testing.T) {
	for _, size := range []int{20, 10_000} {
		l := newLoad(workloads[0], size)
		l.table.IndexScores()
		l.draw(40)
		page := make([]byte, 0, listBytes)
		allocations := testing.AllocsPerRun(10, func() {
			l.update(true)
			l.rank(true)
			l.table.Before(l.rows[0].Key())
			l.table.ScoresBefore(l.rows[0].Score())
			l.table.AppendRows(page, 0, 20)
		})
		if allocations > 0 {
			t.Errorf("%v allocations with %d rows", allocations, size)
		}
	}
}

// atEachPause is a writers' lock that runs a function whenever Check lets go of it.
type atEachPause func()

func (atEachPause) Lock()     {}
func (f atEachPause) Unlock() { f() }

func TestCheckLetsWritersIn(t *testing.T) {
	l, pauses := newLoad(workloads[0], 3*checkStep), 0
	l.table.IndexScores()
	err := l.table.Check(atEachPause(func() {
		for i := range 300 {
			l.table.Put(l.appendRow(nil, (pauses*300+i)%(2*l.size)))
			l.table.Delete(row.Row(l.appendRow(nil, (pauses*700+i)%l.size)).Member())
		}
		pauses++
	}))
	if again := l.table.Check(atEachPause(func() {})); err != nil || again != nil || pauses < 6 {
		t.Fatalf("%v with writes in %d pauses, and %v afterwards", err, pauses, again)
	}
	root := l.table.large.tree.root
	root.branch.children[root.n-1].heads[1]++
	if l.table.Check(atEachPause(func() {})) == nil {
		t.Error("damage in the last step was not found")
	}
}

func TestCheckFindsDamage(t *testing.T) {
	firstLeaf := func(x *indexed) *node { return x.tree.root.branch.children[0].node }
	for want, damage := range map[string]func(*indexed){
		"counts 1001":          func(x *indexed) { x.tree.size++ },
		"in a child of":        func(x *indexed) { x.tree.root.branch.counts[1]++ },
		"not match its head":   func(x *indexed) { firstLeaf(x).heads[3]++ },
		"segment's counts":     func(x *indexed) { x.members.directory[0].buckets[0].passed++ },
		"tallies do not match": func(x *indexed) { x.distinctScores().add(intScore(1)) },
		"space twice":          func(x *indexed) { x.retired = append(x.retired, firstLeaf(x).refs[0]) },
	} {
		table := newLoad(workloads[0], 1000).table
		damage(table.large)
		if got := fmt.Sprint(table.Check(atEachPause(func() {}))); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARunThatIsAskedForAgainFollowsWrites(t *testing.T) {
	table := New()
	for id := range 2 * cachedRows {
		table.Put(row.Append(nil, intScore(id), nil, memberID(id), nil))
	}
	first := func() row.Row { return bytes.Clone(table.AppendRows(nil, 0, 1)) }
	for _, write := range []func(){
		func() { table.Delete(first().Member()) },
		func() { table.Put(row.Append(nil, first().Score(), nil, first().Member(), []byte("new value"))) },
	} {
		for range 3 {
			table.AppendRows(nil, 0, 100)
		}
		if table.large.favourite.kept.Load() == nil {
			t.Fatal("the run was not kept")
		}
		write()
		if got, want := table.AppendRows(nil, 0, 100), table.AppendRows(table.AppendRows(nil, 0, 99), 99, 100); !bytes.Equal(got, want) {
			t.Fatal("the run is as it was before the write")
		}
	}
}
