package resp_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/server"
	"github.com/laurel/laurel/internal/server/servertest"
)

func (s *site) newKey(spec client.KeySpec) string {
	return must(s.http().CreateKey(s.t.Context(), spec)).Text
}

func (s *site) connectWith(spec client.KeySpec) *wire {
	w := dial(s.t, s.RESPAddr())
	w.script("AUTH " + s.newKey(spec) + " -> OK")
	return w
}

// The least role of each command is stated here, apart from the server's own table.
var (
	forAnyone  = strings.Fields("auth hello quit")
	forAnyKey  = strings.Fields("client multi exec discard ping echo select info config command scan keys")
	forReaders = strings.Fields(`zscore zmscore zcard zrank zrevrank zrange zrevrange zrangebyscore zrevrangebyscore zrangebylex
		zrevrangebylex zcount zlexcount zscan exists type ttl pttl expiretime pexpiretime hget hmget hgetall`)
	forWriters = strings.Fields(`zadd zincrby zrem zpopmin zpopmax zremrangebyrank zremrangebyscore zremrangebylex zunionstore zinterstore
		zrangestore copy del unlink rename renamenx expire pexpire expireat pexpireat persist hset hmset hdel`)
)

// sampleCall returns a well-formed call of a command on the key k.
func sampleCall(name string, arity int) []string {
	if strings.Contains(name, "lex") {
		return []string{name, "k", "-", "+"}
	}
	return append([]string{name, "k"}, slices.Repeat([]string{"1"}, 8)...)[:max(arity, -arity)]
}

func TestEveryCommandWithEveryCredential(t *testing.T) {
	s := newSite(t)
	stranger, player := dial(t, s.RESPAddr()), dial(t, s.RESPAddr())
	player.script("AUTH " + must(s.http().IssueToken(t.Context(), "ann", 0)).Text + " -> WRONGPASS a player token...")
	type holder struct {
		*wire
		role      client.Role
		elsewhere bool
	}
	var holders []holder
	for _, role := range []client.Role{client.RoleReader, client.RoleWriter, client.RoleAdmin} {
		for i, boards := range [][]string{nil, {"k", "1"}, {"other"}} {
			holders = append(holders, holder{s.connectWith(client.KeySpec{Name: fmt.Sprint(role, i), Role: role, Boards: boards}), role, i == 2})
		}
	}

	for _, described := range s.connect().do("COMMAND").items {
		name := described.items[0].text
		call := sampleCall(name, must(strconv.Atoi(described.items[1].text)))
		writes, keyed := slices.Contains(forWriters, name), slices.Contains(slices.Concat(forReaders, forWriters), name)
		if slices.Contains(forAnyone, name) {
			continue
		} else if !keyed && !slices.Contains(forAnyKey, name) {
			t.Errorf("%s has no stated role", name)
		}
		for _, w := range []*wire{stranger, player} {
			if got := w.do(call...).text; !strings.HasPrefix(got, "NOAUTH") {
				t.Errorf("%s without a key: %s", call, got)
			}
		}
		for _, h := range holders {
			refused := writes && h.role == client.RoleReader || keyed && h.elsewhere
			if got := h.do(call...).text; strings.HasPrefix(got, "NOPERM") != refused {
				t.Errorf("%s by a %s, whose boards are elsewhere: %t: %s", call, h.role, h.elsewhere, got)
			}
			if name == "multi" {
				h.script("DISCARD -> OK")
			}
		}
	}
}

func TestBoardPatternsBindEveryKey(t *testing.T) {
	s := newSite(t)
	s.mustDefine("ours:zoned", `{"partitions":"independent","redis_key":"zone:{partition}"}`)
	s.mustDefine("mapped", `{"redis_key":"ours:lookalike"}`)
	admin := s.connect()
	admin.script(`
		ZADD theirs 1 a -> 1
		ZADD ours:lookalike 1 a -> 1
		HSET profile name x -> 1`)
	s.connectWith(client.KeySpec{Name: "w", Role: client.RoleWriter, Boards: []string{"ours:*"}}).script(`
		ZADD ours:1 1 a -> 1
		ZADD zone:eu 1 a -> 1
		KEYS * -> [ours:1 zone:eu]
		SCAN 0 -> [0 [ours:1 zone:eu]]
		ZCARD ours:lookalike -> NOPERM...
		ZUNIONSTORE ours:2 2 ours:1 theirs -> NOPERM...
		ZRANGESTORE ours:2 theirs 0 -1 -> NOPERM...
		COPY profile ours:2 -> NOPERM...
		RENAME ours:1 theirs -> NOPERM...
		DEL ours:1 theirs -> NOPERM...
		EXISTS ours:1 ours:2 -> 1`)

	// A pipeline may change its key on the way.
	reader := s.newKey(client.KeySpec{Name: "r", Role: client.RoleReader})
	admin.send("ZADD k 1 a\r\nAUTH " + reader + "\r\nZCARD k\r\nZADD k 2 b\r\nMULTI\r\nZADD k 3 c\r\nEXEC\r\n")
	for _, want := range []string{"1", "OK", "1", "NOPERM", "OK", "NOPERM", "EXECABORT"} {
		if got := admin.read().text; !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	admin.script(`
		MULTI -> OK
		ZCARD k -> QUEUED
		ZCARD theirs -> QUEUED
		EXEC -> [1 1]`)
}

func TestARateNeverSplitsAMulti(t *testing.T) {
	still := time.Now()
	s := newSite(t, func(c *server.Config) { c.Now = func() time.Time { return still } })
	s.connectWith(client.KeySpec{Name: "w", Role: client.RoleWriter, Rate: 2}).script(`
		ZADD k 1 a -> 1
		MULTI -> OK
		ZADD k 1 b -> QUEUED
		ZADD k 1 c -> ERR this key may make 2 requests a second...
		EXEC -> EXECABORT...
		PING -> PONG`)
	s.connect().script("ZCARD k -> 1")
}

func TestLargeCommandsShareABudget(t *testing.T) {
	s := newSite(t, func(c *server.Config) { c.Gate.RedisBytes = 100_000 })
	holder, other := s.connect(), s.connect()
	large := strings.Repeat("x", 30_000)
	queue := func(w *wire, commands int) (last string) {
		w.script("MULTI -> OK")
		for range commands {
			last = w.do("ECHO", large).text
		}
		return last
	}
	if held, refused := queue(holder, 5), queue(other, 3); held != "QUEUED" || !strings.HasPrefix(refused, "OOM") {
		t.Errorf("the first MULTI got %s, and the second %s", held, refused)
	}
	if got := s.connect().do("ECHO", strings.Repeat(large, 3)).text; !strings.HasPrefix(got, "OOM") {
		t.Errorf("a large command got %.40s", got)
	}
	holder.script("DISCARD -> OK\nPING -> PONG")
	other.script("EXEC -> EXECABORT...")
	if got := queue(other, 5); got != "QUEUED" {
		t.Errorf("with room again: %s", got)
	}
}

func TestLargeRepliesShareABudget(t *testing.T) {
	s := newSite(t, func(c *server.Config) { c.Gate.RedisBytes = 100_000 })
	holder, other := s.connect(), s.connect()
	other.fill("big", 10_000)
	other.do("HSET", "ann", "bio", strings.Repeat("x", 16_000))
	// This reply is more than sockets hold, and its first byte shows that it has been made.
	holder.send(encode(append([]string{"HMGET", "ann"}, slices.Repeat([]string{"bio"}, 2000)...)))
	must(holder.Read(make([]byte, 1)))
	other.script(`
		ZRANGE big 0 -1 -> OOM...
		ZCARD big -> 10000
		MULTI -> OK
		ZADD k 1 a -> QUEUED
		ZRANGE big 0 -1 -> QUEUED
		EXEC -> EXECABORT...
		EXISTS k -> 0`)
	holder.Close()
	eventually(t, "there is room again", func() bool { return len(other.do("ZRANGE", "big", "0", "-1").items) == 10_000 })
}

func TestKeysHoldOnEveryNodeAndEndTheirConnections(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		ctx, other := t.Context(), s.Server
		if s.clustered {
			other = servertest.Start(t, s.config)
		}
		s.mustDefine("b", `{}`)
		connect := func(key string) *wire {
			w := dial(t, other.RESPAddr())
			w.script("AUTH " + key + " -> OK\nZCARD b -> 0")
			return w
		}
		watch := func(key string) io.ReadCloser {
			req := must(http.NewRequestWithContext(ctx, http.MethodGet, other.URL()+"/v1/boards/b/stream", nil))
			req.Header.Set("Authorization", "Bearer "+key)
			reply := must((&http.Client{Timeout: time.Minute}).Do(req))
			if reply.StatusCode != http.StatusOK {
				t.Fatal(reply.Status)
			}
			return reply.Body
		}
		key := s.newKey(client.KeySpec{Name: "game", Role: client.RoleWriter})
		revoked := connect(key)
		expired := connect(s.newKey(client.KeySpec{Name: "brief", Role: client.RoleReader, ExpiresAt: time.Now().Add(10 * time.Minute)}))
		kept := connect(s.newKey(client.KeySpec{Name: "kept", Role: client.RoleReader}))
		token := must(must(client.New(s.URL(), key)).IssueToken(ctx, "ann", 0)).Text
		streams := []io.ReadCloser{watch(key), watch(token)}

		if err := s.http().RevokeKey(ctx, "game"); err != nil {
			t.Fatal(err)
		}
		s.skip(10 * time.Minute)
		if got := revoked.remainder() + expired.remainder(); got != "" {
			t.Errorf("got %q", got)
		}
		for _, stream := range streams {
			if got := string(must(io.ReadAll(stream))); !strings.Contains(got, "unauthenticated") {
				t.Errorf("a stream ended with %q", got)
			}
			stream.Close()
		}
		for _, text := range []string{key, token} {
			if _, err := must(client.New(other.URL(), text)).WhoAmI(ctx); !errors.Is(err, client.ErrUnauthenticated) {
				t.Errorf("after the revocation: %v", err)
			}
		}
		kept.script("ZCARD b -> 0")
	})
}
