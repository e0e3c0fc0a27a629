package resp_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/server"
)

func TestDefinedBoards(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		s.mustDefine("exact", `{"operator":"add"}`)
		s.mustDefine("race", `{"operator":"best","keep":3,"fields":[{"name":"seconds","order":"asc","decimals":2,"min":1}]}`)
		s.mustDefine("peak", `{"fields":[{"name":"height","operator":"max"}]}`)
		s.mustDefine("duo", `{"fields":[{"name":"wins"},{"name":"goals"}]}`)
		s.mustDefine("names", `{"ties":"id_asc"}`)
		must(s.http().Board("duo").Submit(t.Context(), client.Submission{Member: "ann", Fields: client.Values{{Field: "wins", Number: "3"}, {Field: "goals", Number: "9"}}}))
		s.connect().script(`
			EXISTS exact -> 0
			ZADD exact 85000.0 m 8.5E4 z 85000 a -> 3
			ZADD exact CH 85000 m -> 0
			ZREVRANGE exact 0 -1 -> [m z a]
			ZRANGE exact 0 -1 -> [a z m]
			ZRANK exact m -> 2
			ZADD exact 9007199254740993 a 9007199254740992 z -> 0
			ZREVRANGE exact 0 1 WITHSCORES -> [a 9007199254740993 z 9007199254740992]
			ZCOUNT exact (9007199254740992 +inf -> 1
			ZCOUNT exact 84999.5 (85000.5 -> 1
			ZCOUNT exact (-1e30 (1e30 -> 3
			ZCOUNT exact (+inf +inf -> 0
			ZINCRBY exact 1 a -> 9007199254740994
			ZINCRBY exact 9223372036854775807 a -> ERR score 9007199254740994 plus 9223372036854775807 overflows...
			ZADD exact GT INCR 9223372036854775807 a -> ERR score...
			ZADD exact GT INCR -1 a -> nil
			ZADD exact LT CH 9007199254740993 a 9007199254740993 z -> 1
			ZADD exact XX 1 new -> 0
			ZADD exact 1 new 1.5 m -> ERR 1.5 has 1 decimal...
			ZADD exact inf new -> ERR score "inf" is not a number
			ZSCORE exact new -> nil
			ZRANGEBYLEX exact - + -> ERR board "exact" orders equal scores by time...
			COPY exact rounded -> ERR score 9007199254740993 of board "exact" would be rounded...
			DEL exact -> ERR "exact" belongs to the defined board...
			EXPIRE exact 10 -> ERR "exact" belongs...
			RENAME exact other -> ERR "exact" belongs...
			ZUNIONSTORE exact 1 race -> ERR "exact" belongs...
			ZADD plain 1 a -> 1
			RENAME plain exact -> ERR "exact" belongs...
			DEL plain exact -> ERR "exact" belongs...
			EXISTS plain exact -> 2
			TTL exact -> -1
			HGETALL exact -> WRONGTYPE...
			ZREMRANGEBYRANK exact 0 -1 -> 3
			TYPE exact -> none
			ZADD exact 0.5 a -> ERR 0.5 has 1 decimal...

			ZADD race 9.5 a 9.5 b 12 c -> 3
			ZADD race CH 10 a 9.25 c 20 d -> 1
			ZADD race 9.3 d -> 1
			ZRANGE race 0 -1 WITHSCORES -> [c 9.25 d 9.3 a 9.5]
			ZREVRANK race c -> 2
			ZREVRANGEBYSCORE race +inf (9.25 LIMIT 1 5 -> [d]
			ZADD race 0.5 e -> ERR the value 0.5 is below the min...
			ZINCRBY race 1 a -> ERR board "race" keeps each member's best score...
			COPY race times -> 1
			ZRANGE times 0 -1 WITHSCORES -> [c 9.25 d 9.3 a 9.5]
			ZPOPMIN race -> [c 9.25]

			ZADD peak 5 a 3 a -> 1
			ZSCORE peak a -> 5
			ZSCORE duo ann -> 3
			ZADD duo 1 bob -> ERR board "duo" has 2 fields, so it is read-only...
			ZREM duo ann -> ERR board "duo" has 2 fields...
			ZPOPMAX duo -> ERR board "duo" has 2 fields...
			ZREMRANGEBYSCORE duo -inf +inf -> ERR board "duo" has 2 fields...

			ZADD names 0 b 0 a 0 c 0 ab -> 4
			ZRANGEBYLEX names (a [b -> [ab b]
			ZREVRANGEBYLEX names + [ab -> [c b ab]
			ZADD names 1 d -> 1
			ZLEXCOUNT names - + -> ERR a range of ids needs all members to have the same score...

			ZADD plain 1 "\xff" -> ERR member "\xff" is not UTF-8
			ZCARD "\xff" -> ERR key "\xff" is not UTF-8
			EVALSHA x 0 -> ERR Laurel runs no Lua...
			EVAL x 0 -> ERR unknown command 'EVAL': Laurel runs no Lua...`)
	})
}

func TestASortedSetIsABoard(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		w, board := s.connect(), s.http().Board("k")
		w.script("ZADD k 1.5 a inf b -> 2")
		must(board.Submit(t.Context(), client.Submission{Member: "c", Score: "1.5"}))
		if c := must(board.Member(t.Context(), "c")); c.Rank != 2 || c.Total != 3 {
			t.Errorf("over HTTP: %+v", c)
		}
		w.script("ZPOPMAX k 5 -> [b inf c 1.5 a 1.5]")
		if _, err := board.Definition(t.Context()); !errors.Is(err, client.ErrNoBoard) {
			t.Errorf("an emptied set: %v", err)
		}
	})
}

func TestRedisKeys(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		s.mustDefine("tiers", `{"partitions":"exclusive","redis_key":"rank:{partition}:top"}`)
		s.mustDefine("arena", `{"redis_key":"game:arena"}`)
		w := s.connect()
		w.script(`
			ZADD rank:silver:top 5 ann 6 bob -> 2
			ZADD rank:gold:top XX 9 ann -> 0
			ZINCRBY rank:gold:top 2 ann -> 7
			ZRANGE rank:silver:top 0 -1 -> [bob]
			ZADD rank:gold:top NX 1 bob -> 1
			ZADD game:arena 1 ann -> 1
			ZSCORE arena ann -> 1
			ZADD rank:free 1 a -> 1
			KEYS * -> [game:arena rank:free rank:gold:top]
			SCAN 0 MATCH rank:g* TYPE zset -> [0 [rank:gold:top]]
			EXISTS rank:gold:top rank:silver:top tiers -> 1
			TYPE rank:gold:top -> zset
			ZCARD tiers -> ERR board "tiers" has partitions...
			ZCARD rank:..:top -> ERR partition cannot be...
			DEL rank:gold:top -> ERR "rank:gold:top" belongs to the defined board "tiers"...
			RENAME rank:free rank:new:top -> ERR "rank:new:top" belongs...`)
		if ann := must(s.http().Board("tiers").Member(t.Context(), "ann")); ann.Partition != "gold" {
			t.Errorf("over HTTP: %+v", ann)
		}

		for _, clash := range []struct{ id, definition, want string }{
			{"other", `{"partitions":"independent","redis_key":"ra{partition}p"}`, `overlaps that of board "tiers"`},
			{"other", `{"redis_key":"rank:x:top"}`, `overlaps that of board "tiers"`},
			{"other", `{"partitions":"independent","redis_key":"game:{partition}"}`, `overlaps that of board "arena"`},
			{"other", `{"partitions":"independent","redis_key":"{partition}:free"}`, `covers the id of board "rank:free"`},
			{"other", `{"redis_key":"tiers"}`, `covers the id of board "tiers"`},
			{"rank:x:top", `{}`, `is a key of board "tiers"`},
		} {
			if err := s.define(clash.id, clash.definition); !errors.Is(err, client.ErrConflict) || !strings.Contains(err.Error(), clash.want) {
				t.Errorf("%s %s: %v", clash.id, clash.definition, err)
			}
		}

		s.mustDefine("tiers", `{"partitions":"exclusive","redis_key":"tier:{partition}"}`)
		if err := s.http().Board("arena").Delete(t.Context()); err != nil {
			t.Fatal(err)
		}
		w.script(`
			KEYS * -> [rank:free tier:gold]
			ZADD game:arena 0.5 a -> 1
			ZADD rank:gold:top 0.5 a -> 1`)
	})
}

func TestHashesAreProfiles(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		ctx, api := t.Context(), s.http()
		if err := api.SetProfile(ctx, "7", []byte(`{"level":12.50,"tags":["a"],"name":"\u00e9"}`)); err != nil {
			t.Fatal(err)
		}
		w := s.connect()
		w.script(`
			HSET user:42 name "Ann \"A\"\n" level 3 -> 2
			HGET 42 level -> 3
			HSET profile:7 clan x -> 1
			HGETALL user:7 -> [level 12.50 tags ["a"] name é clan x]
			HSET bare f v -> 1
			KEYS * -> [bare profile:7 user:42]
			KEYS user:4* -> [user:42]
			DEL 42 -> 0
			ZADD 42 1 a -> 1
			ZADD user:42 1 a -> WRONGTYPE...
			ZADD top 2 42 1 nobody -> 2
			HSET user:42 photo "\xff" -> ERR field "photo" or its value is not UTF-8...
			HSET user:42 a 1 bio ` + strings.Repeat("x", 16380) + ` -> ERR a profile may have 16384 bytes...`)

		entries := must(api.Board("top").WithProfiles().Page(ctx, client.Query{})).Entries
		if want := `{"name":"Ann \"A\"\u000a","level":"3"}`; string(entries[0].Profile) != want || entries[1].Profile != nil {
			t.Errorf("joined: %s and %s", entries[0].Profile, entries[1].Profile)
		}
		if got := must(api.Profile(ctx, "7")); string(got) != `{"level":12.50,"tags":["a"],"name":"\u00e9","clan":"x"}` {
			t.Errorf("after HSET: %s", got)
		}

		w.script("EXPIRE user:42 100 -> 1\nHSET user:42 level 4 -> 0\nTTL user:42 -> 100")
		s.skip(101 * time.Second)
		if _, err := api.Profile(ctx, "42"); !errors.Is(err, client.ErrNotFound) {
			t.Errorf("an expired profile: %v", err)
		}
		w.script("HSET user:42 level 1 -> 1\nHGETALL user:42 -> [level 1]\nTTL user:42 -> -1")
	}, func(c *server.Config) { c.ProfilePrefixes = []string{"user:", "profile:"} })
}

func TestAnExpiredSetIsGoneAtOnce(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		w := s.connect()
		w.script("ZADD old 1 a -> 1\nEXPIRE old 100 -> 1\nCOPY old twin -> 1\nRENAME old k -> OK\nZADD stays 1 a -> 1")
		s.skip(101 * time.Second)
		if _, err := s.http().Board("k").Page(t.Context(), client.Query{}); !errors.Is(err, client.ErrNoBoard) {
			t.Errorf("over HTTP: %v", err)
		}
		w.script("KEYS * -> [stays]\nZCARD k -> 0\nTTL twin -> -2\nZADD k 2 b -> 1\nZRANGE k 0 -1 -> [b]\nTTL k -> -1")
	})
}
