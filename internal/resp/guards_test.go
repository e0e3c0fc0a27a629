package resp_test

import (
	"testing"
)

func TestGuardsHoldOnThisPort(t *testing.T) {
	onBothStores(t, func(_ *testing.T, s *site) {
		s.mustDefine("signed", `{"guard":{"signed":true}}`)
		s.mustDefine("cup", `{"guard":{"rate":"3/d","max_jump":100}}`)
		s.connect().script(`
			ZADD signed 1 a -> NOPERM board "signed" takes only signed scores...
			ZINCRBY signed 1 a -> NOPERM board "signed" takes only signed scores...
			ZADD cup 1 a 1 a -> ERR board "cup" has a guard...
			ZADD cup 1 a 2 b -> 2
			ZADD cup CH 500 a -> 0
			ZINCRBY cup 500 a -> 1
			ZINCRBY cup 500 new -> 0
			ZADD cup 9 b 9 a -> ERR board "cup" takes 3/d...
			ZADD cup NX 3 c 9 a -> 1
			ZRANGE cup 0 -1 WITHSCORES -> [a 1 b 2 c 3]`)
	})
}
