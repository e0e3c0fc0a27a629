package ranktree

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/laurel/laurel/internal/row"
)

var benchMembers = flag.Int("members", 1_000_000, "size of the tables that benchmarks use")

// workload draws rows as a default board or a Redis-style board stores them.
type workload struct {
	name  string
	redis bool
	// perScore is how many members share a score. With 0, each score beats all before it.
	perScore int
}

var workloads = []workload{
	{"default/uniform", false, 1},
	{"default/ties100", false, 100},
	{"default/ties100k", false, 100_000},
	{"default/rising", false, 0},
	{"redis/uniform", true, 1},
	{"redis/ties10", true, 10},
	{"redis/ties1000", true, 1000},
	{"redis/ties100k", true, 100_000},
}

// load is a table under a workload, with a batch of requests for it.
type load struct {
	reader Reader
	writer Writer
	workload
	rng     *rand.Rand
	table   *Table
	size    int
	step    int
	space   []byte
	rows    []row.Row
	members [][]byte
}

func newLoad(w workload, size int) *load {
	l := &load{workload: w, rng: rand.New(rand.NewPCG(1, 2)), table: New(), size: size}
	for id := range size {
		l.space = l.appendRow(l.space[:0], id)
		l.table.Put(l.space)
	}
	return l
}

func (l *load) appendRow(dst []byte, id int) []byte {
	l.step++
	score := l.step
	if l.perScore > 0 {
		score = l.rng.IntN(max(l.size/l.perScore, 1))
	}
	member := []byte("member:000000000000")
	for i := len(member) - 1; id > 0; i, id = i-1, id/10 {
		member[i] += byte(id % 10)
	}
	if l.redis {
		return row.Append(dst, floatScore(score), nil, row.AppendReversed(make([]byte, 0, 20), member), nil)
	}
	return row.Append(dst, intScore(score), stamp(l.step), member, nil)
}

// draw prepares n requests for random members.
func (l *load) draw(n int) {
	l.space, l.rows, l.members = l.space[:0], l.rows[:0], l.members[:0]
	for range n {
		l.space = l.appendRow(l.space, l.rng.IntN(l.size))
	}
	for r := range row.All(l.space) {
		l.rows, l.members = append(l.rows, r), append(l.members, r.Member())
	}
}

func (l *load) update(warm bool) {
	if warm {
		l.writer.PutAll(l.table, l.rows)
		return
	}
	for _, r := range l.rows {
		l.table.Put(r)
	}
}

func (l *load) rank(warm bool) {
	l.reader.Reset(l.table)
	for members := range slices.Chunk(l.members, lookahead) {
		if warm {
			l.reader.Warm(members, true)
		}
		for _, member := range members {
			l.reader.Position(member)
		}
	}
}

// batches times run, for each request. Drawing the requests is timed too: see "draw".
func (l *load) batches(size int, run func()) func(*testing.B) {
	return func(b *testing.B) {
		b.ReportAllocs()
		for done := 0; done < b.N; done += size {
			l.draw(size)
			run()
		}
	}
}

func (l *load) pages(starts int) func(*testing.B) {
	return func(b *testing.B) {
		for b.Loop() {
			from := l.rng.IntN(starts)
			l.space = l.table.AppendRows(l.space[:0], from, from+100)
		}
	}
}

func BenchmarkTable(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			l := newLoad(w, *benchMembers)
			b.Run("draw", l.batches(32, func() {}))
			b.Run("update", l.batches(32, func() { l.update(false) }))
			b.Run("rank", l.batches(32, func() { l.rank(false) }))
			for _, size := range []int{32, 800} {
				b.Run(fmt.Sprint("warmUpdate", size), l.batches(size, func() { l.update(true) }))
				b.Run(fmt.Sprint("warmRank", size), l.batches(size, func() { l.rank(true) }))
			}
			b.Run("topPage", l.pages(1))
			b.Run("deepPage", l.pages(l.size-100))
			b.Run("denseUpdate", func(b *testing.B) {
				l.table.IndexScores()
				b.ResetTimer()
				l.batches(32, func() { l.update(false) })(b)
			})
		})
	}
}

func BenchmarkBuilder(b *testing.B) {
	table := newLoad(workloads[0], *benchMembers).table
	rows := table.AppendRows(nil, 0, table.Len())
	for b.Loop() {
		builder := NewBuilder(table.Len())
		for r := range row.All(rows) {
			if err := builder.Add(r); err != nil {
				b.Fatal(err)
			}
		}
		builder.Table()
	}
}

func heapBytes() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkMemory measures a table after as many updates as it has members.
func BenchmarkMemory(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			for b.Loop() {
				before := heapBytes()
				l := newLoad(w, *benchMembers)
				for range l.size / 100 {
					l.draw(100)
					l.update(true)
				}
				b.ReportMetric((heapBytes()-before)/float64(l.table.Len()), "B/member")
			}
		})
	}
}

func BenchmarkSmallTables(b *testing.B) {
	tables := make([]*Table, 10_000)
	for b.Loop() {
		clear(tables)
		before := heapBytes()
		for i := range tables {
			l := newLoad(workloads[0], 20)
			l.draw(20)
			l.update(false)
			tables[i] = l.table
		}
		b.ReportMetric((heapBytes()-before)/float64(len(tables)), "B/table")
	}
}
