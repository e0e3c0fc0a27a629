package cluster

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/laurel/laurel/internal/store"
)

func (p *pair) wantInRedis(rows int) {
	p.Helper()
	p.eventually(fmt.Sprintf("Redis holds %d rows", rows), func() bool {
		p.wantExact()
		keys := p.keys("*}:order")
		return len(keys) == 1 && command(p, p.redis, "ZCARD", keys[0]) == int64(rows) && p.a.mirror.table(p.ref.TableID).Suits(p.ref)
	})
	p.wantHealthy()
}

func TestTopIsRefilled(t *testing.T) {
	p := newPair(t, 10)
	p.put(p.a, crowd(100, 0)...)
	p.wantInRedis(10)
	for i := range 30 {
		must(t, []*Store{p.a, p.b}[i%2].Update(t.Context(), func(tx store.Tx) error {
			if member := fmt.Sprint("m", i); i%3 == 0 {
				tx.Edit(p.ref).Delete([]byte(member))
				delete(p.model, member)
			} else {
				p.model[member] = scored(member, i%3*500-500)
				tx.Edit(p.ref).Put(p.model[member])
			}
			return nil
		}))
		p.wantInRedis(10)
	}
}

func TestTiersChangeUnderWrites(t *testing.T) {
	const rows = 5000 // more than one commit lays out
	p := newPair(t, 0)
	p.put(p.a, crowd(rows, 0)...)
	for i, hot := range []int{20, 4000, 4100, 0} {
		p.ref.Hot = hot
		for salt := range 4 {
			p.put([]*Store{p.a, p.b}[salt%2], crowd(100, i+salt)...)
			p.wantExact()
		}
		if hot == 0 {
			hot = rows
		}
		p.wantInRedis(hot)
	}
	p.eventually("the ladders are gone", func() bool { return p.count("laurel_rungs")+p.count("laurel_ranges") == 0 })
}

func TestDeadDataIsReclaimed(t *testing.T) {
	cleared := newPair(t, 10)
	dropped, kept := cleared.other(2), cleared.other(3)
	kept.ref.Hot = 0
	cleared.put(cleared.a, crowd(4500, 0)...)
	kept.put(kept.a, crowd(5, 0)...)
	for _, dropped.ref.Partition = range []string{"east", "west"} {
		dropped.put(dropped.a, crowd(50, 0)...)
	}
	must(t, kept.a.Update(t.Context(), func(tx store.Tx) error {
		for i := range uint64(4500) {
			tx.Put(store.Requests.Key().Uint(i), []byte("x"))
		}
		return nil
	}))
	cleared.wantHealthy()

	must(t, kept.b.Update(t.Context(), func(tx store.Tx) error {
		tx.Edit(cleared.ref).Clear()
		tx.DropBoard(dropped.ref.Board)
		tx.Discard(store.Requests.Key().Uint(1), store.Requests.Key().Uint(4499))
		return nil
	}))
	kept.eventually("the garbage is gone", func() bool { return kept.count("laurel_garbage") == 0 })
	for table, want := range map[string]int{"rows": 5, "tables": 1, "state": 2, "rungs": 0, "ranges": 0} {
		if n := kept.count("laurel_" + table); n != want {
			t.Errorf("laurel_%s holds %d rows, want %d", table, n, want)
		}
	}
	if keys := kept.keys("*.*"); len(keys) != 3 {
		t.Errorf("Redis holds %q, want one index", keys)
	}
	kept.wantHealthy()
}

func TestSweepRemovesOnlyOrphans(t *testing.T) {
	p := newPair(t, 0)
	p.put(p.a, crowd(5, 0)...)
	p.wantHealthy()
	must(t, p.a.redis.Announce(t.Context(), 0xA))
	for _, key := range []string{"{a.1}:order", "{someone else's}"} {
		command(t, p.redis, "SET", p.opts.KeyPrefix+key, "")
	}
	want := p.keys("*")
	for _, key := range []string{"{b.1}:order", fmt.Sprintf("{%x.999}:members", p.a.space())} {
		command(t, p.redis, "SET", p.opts.KeyPrefix+key, "")
	}
	must(t, p.a.sweep(t.Context()))
	if got := p.keys("*"); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("the sweep left %q, want %q", got, want)
	}
}

func TestCheckFindsAndRepairs(t *testing.T) {
	p := newPair(t, 10)
	p.put(p.a, crowd(50, 0)...)
	replaceFirst := func(key string) {
		command(t, p.redis, "ZPOPMIN", key)
		command(t, p.redis, "ZADD", key, 0, "intruder")
	}
	for name, damage := range map[string]func(){
		"missing index": func() { command(t, p.redis, "DEL", p.key("order")) },
		"wrong order":   func() { replaceFirst(p.key("order")) },
		"wrong scores":  func() { replaceFirst(p.key("scores")) },
		"wrong member":  func() { command(t, p.redis, "HSET", p.key("members"), "m0", "intruder") },
		"wrong range":   func() { p.exec("UPDATE laurel_ranges SET n = n + 1 WHERE level = 0") },
		"lost range":    func() { p.exec("DELETE FROM laurel_ranges") },
		"lost rung":     func() { p.exec("DELETE FROM laurel_rungs ORDER BY owner DESC LIMIT 1") },
		"row deleted by hand": func() {
			p.exec("DELETE FROM laurel_rows WHERE k = 'm7'")
			delete(p.model, "m7")
		},
	} {
		p.wantInRedis(10)
		p.eventually("the garbage is gone", func() bool { return p.count("laurel_garbage") == 0 })
		damage()
		if report := p.check(false); len(report.Faults) != 1 {
			t.Fatalf("%s: the check found %q", name, report.Faults)
		}
		if report := p.check(true); len(report.Repaired) != 1 || len(report.Faults) != 0 {
			t.Fatalf("%s: the repair reported %+v", name, report)
		}
	}
	p.wantInRedis(10)
}

func TestCheckFindsNothingUnderWrites(t *testing.T) {
	withAndWithoutTiers(t, func(p *pair) {
		p.put(p.a, crowd(1500, 0)...)
		var stop atomic.Bool
		var wg sync.WaitGroup
		defer wg.Wait()
		defer stop.Store(true)
		wg.Go(func() {
			for salt := 0; !stop.Load(); salt++ {
				if err := p.tryPut(p.a, crowd(20, salt)...); err != nil {
					p.Error(err)
				}
			}
		})
		for range 10 {
			if report := p.check(false); len(report.Faults) > 0 || report.Rows != 1500 {
				p.Fatalf("the check reported %+v", report)
			}
		}
	})
}
