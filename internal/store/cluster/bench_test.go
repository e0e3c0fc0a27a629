package cluster

import (
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/testserver"
)

var (
	benchRows  = flag.Int("bench.rows", 1_000_000, "members in the benchmarks' table")
	benchHot   = flag.Int("bench.hot", 0, "rows of that table that live in Redis; 0 is all")
	benchTies  = flag.Int("bench.scores", 1<<30, "distinct scores to draw from")
	benchMySQL = flag.Bool("bench.mysql", false, "use MySQL in place of MariaDB")
)

const benchClients = 32

// bench is one loaded table. Its submissions raise scores, as most boards' do.
type bench struct {
	*Store
	ref   store.TableRef
	redis *testserver.RedisServer
	clock atomic.Uint64
}

func benchMember(i int) []byte { return fmt.Appendf(nil, "player-%012d", i) }

func (b *bench) anyMember() []byte { return benchMember(rand.IntN(*benchRows)) }

// raise adds to a member's score, and returns the row before and after.
func (b *bench) raise(table store.TableTx, member []byte, by, at uint64) (before, after row.Row) {
	score := uint64(1<<63 - 1)
	if before = table.Get(member); before != nil {
		score = binary.BigEndian.Uint64(before.Score())
	}
	after = row.Append(nil, append(binary.BigEndian.AppendUint64(nil, score-by), 0x80), binary.BigEndian.AppendUint64(nil, at), member, nil)
	table.Put(after)
	return before, after
}

func (b *bench) submitBatch(members [][]byte, withIDs bool) error {
	seed := b.clock.Add(uint64(len(members))) + uint64(time.Now().UnixNano())
	return b.Update(context.Background(), func(tx store.Tx) error {
		random, table := rand.New(rand.NewPCG(seed, 0)), tx.Edit(b.ref)
		table.Warm(members, false)
		for i, member := range members {
			if id := store.Requests.Key().Uint(random.Uint64()).Uint(seed); withIDs && tx.Get(id) == nil {
				tx.Put(id, id[1:9])
			}
			b.raise(table, member, random.Uint64N(uint64(*benchTies)), seed+uint64(i))
		}
		return nil
	})
}

func (b *bench) submit() error {
	member, by := b.anyMember(), rand.Uint64N(uint64(*benchTies))
	var oldKey []byte
	return b.UpdateThenView(context.Background(), func(tx store.Tx) error {
		before, _ := b.raise(tx.Edit(b.ref), member, by, uint64(tx.Stamp(time.Now().UnixNano())))
		if before != nil {
			oldKey = append(oldKey[:0], before.Key()...)
		}
		return nil
	}, func(r store.Reader) error {
		table := r.Table(b.ref)
		table.Len()
		table.Find(member, store.EarlierRows)
		table.Before(oldKey)
		return nil
	})
}

func (b *bench) rank() error {
	member := b.anyMember()
	return b.View(context.Background(), func(r store.Reader) error {
		if found, _ := r.Table(b.ref).Find(member, store.EarlierRows); found == nil {
			return fmt.Errorf("%s has no rank", member)
		}
		return nil
	})
}

var benchPages = sync.Pool{New: func() any { return new(store.Page) }}

func (b *bench) page(span store.Span) error {
	page := benchPages.Get().(*store.Page)
	defer benchPages.Put(page)
	return b.View(context.Background(), func(r store.Reader) error {
		if r.Table(b.ref).Read(span, store.EarlierRows, page); page.Count != span.Limit {
			return fmt.Errorf("got %d rows, want %d", page.Count, span.Limit)
		}
		return nil
	})
}

// load runs op from several clients, and reports its rate in items and its p99.
func load(clients, items int, op func() error) func(*testing.B) {
	return func(b *testing.B) {
		times := make([]time.Duration, b.N)
		var next atomic.Int64
		var wg sync.WaitGroup
		for range clients {
			wg.Go(func() {
				for i := next.Add(1) - 1; i < int64(b.N); i = next.Add(1) - 1 {
					start := time.Now()
					if err := op(); err != nil {
						b.Error(err)
						return
					}
					times[i] = time.Since(start)
				}
			})
		}
		wg.Wait()
		b.ReportMetric(float64(b.N*items)/b.Elapsed().Seconds(), "items/s")
		slices.Sort(times)
		b.ReportMetric(times[b.N*99/100].Seconds()*1000, "p99-ms")
	}
}

func BenchmarkStore(t *testing.B) {
	sql := testserver.SQL(testserver.MariaDB, "--innodb-buffer-pool-size=2G", "--innodb-log-file-size=1G")
	if *benchMySQL {
		sql = testserver.SQL(testserver.MySQL, "--innodb-buffer-pool-size=2G", "--innodb-redo-log-capacity=1G")
	}
	b := &bench{redis: testserver.Standalone(testserver.Redis8).For(t), ref: store.TableRef{TableID: store.TableID{Board: 1}, Hot: *benchHot}}
	b.Store = open(t, options(t, b.redis.URL(), sql))
	for first := 0; first < *benchRows; first += 10_000 {
		var members [][]byte
		for i := first; i < min(first+10_000, *benchRows); i++ {
			members = append(members, benchMember(i))
		}
		must(t, b.submitBatch(members, false))
	}
	batch := func(withIDs bool) func() error {
		return func() error {
			members := make([][]byte, 1000)
			for i := range members {
				members[i] = b.anyMember()
			}
			return b.submitBatch(members, withIDs)
		}
	}

	t.Run("Rank", load(benchClients, 1, b.rank))
	t.Run("Around", load(benchClients, 1, func() error {
		return b.page(store.Span{Anchor: store.AtMember, At: b.anyMember(), Offset: -3, Limit: 7, Inward: true})
	}))
	t.Run("Top100", load(benchClients, 1, func() error { return b.page(store.Span{Limit: 100}) }))
	t.Run("Submit", load(benchClients, 1, b.submit))
	t.Run("SubmitOneClient", load(1, 1, b.submit))
	t.Run("Batch", load(4, 1000, batch(false)))
	t.Run("BatchWithIDs", load(4, 1000, batch(true)))
	t.Run("RankOneClient", load(1, 1, b.rank))
	t.Run("Rebuild", func(t *testing.B) {
		for t.Loop() {
			t.StopTimer()
			command(t, b.redis, "FLUSHALL", "SYNC")
			t.StartTimer()
			must(t, b.mend(b.ref).wait(t.Context(), time.Now().Add(time.Hour)))
		}
	})
}
