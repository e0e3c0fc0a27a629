package resp_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/testserver"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the differential tests")
	rounds = flag.Int("rounds", 1000, "the pipelines that a differential test sends to the embedded store")
)

// twins sends the same bytes to Laurel and to Redis.
type twins struct {
	t             *testing.T
	laurel, redis *wire
}

func newTwins(t *testing.T, s *site, protocol string) twins {
	both := twins{t, s.connect(), dial(t, testserver.Standalone(testserver.Redis8, "--databases", "1").Shared(t).Addr)}
	both.redis.script("FLUSHALL -> OK")
	for _, key := range both.laurel.do("KEYS", "*").items {
		both.laurel.do("DEL", key.text)
	}
	both.laurel.do("HELLO", protocol)
	both.redis.do("HELLO", protocol)
	return both
}

func (both twins) compare(pipeline ...[]string) {
	both.t.Helper()
	text := encode(pipeline...)
	both.laurel.send(text)
	both.redis.send(text)
	for i, args := range pipeline {
		if got, want := canonical(args[0], both.laurel.read()), canonical(args[0], both.redis.read()); got != want {
			both.t.Fatalf("%.400q\nLaurel %.600q\nRedis  %.600q\nafter %.100q", args, got, want, pipeline[max(0, i-12):i])
		}
	}
}

func unordered(name string) bool {
	return slices.Contains([]string{"KEYS", "SCAN", "ZSCAN"}, strings.ToUpper(name))
}

// canonical returns a reply's bytes, sorting the lists whose order Redis leaves open.
func canonical(name string, r reply) string {
	if !unordered(name) || len(r.items) == 0 {
		return r.raw
	}
	head, list, width := "", r, 1
	if !strings.EqualFold(name, "KEYS") {
		head, list = r.items[0].raw, r.items[1]
	}
	if strings.EqualFold(name, "ZSCAN") {
		width = 2
	}
	var items []string
	for item := range slices.Chunk(list.items, width) {
		items = append(items, item[0].raw+item[width-1].raw)
	}
	slices.Sort(items)
	return head + strings.Join(items, "")
}

func TestRandomCommandsGetRedisReplies(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		pipelines := *rounds
		if s.clustered {
			pipelines /= 20
		}
		for _, protocol := range []uint64{2, 3} {
			both, g := newTwins(t, s, fmt.Sprint(protocol)), generator{rand.New(rand.NewPCG(*seed, protocol))}
			for range pipelines {
				var pipeline [][]string
				for range 1 + g.IntN(24) {
					pipeline = append(pipeline, g.command())
				}
				if g.IntN(5) == 0 {
					pipeline = slices.DeleteFunc(pipeline, func(args []string) bool { return unordered(args[0]) })
					pipeline = slices.Concat([][]string{{"MULTI"}}, pipeline, [][]string{{g.pick("EXEC", "EXEC", "EXEC", "DISCARD")}})
				}
				both.compare(pipeline...)
			}
		}
	})
}

func TestFloatsPrintAsInRedis(t *testing.T) {
	both, g := newTwins(t, newSite(t), "3"), generator{rand.New(rand.NewPCG(*seed, 0))}
	for range *rounds / 10 {
		var pipeline [][]string
		for range 250 {
			pipeline = append(pipeline, []string{"ZADD", "k", strconv.FormatFloat(g.float(), 'g', 17, 64), "m"}, []string{"ZSCORE", "k", "m"})
		}
		both.compare(pipeline...)
	}
}

func TestLargeResultsMatchRedis(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		both, g := newTwins(t, s, "2"), generator{rand.New(rand.NewPCG(*seed, 0))}
		for i, key := range []string{"a", "b"} {
			args := []string{"ZADD", key}
			for range 6500 + 500*i {
				args = append(args, fmt.Sprint(float64(1+g.IntN(5000))/7), fmt.Sprint("m", g.IntN(30_000)))
			}
			both.compare(args)
		}
		both.compare([]string{"EXPIREAT", "a", "4000000000"}, []string{"HSET", "h", "f", "v"})
		for line := range strings.Lines(`COPY a c
			COPY b c
			ZINTERSTORE c 2 a b WEIGHTS 0.1 3
			ZINTERSTORE c 2 a nothing
			ZRANGESTORE h b +inf (5 BYSCORE REV LIMIT 3 5500
			ZUNIONSTORE a 2 a b AGGREGATE MAX
			ZREMRANGEBYRANK a 10 -1001`) {
			both.compare(strings.Fields(line))
			for _, key := range []string{"a", "c", "h"} {
				both.compare([]string{"ZRANGE", key, "0", "-1", "WITHSCORES"}, []string{"EXPIRETIME", key}, []string{"TYPE", key})
			}
		}
	})
}

func TestConnectionCommandsGetRedisReplies(t *testing.T) {
	both := newTwins(t, newSite(t), "2")
	for line := range strings.Lines(`PING a b
		SELECT 1
		SELECT x
		HELLO 4
		HELLO x
		HELLO 3 nonsense
		CLIENT
		CLIENT GETNAME
		CLIENT SETNAME é
		CLIENT SETNAME app
		CLIENT GETNAME
		CLIENT SETNAME
		CLIENT SETINFO lib-name x
		CLIENT SETINFO lib-ver é
		CLIENT SETINFO colour x
		CONFIG GET
		CONFIG GET databases nothing
		COMMAND INFO nothing
		AUTH a b c
		EXEC
		DISCARD
		MULTI
		MULTI
		EXEC
		MULTI
		EXEC now
		EXEC
		ZADD k 1 a
		EXPIRE k 1000
		TTL k
		TTL nothing
		COPY k j DB 1
		SCAN x
		SCAN 0 COUNT 0
		SCAN 0 NOVALUES
		QUIT`) {
		both.compare(strings.Fields(line))
	}
}

func TestInlineAndMalformedInputGetRedisReplies(t *testing.T) {
	s := newSite(t)
	for _, input := range []string{
		"\r\n\n  ECHO   a\n", `ECHO "a\x41\n\q\"\x4"` + "\r\n", `ECHO 'a\'b\n'` + "\r\n", `ECHO a"b c"` + "\n", "ECHO \"\"\n",
		"*0\r\n*-1\r\nPING\r\n", `ECHO "a` + "\n", `ECHO "a"b` + "\n", "PING\r\n*x\r\n", "*1\r\n:1\r\n", "*1\r\n$-1\r\n", "*1\r\n$01\r\n",
	} {
		both := newTwins(t, s, "2")
		both.laurel.send(input + "QUIT\r\n")
		both.redis.send(input + "QUIT\r\n")
		if got, want := both.laurel.remainder(), both.redis.remainder(); got != want {
			t.Errorf("%q\nLaurel %q\nRedis  %q", input, got, want)
		}
	}
}
