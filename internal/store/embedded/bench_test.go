package embedded

import (
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

var (
	benchMembers = flag.Int("members", 1_000_000, "members of the board under benchmark")
	storedIDs    = flag.Int("stored-ids", 1_000_000, "request ids stored before BenchmarkRequestIDs")
)

var arena = store.TableRef{TableID: store.TableID{Board: 1}}

// player makes rows as a default board has them: 8 bytes of score, a tie and a 19-byte id.
type player struct {
	id  [19]byte
	key [16]byte
	row []byte
}

func (p *player) member(n int) []byte {
	copy(p.id[:], "player:")
	for i := len(p.id) - 1; i >= len("player:"); i, n = i-1, n/10 {
		p.id[i] = byte('0' + n%10)
	}
	return p.id[:]
}

func (p *player) scored(member []byte, stamp int64) row.Row {
	binary.BigEndian.PutUint64(p.key[:], rand.Uint64N(1e9))
	binary.BigEndian.PutUint64(p.key[8:], uint64(stamp))
	p.row = row.Append(p.row[:0], p.key[:8], p.key[8:], member, nil)
	return p.row
}

// fill puts members into tables of the given size.
func fill(tb testing.TB, s *Store, members, tableSize int) {
	tb.Helper()
	var p player
	for from := 0; from < members; from += 10_000 {
		must(tb, s.Update(context.Background(), func(tx store.Tx) error {
			var table store.TableTx
			for n := from; n < min(from+10_000, members); n++ {
				if ref := arena; table == nil || n%tableSize == 0 {
					if tableSize < members {
						ref.Partition = fmt.Sprint("group-", n/tableSize)
					}
					table = tx.Edit(ref)
				}
				table.Put(p.scored(p.member(n), tx.Stamp(0)))
			}
			return nil
		}))
	}
}

// rescore returns a transaction that gives so many random members a new score.
func rescore(rows int) func(store.Tx) error {
	players, members := make([]player, rows), make([][]byte, rows)
	return func(tx store.Tx) error {
		for i := range players {
			members[i] = players[i].member(rand.IntN(*benchMembers))
		}
		table := tx.Edit(arena)
		table.Warm(members, false)
		for i, member := range members {
			table.Put(players[i].scored(member, tx.Stamp(0)))
		}
		return nil
	}
}

func filled(b *testing.B) *Store {
	s := open(b, b.TempDir(), Options{})
	fill(b, s, *benchMembers, *benchMembers)
	return s
}

// BenchmarkCommit times a row, with 50 writers that each wait for their last transaction.
func BenchmarkCommit(b *testing.B) {
	s := filled(b)
	for _, rows := range []int{1, 32} {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			b.ReportAllocs()
			first := s.lastCommit()
			var done atomic.Int64
			var writers sync.WaitGroup
			for range 50 {
				writers.Go(func() {
					for write := rescore(rows); done.Add(int64(rows)) < int64(b.N+rows); {
						if err := s.Update(context.Background(), write); err != nil {
							b.Error(err)
						}
					}
				})
			}
			writers.Wait()
			b.ReportMetric(float64(b.N)/float64(s.lastCommit()-first), "rows/commit")
		})
	}
}

func BenchmarkView(b *testing.B) {
	s := filled(b)
	var p player
	b.ReportAllocs()
	for b.Loop() {
		must(b, s.View(context.Background(), func(r store.Reader) error {
			r.Table(arena).Find(p.member(rand.IntN(*benchMembers)), store.EarlierRows)
			return nil
		}))
	}
}

// BenchmarkRequestIDs times a row of a batched submit whose id is looked for in two buckets and stored.
func BenchmarkRequestIDs(b *testing.B) {
	const batchRows = 1000
	key, content := store.Requests.Key(), make([]byte, 12)
	id := func(bucket uint32, hash uint64) store.Key {
		return store.Key(binary.BigEndian.AppendUint32(append(key[:1], 1), bucket)).Uint(hash).Uint(rand.Uint64())
	}
	s := filled(b)
	// Stored in key order, which is quick and leaves them as compaction would in the end.
	perBucket := uint64(*storedIDs / 2)
	for from := uint64(0); from < 2*perBucket; from += 10 * batchRows {
		must(b, s.Update(context.Background(), func(tx store.Tx) error {
			for n := from; n < from+10*batchRows; n++ {
				tx.Put(id(uint32(n/perBucket), n%perBucket*(math.MaxUint64/perBucket)), content)
			}
			return nil
		}))
	}
	must(b, s.db.Compact(context.Background(), store.Requests.Key(), store.Requests.Key().PrefixEnd(), false))
	for worn := holds(s, func() bool { return s.filter.room < 0 }); worn(); {
		time.Sleep(10 * time.Millisecond)
	}
	scores := rescore(batchRows)
	for n := 0; b.Loop(); n++ {
		if n%batchRows > 0 {
			continue
		}
		must(b, s.Update(context.Background(), func(tx store.Tx) error {
			for range batchRows {
				if hash := rand.Uint64(); tx.Get(id(0, hash)) == nil && tx.Get(id(1, hash)) == nil {
					tx.Put(id(1, hash), content)
				}
			}
			return scores(tx)
		}))
	}
	b.ReportMetric(float64(s.db.Metrics().BlockCache.Size>>20), "cache-MiB")
}

// BenchmarkRestart opens what a crash leaves at the worst time, just before a checkpoint is due.
func BenchmarkRestart(b *testing.B) {
	s := filled(b)
	s.checkpointing.Lock()
	defer s.checkpointing.Unlock()
	must(b, s.checkpoint(context.Background()))
	for write := rescore(1000); !s.journal.overgrown(minJournalBytes); {
		must(b, s.Update(context.Background(), write))
	}
	time.Sleep(time.Second) // for Pebble's files to settle
	for b.Loop() {
		b.StopTimer()
		crashed := b.TempDir()
		must(b, os.CopyFS(crashed, os.DirFS(s.dir.root)))
		runtime.GC()
		b.StartTimer()
		reopened := open(b, crashed, Options{})
		b.StopTimer()
		must(b, reopened.Close())
		b.StartTimer()
	}
}

// BenchmarkMemory reports the live heap for a member, in one table and in tables of 20.
func BenchmarkMemory(b *testing.B) {
	for _, size := range []int{*benchMembers, 20} {
		b.Run(fmt.Sprint("table=", size), func(b *testing.B) {
			for b.Loop() {
				var before, after runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&before)
				s := open(b, b.TempDir(), Options{})
				fill(b, s, *benchMembers, size)
				must(b, s.Close())
				runtime.GC()
				runtime.ReadMemStats(&after)
				b.ReportMetric(float64(after.HeapAlloc-before.HeapAlloc)/float64(s.tables.rows), "B/member")
			}
		})
	}
}
