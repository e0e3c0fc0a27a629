package resp_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/laurel/laurel/internal/limit"
)

// meanwhile repeats work until the returned function is called.
func meanwhile(work func(round int)) (stop func()) {
	var stopped atomic.Bool
	var running sync.WaitGroup
	running.Go(func() {
		for round := 1; !stopped.Load(); round++ {
			work(round)
		}
	})
	return func() {
		stopped.Store(true)
		running.Wait()
	}
}

func TestMultiIsIsolated(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		reader, writer := s.connect(), s.connectElsewhere()
		writer.script("ZADD a 0 m -> 1\nZADD b 0 m -> 1")
		defer meanwhile(func(int) {
			writer.script("MULTI -> OK\nZINCRBY a 1 m -> QUEUED\nZINCRBY b 1 m -> QUEUED\nEXEC -> [...")
		})()
		for seen := map[string]bool{}; len(seen) < 30; {
			reader.script("MULTI -> OK\nZSCORE a m -> QUEUED\nZSCORE b m -> QUEUED")
			both := reader.do("EXEC")
			if seen[both.text] = true; both.items[0].text != both.items[1].text {
				t.Fatalf("saw half a transaction: %s", both.text)
			}
		}
	})
}

func TestAMultiThatIsTooLargeDoesNothing(t *testing.T) {
	w := newSite(t).connect()
	w.fill("big", limit.MultiRows/10)
	w.script(`
		MULTI -> OK
		ZADD log 1 started -> QUEUED
		ZUNIONSTORE copy 11` + strings.Repeat(" big", 11) + ` -> QUEUED
		DEL big -> QUEUED
		EXEC -> EXECABORT Transaction discarded because of: ZUNIONSTORE would take it past 250000 rows...
		KEYS * -> [big]
		MULTI -> OK
		COPY big copy -> QUEUED
		DEL big -> QUEUED
		EXEC -> [1 1]
		ZCARD copy -> 25000`)
}

// A large ZUNIONSTORE runs in many transactions. It must still lose no write
// to its target, and never show a part of its result.
func TestALargeStoreIsAtomic(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		const members = 6000
		w, other := s.connect(), s.connectElsewhere()
		w.fill("total", members)
		w.script("ZADD total 0 counter -> 1\nZADD day 1 m0 -> 1")
		stop := meanwhile(func(round int) {
			other.script(fmt.Sprintf("ZINCRBY total 1 counter -> %d\nZCARD total -> %d", round, members+1))
		})
		for range 3 {
			w.script(fmt.Sprintf("ZUNIONSTORE total 2 total day -> %d", members+1))
		}
		stop()
		w.script("ZSCORE total m0 -> 3")
		if report := must(s.http().Check(t.Context(), false)); report.Rows != members+2 || len(report.Faults) > 0 {
			t.Errorf("left behind: %+v", report)
		}
	})
}

// scanAll follows a cursor to its end, changing connection at each call, and returns every step-th item.
func scanAll(t *testing.T, wires []*wire, step int, between func(), command ...string) map[string]bool {
	found := map[string]bool{}
	for calls, cursor := 0, "0"; ; calls++ {
		page := wires[calls%len(wires)].do(append(slices.Clone(command), cursor, "COUNT", "2000")...)
		if got := len(page.items[1].items) / step; got > 2010 {
			t.Errorf("%s gave %d at once", command, got)
		}
		for item := range slices.Chunk(page.items[1].items, step) {
			found[item[0].text] = true
		}
		if cursor = page.items[0].text; cursor == "0" {
			if calls == 0 {
				t.Errorf("%s took one call, so its cursor went untested", command)
			}
			return found
		}
		between()
	}
}

func TestScansMissNothingThatStays(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		const n = 6000
		wires := []*wire{s.connect(), s.connectElsewhere()}
		w := wires[0]
		w.fill("set", n)
		for i := range n {
			w.send(encode([]string{"HSET", "m" + strconv.Itoa(i), "f", "v"}))
		}
		for range n {
			w.read()
		}
		churn := func() {
			w.script("ZUNIONSTORE set 1 set WEIGHTS -1 -> 6000") // every member moves
			w.do("HSET", "a", "f", "v")
		}
		members, keys := scanAll(t, wires, 2, churn, "ZSCAN", "set"), scanAll(t, wires, 1, func() { w.do("DEL", "a") }, "SCAN")
		for i := range n {
			if name := "m" + strconv.Itoa(i); !members[name] || !keys[name] {
				t.Fatalf("%s: in ZSCAN %v, in SCAN %v", name, members[name], keys[name])
			}
		}
		if got := len(w.do("KEYS", "*").items); got != n+1 {
			t.Errorf("KEYS gave %d keys", got)
		}
	})
}

func TestALargeScanHonoursCountAndShowsThePresent(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		const n = 6000
		w := s.connect()
		w.fill("set", n)
		w.do("ZSCAN", "set", "0") // what an abandoned scan has listed must serve no other
		w.script("ZADD set 0 late -> 1")
		page := w.do("ZSCAN", "set", "0", "COUNT", "200")
		w.script("ZUNIONSTORE set 1 set WEIGHTS 0 -> 6001")
		found := len(page.items[1].items) / 2
		for calls := 1; page.items[0].text != "0"; calls++ {
			command := []string{"ZSCAN", "set", page.items[0].text, "COUNT", "200"}
			if calls == 5 { // a transaction has no listing, and goes on from the same cursor
				w.script("MULTI -> OK\n" + strings.Join(command, " ") + " -> QUEUED")
				page = w.do("EXEC").items[0]
			} else if page = w.do(command...); len(page.items[1].items) > 2*210 {
				t.Fatalf("%d members at once", len(page.items[1].items)/2)
			}
			for pair := range slices.Chunk(page.items[1].items, 2) {
				if found++; pair[1].text != "0" {
					t.Fatalf("%s has its old score, %s", pair[0].text, pair[1].text)
				}
			}
		}
		if found != n+1 {
			t.Errorf("found %d members", found)
		}
	})
}

// Blocks that arrive together share a commit, which must not show in their replies.
func TestPipelinedMultis(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		w := s.connect()
		w.fill("big", 6000)
		blocks := []struct{ commands, want string }{
			{"ZINCRBY k 1 a,EXPIRE k 100", "OK QUEUED QUEUED [1 1]"},
			{"ZADD k x a,ZINCRBY k 1 a", "OK QUEUED QUEUED [ERR value is not a valid float 2]"},
			{"ZINCRBY k 1 a,COPY big copy", "OK QUEUED QUEUED [3 1]"}, // too large to share
			{"ZINCRBY k 1 a,ZCARD", "OK QUEUED ERR wrong number of arguments for 'zcard' command EXECABORT Transaction discarded because of previous errors."},
			{"MULTI,ZINCRBY k 1 a", "OK ERR MULTI calls can not be nested QUEUED [4]"},
			{"ZINCRBY k 1 a" + strings.Repeat(",ZRANGE big 0 -1", 5) + ",ZINCRBY k 1 a", "OK QUEUED"}, // its replies fill the buffer
			{"ZINCRBY k 1 a,PING", "OK QUEUED QUEUED [7 PONG]"},
		}
		var pipeline string
		for _, block := range blocks {
			pipeline += "MULTI\r\n" + strings.ReplaceAll(block.commands, ",", "\r\n") + "\r\nEXEC\r\n"
		}
		w.send(pipeline)
		for _, block := range blocks {
			var got []string
			for range strings.Count(block.commands, ",") + 3 {
				got = append(got, w.read().text)
			}
			if text := strings.Join(got, " "); !strings.HasPrefix(text, block.want) {
				t.Errorf("%s: %.200s", block.commands, text)
			}
		}
		w.script("ZSCORE k a -> 7")
	})
}

func TestOnlyAClusterBoundsTheChangesOfACommand(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		w := s.connect()
		huge := append([]string{"ZREM", "k"}, slices.Repeat([]string{"a"}, limit.ClusterRows+1)...)
		w.script("ZADD k 1 a -> 1")
		got := w.do(huge...).text
		if !s.clustered {
			if got != "1" {
				t.Error(got)
			}
			return
		}
		if !strings.HasPrefix(got, "ERR ZREM would take one transaction past 250000 changed members") {
			t.Error(got)
		}
		w.script("MULTI -> OK\nZADD k 1 b -> QUEUED")
		w.do(huge[:len(huge)-1]...)
		w.script("EXEC -> EXECABORT Transaction discarded because of: ZREM would take...\nZRANGE k 0 -1 -> [a]")
	})
}

func TestALargeStoreTakesTheRightRows(t *testing.T) {
	w := newSite(t).connect()
	w.fill("k", 12000)
	w.script(`
		ZRANGESTORE part k (1023 11000 BYSCORE LIMIT 1 7000 -> 7000
		ZRANGE part 0 0 -> [m1025]
		ZRANGE part -1 -1 -> [m8024]
		ZINTERSTORE both 2 k part -> 7000
		ZCOUNT both 2050 16048 -> 7000
		ZUNIONSTORE all 3 k none part -> 12000
		ZMSCORE all m0 m1025 m11999 -> [0 2050 11999]`)
}
