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

func TestCommandsOnWhatABanHides(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		s.mustDefine("points", `{}`)
		s.mustDefine("guilds", `{"subject":"group"}`)
		c := s.connect()
		c.script(`
			ZADD points 3 7 2 bob -> 2
			ZADD plain 3 7 2 bob -> 2
			ZADD guilds 1 6 2 7 3 8 -> 3`)
		must(s.http().Ban(t.Context(), "7", client.BanTerms{}))
		c.script(`
			ZUNIONSTORE union 1 guilds -> 2
			ZRANGE union 0 -1 -> [6 8]
			ZREM plain 7 -> 0
			ZREMRANGEBYRANK points 0 -1 -> 1`)
		if err := s.http().Unban(t.Context(), "7"); err != nil {
			t.Fatal(err)
		}
		c.script(`
			ZRANGE plain 0 -1 -> [bob]
			ZCARD points -> 0`)
	})
}
