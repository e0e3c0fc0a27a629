package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/testserver"
)

func TestFlush(t *testing.T) {
	withAndWithoutTiers(t, func(p *pair) {
		for salt, rows := range []int{50, 3 * smallRows} {
			p.put(p.a, crowd(rows, salt)...)
			p.wantHealthy()
			command(p, p.redis, "FLUSHALL")
			command(p, p.redis, "SCRIPT", "FLUSH")
			p.wantHealthy()

			command(p, p.redis, "FLUSHALL")
			p.put(p.b, scored("first after the flush", salt))
			p.wantHealthy()
		}
	})
}

func TestEvictionOfOneKey(t *testing.T) {
	withAndWithoutTiers(t, func(p *pair) {
		p.put(p.a, crowd(50, 0)...)
		for i, kind := range []string{"members", "order", "scores"} {
			p.wantHealthy()
			command(p, p.redis, "DEL", p.key(kind))
			p.wantHealthy()

			// A write must not make the key anew with only its own row.
			command(p, p.redis, "DEL", p.key(kind))
			p.put(p.a, scored(fmt.Sprint("new", i), 0))
		}
		p.wantHealthy()
	})
}

// save returns a function that takes Redis back to now, as a failover to a stale replica does.
func (p *pair) save() (rollBack func()) {
	dumps := make(map[string]any)
	for _, key := range p.keys("*.*") {
		dumps[key] = command(p, p.redis, "DUMP", key)
	}
	return func() {
		for key, dump := range dumps {
			command(p, p.redis, "RESTORE", key, 0, dump, "REPLACE")
		}
	}
}

func TestStaleReplica(t *testing.T) {
	withAndWithoutTiers(t, func(p *pair) {
		p.put(p.a, crowd(50, 0)...)
		p.wantHealthy()
		rollBack := p.save()
		for salt := range 150 {
			p.put(p.a, crowd(4, salt)...)
		}
		p.wantHealthy()
		rollBack()
		p.wantHealthy()

		// Without the log, the index cannot catch up and has to be rebuilt.
		must(p, p.a.db.TrimLog(p.Context(), 0))
		if n := p.count("laurel_log"); n != 2 {
			p.Fatalf("the log holds %d records, want only the newest commit's two", n)
		}
		rollBack()
		p.wantHealthy()
	})
}

func TestNodeDiesBeforeUpdatingTheIndex(t *testing.T) {
	withAndWithoutTiers(t, func(p *pair) {
		dying := open(p, p.opts)
		dying.lanes.drain()
		for salt := range 3 {
			p.put(dying, crowd(50, salt)...)
			p.wantHealthy()
		}
		p.put(dying, scored("skipped", 1))
		p.put(p.a, scored("after the gap", 2))
		p.wantHealthy()
	})
}

func TestHotMemberThroughTwoNodes(t *testing.T) {
	withAndWithoutTiers(t, func(p *pair) {
		const writers, each = 64, 5
		p.put(p.a, crowd(50, 0)...)
		var wg sync.WaitGroup
		for i := range writers {
			wg.Go(func() {
				for range each {
					if err := p.increment([]*Store{p.a, p.b}[i%2], "hot"); err != nil {
						p.Error(err)
					}
				}
			})
		}
		wg.Wait()
		p.model["hot"] = scored("hot", writers*each)
		p.wantHealthy()
	})
}

func TestRebuildHoldsUpOnlyItsOwnTable(t *testing.T) {
	large := newPair(t, 0)
	small := large.other(2)
	large.put(large.a, crowd(2*smallRows, 0)...)
	small.put(large.a, crowd(20, 0)...)
	large.wantHealthy()
	command(t, large.redis, "FLUSHALL")

	// To the nodes, this looks like a rebuild elsewhere that takes long.
	a := large.a
	release, err := a.redis.Claim(t.Context(), a.key(a.mirror.table(large.ref.TableID).ID))
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	read := func(r store.Reader) error {
		r.Table(large.ref).Before([]byte{0xFF})
		return nil
	}
	for _, err := range []error{a.Update(ctx, func(tx store.Tx) error { return read(tx) }), a.View(ctx, read)} {
		if problem.CodeOf(err) != problem.Unavailable {
			t.Errorf("a rank on the large table gave %v, want a refusal", err)
		}
	}
	large.put(a, scored("written meanwhile", 3))
	small.put(a, scored("written meanwhile", 3))
	must(t, small.compare(a))

	release()
	large.wantHealthy()
}

func TestRedisRestart(t *testing.T) {
	redis := standalone.For(t)
	p := openPair(t, options(t, redis.URL(), mariadb), 0)
	tiered := p.other(2)
	tiered.ref.Hot = 5
	p.put(p.a, crowd(50, 0)...)
	tiered.put(p.a, crowd(50, 0)...)
	p.wantHealthy()

	redis.Kill()
	p.put(p.a, crowd(50, 1)...)
	must(t, tiered.compare(p.b))
	for _, err := range []error{p.compare(p.b), p.b.Ready(t.Context())} {
		if problem.CodeOf(err) != problem.Unavailable {
			t.Errorf("without Redis got %v, want a refusal", err)
		}
	}
	err := p.a.UpdateThenView(t.Context(), func(store.Tx) error { return nil }, func(r store.Reader) error {
		r.Table(p.ref).Get([]byte("m0"))
		return nil
	})
	if !errors.Is(err, errAppliedUnread) {
		t.Errorf("a write whose rank cannot be read gave %v", err)
	}
	must(t, redis.Start())
	p.wantExact()
	tiered.wantHealthy()
}

func TestSentinelFailover(t *testing.T) {
	t.Parallel()
	set := testserver.Sentinel(testserver.Redis).For(t)
	p := openPair(t, options(t, set.URL(), mariadb), 0)
	p.put(p.a, crowd(50, 0)...)
	p.wantHealthy()
	set.Primary.Kill()
	p.put(p.a, crowd(50, 1)...)
	must(t, set.AwaitPrimary(set.Replica))
	p.wantHealthy()
}

func TestUnchangedTopNeedsNoRedis(t *testing.T) {
	p := newPair(t, 0)
	p.put(p.a, crowd(50, 0)...)
	top := func() (page store.Page, err error) {
		err = p.b.View(t.Context(), func(r store.Reader) error {
			r.Table(p.ref).Read(store.Span{Limit: 3}, store.EarlierRows, &page)
			return nil
		})
		return page, err
	}
	before, err := top()
	must(t, err)

	p.b.lanes.drain() // cuts b off from Redis
	p.put(p.a, scored("far behind", 1000))
	after, err := top()
	if must(t, err); !bytes.Equal(after.Rows, before.Rows) || after.Total != 51 || after.High != 51 {
		t.Errorf("after a change behind the top, it is %+v", after)
	}
	p.put(p.a, scored(string(row.First(before.Rows).Member()), 1000))
	if _, err := top(); problem.CodeOf(err) != problem.Unavailable {
		t.Errorf("after the leader fell, the cached top gave %v, want a refusal", err)
	}
}
