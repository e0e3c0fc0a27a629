package resp_test

import (
	"testing"
	"time"

	"github.com/laurel/laurel/client"
)

func TestAKeyIsItsBoardsPresentPeriod(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		s.mustDefine("daily", `{"period":{"length":"1d"}}`)
		w := s.connect()
		w.script(`ZADD daily 1 a 2 b -> 2`)
		s.skip(24 * time.Hour)
		w.script(`
			EXISTS daily -> 0
			ZREM daily a -> 0
			ZINCRBY daily 5 a -> 5
			ZREVRANGE daily 0 -1 WITHSCORES -> [a 5]`)
		if closed := must(s.http().Board("daily").ClosePeriod(t.Context(), "1")); closed.Total != 2 {
			t.Errorf("the first period closed as %+v", closed)
		}
	})
}

func TestClosedStandingsAreReadOnly(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		s.mustDefine("event", `{"closes_at":"2100-01-01T00:00:00Z"}`)
		s.mustDefine("boss", `{"operator":"best","keep":3,"partitions":"independent","redis_key":"boss:{partition}"}`)
		w := s.connect()
		w.script(`
			ZADD event 1 a 2 b 3 c -> 3
			ZADD boss:dragon 1 a 2 b 3 c -> 3
			ZADD boss:hydra 1 a 2 b 3 c -> 3`)
		must(s.http().Board("event").ClosePeriod(t.Context(), "current"))
		must(s.http().Board("boss").ClosePartition(t.Context(), "dragon"))
		// A tighter keep trims only what is still open.
		tighter := `{"operator":"best","keep":1,"partitions":"independent","redis_key":"boss:{partition}"}`
		must(s.http().Board("boss").DefineJSON(t.Context(), []byte(tighter), client.DefineOptions{Force: true}))
		w.script(`ZRANGE boss:hydra 0 -1 -> [c]`)

		for _, key := range []string{"event", "boss:dragon"} {
			w.script(`
				ZADD ` + key + ` 9 d -> ERR...
				ZINCRBY ` + key + ` 9 a -> ERR...
				ZREM ` + key + ` a -> ERR...
				ZPOPMAX ` + key + ` -> ERR...
				ZREMRANGEBYRANK ` + key + ` 0 -1 -> ERR...
				ZREMRANGEBYSCORE ` + key + ` -inf +inf -> ERR...
				DEL ` + key + ` -> ERR...
				TYPE ` + key + ` -> zset
				ZCARD ` + key + ` -> 3
				ZREVRANGE ` + key + ` 0 -1 WITHSCORES -> [c 3 b 2 a 1]
				ZRANGEBYSCORE ` + key + ` (1 +inf -> [b c]
				ZREVRANK ` + key + ` a -> 2
				ZSCORE ` + key + ` b -> 2
				ZUNIONSTORE copy 1 ` + key + ` -> 3
				KEYS ` + key + ` -> [` + key + `]`)
		}
	})
}

func TestARollingBoardIsReadOnly(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		s.mustDefine("recent", `{"operator":"add","window":{"length":"3h","step":"1h"}}`)
		recent, w := s.http().Board("recent"), s.connect()
		must(recent.Submit(t.Context(), client.Submission{Member: "a", Score: "5"}))
		s.skip(time.Hour)
		must(recent.Submit(t.Context(), client.Submission{Member: "b", Score: "1"}))
		w.script(`
			ZADD recent 1 c -> ERR board "recent" is a rolling window...
			ZREM recent a -> ERR board "recent" is a rolling window...
			ZPOPMAX recent -> ERR board "recent" is a rolling window...
			ZREVRANGE recent 0 -1 WITHSCORES -> [a 5 b 1]`)
		s.skip(3 * time.Hour)
		eventually(t, "the window moves", func() bool { return w.do("ZCARD", "recent").text == "0" })
	})
}
