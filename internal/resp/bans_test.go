package resp_test

import (
	"testing"

	"github.com/laurel/laurel/client"
)

func TestBansAndDerivedBoards(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		s.mustDefine("points", `{}`)
		s.mustDefine("world", `{"source":{"boards":["points"]}}`)
		c := s.connect()
		c.script(`
			ZADD points 3 ann 2 bob 1 cy 0 di -> 4
			ZADD plain 1 ann 2 bob -> 2
			ZADD solo 5 ann -> 1
			ZADD world 1 ann -> ERR board "world" is derived...
			ZREMRANGEBYRANK points 0 1 -> 2
			ZREVRANGE world 0 -1 -> [ann bob]`)

		must(s.http().Ban(t.Context(), "ann", client.BanTerms{}))
		c.script(`
			ZREVRANGE world 0 -1 -> [bob]
			ZRANGE plain 0 -1 -> [bob]
			ZCARD solo -> 0
			ZADD plain 7 cy 9 ann -> ERR player "ann" is banned
			ZINCRBY plain 1 ann -> ERR player "ann" is banned
			ZADD fresh 1 ann -> ERR player "ann" is banned
			EXISTS fresh -> 0
			RENAME plain renamed -> OK`)

		if err := s.http().Unban(t.Context(), "ann"); err != nil {
			t.Fatal(err)
		}
		c.script(`
			ZREVRANGE world 0 -1 -> [ann bob]
			ZRANGE renamed 0 -1 -> [ann bob]
			ZSCORE solo ann -> 5`)
	})
}
