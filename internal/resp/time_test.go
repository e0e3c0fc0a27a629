package resp_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/laurel/laurel/client"
)

func TestAKeyIsItsBoardsPresentPeriod(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		s.mustDefine("daily", `{"period":{"length":"1d"}}`)
		s.mustDefine("tiers", `{"period":{"length":"1d"},"partitions":"exclusive","redis_key":"tier:{partition}"}`)
		w := s.connect()
		w.script("ZADD daily 1 a 2 b -> 2\nZADD tier:gold 5 a -> 1\nKEYS * -> [daily tier:gold]")
		s.skip(24 * time.Hour)
		w.script(`
			EXISTS daily -> 0
			KEYS * -> []
			ZREM daily a -> 0
			ZINCRBY daily 5 a -> 5
			ZINCRBY tier:silver 1 a -> 1
			ZREVRANGE daily 0 -1 WITHSCORES -> [a 5]
			KEYS * -> [daily tier:silver]`)
		if closed := must(s.http().Board("daily").ClosePeriod(t.Context(), "1")); closed.Total != 2 {
			t.Errorf("the first period closed as %+v", closed)
		}
	})
}

// checkFinal reads and tries to change a closed key that fill gave its members.
func (w *wire) checkFinal(key string, members int) {
	w.t.Helper()
	w.script(fmt.Sprintf(`
		TYPE %[1]s -> zset
		KEYS %[1]s -> [%[1]s]
		ZCARD %[1]s -> %[2]d
		DEL %[1]s -> ERR "%[1]s" belongs...
		ZRANGEBYSCORE %[1]s (0 2 -> [m1 m2]
		ZRANK %[1]s m2 -> 2
		ZRANGE %[1]s 0 1 WITHSCORES -> [m0 0 m1 1]
		ZSCAN %[1]s 0 MATCH m2 -> [0 [m2 2]]
		COPY %[1]s copy REPLACE -> 1
		ZCARD copy -> %[2]d
		ZINTERSTORE sum 2 %[1]s copy -> %[2]d
		ZSCORE sum m2 -> 4
		ZRANGESTORE part %[1]s (0 +inf BYSCORE -> %[3]d
		ZRANGE part 0 0 -> [m1]`, key, members, members-1))
	for _, write := range [][]string{{"ZADD", "9", "m0"}, {"ZINCRBY", "1", "m0"}, {"ZREM", "m0"}, {"ZPOPMAX"}, {"ZREMRANGEBYRANK", "0", "-1"}} {
		if got := w.do(slices.Insert(write, 1, key)...).text; !strings.HasSuffix(got, "is closed, and its standings are final") {
			w.t.Errorf("%s on %s: %s", write[0], key, got)
		}
	}
	w.script("ZCARD " + key + " -> " + strconv.Itoa(members))
}

func TestClosedStandingsAreReadOnly(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		w := s.connect()
		for key, members := range map[string]int{"small": 3, "large": 5100} {
			s.mustDefine(key, `{"closes_at":"2100-01-01T00:00:00Z"}`)
			w.fill(key, members)
			must(s.http().Board(key).ClosePeriod(t.Context(), client.Current))
			w.checkFinal(key, members)
		}

		s.mustDefine("boss", `{"operator":"best","keep":3,"partitions":"independent","redis_key":"boss:{partition}"}`)
		w.fill("boss:dragon", 3)
		w.fill("boss:hydra", 3)
		must(s.http().Board("boss").ClosePartition(t.Context(), "dragon"))
		// A tighter keep trims only what is still open.
		tighter := `{"operator":"best","keep":1,"partitions":"independent","redis_key":"boss:{partition}"}`
		must(s.http().Board("boss").DefineJSON(t.Context(), []byte(tighter), client.DefineOptions{Force: true}))
		w.script("ZRANGE boss:hydra 0 -1 -> [m2]")
		w.checkFinal("boss:dragon", 3)
	})
}

func TestARollingBoardIsReadOnly(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		s.mustDefine("recent", `{"operator":"best","window":{"length":"3h","step":"1h"}}`)
		recent, w := s.http().Board("recent"), s.connect()
		must(recent.Submit(t.Context(), client.Submission{Member: "a", Score: "5"}))
		s.skip(time.Hour)
		must(recent.Submit(t.Context(), client.Submission{Member: "b", Score: "1"}))
		w.script(`
			ZADD recent 1 c -> ERR board "recent" is a rolling window...
			ZINCRBY recent 1 a -> ERR board "recent" is a rolling window...
			ZREMRANGEBYRANK recent 0 -1 -> ERR board "recent" is a rolling window...
			ZREM recent a -> ERR board "recent" is a rolling window...
			ZPOPMAX recent -> ERR board "recent" is a rolling window...
			ZREVRANGE recent 0 -1 WITHSCORES -> [a 5 b 1]
			COPY recent copy -> 1
			ZSCORE copy a -> 5`)
		s.skip(3 * time.Hour)
		eventually(t, "the window moves", func() bool { return w.do("ZCARD", "recent").text == "0" })
	})
}
