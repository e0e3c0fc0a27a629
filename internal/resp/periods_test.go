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

func TestAKeyFollowsThePresentPeriod(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		s.skip(time.Until(time.Now().UTC().Truncate(24 * time.Hour).Add(36 * time.Hour))) // noon, far from a boundary
		s.mustDefine("daily", `{"period":{"every":"day"}}`)
		s.mustDefine("tiers", `{"period":{"every":"day"},"partitions":"exclusive","redis_key":"tier:{partition}"}`)
		w := s.connect()
		w.script("ZADD daily 5 ann 3 bob -> 2\nZADD tier:gold 5 ann -> 1\nKEYS * -> [daily tier:gold]")
		s.skip(24 * time.Hour)
		w.script(`
			ZCARD daily -> 0
			KEYS * -> []
			ZREM daily bob -> 0
			ZINCRBY daily 1 ann -> 1
			ZINCRBY tier:silver 1 ann -> 1
			ZRANGE daily 0 -1 -> [ann]
			KEYS * -> [daily tier:silver]`)
		if ann := must(s.http().Board("daily").Period(client.Previous).Member(t.Context(), "ann")); ann.Score != "5" || ann.Total != 2 {
			t.Errorf("yesterday: %+v", ann)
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
			s.mustDefine(key, `{"closes_at":"2120-01-01T00:00:00Z"}`)
			w.fill(key, members)
			must(s.http().Board(key).ClosePeriod(t.Context(), client.Current))
			w.checkFinal(key, members)
		}

		s.mustDefine("rooms", `{"partitions":"independent","redis_key":"room:{partition}"}`)
		w.fill("room:1", 3)
		must(s.http().Board("rooms").ClosePartition(t.Context(), "1"))
		w.checkFinal("room:1", 3)
		w.script("ZADD room:2 1 m0 -> 1")
	})
}

func TestARollingBoardIsReadOnly(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		s.mustDefine("recent", `{"operator":"best","window":{"length":"2h","step":"1h"}}`)
		must(s.http().Board("recent").Submit(t.Context(), client.Submission{Member: "ann", Score: "4"}))
		w := s.connect()
		w.script("ZRANGE recent 0 -1 WITHSCORES -> [ann 4]\nCOPY recent copy -> 1\nZSCORE copy ann -> 4")
		for _, write := range []string{"ZADD recent 1 bob", "ZINCRBY recent 1 ann", "ZREM recent ann", "ZPOPMIN recent", "ZREMRANGEBYRANK recent 0 -1"} {
			w.script(write + ` -> ERR board "recent" is a rolling window...`)
		}
	})
}
