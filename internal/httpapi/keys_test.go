package httpapi

import (
	"encoding/base64"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/service"
)

// startStill returns a server with the board "b", whose clock stands in 2030 until pass is called.
func startStill(t *testing.T, opts Options, rates access.Rates, definition string) (a api, pass func(time.Duration)) {
	var passed atomic.Int64
	now := func() time.Time { return time.Date(2030, 1, 1, 0, 0, 0, int(passed.Load()), time.UTC) }
	a = listen(t, opts)
	a.server.Attach(must(service.New(a.store, service.Options{AdminKey: adminKey, Rates: rates, Now: now, Logger: a.server.opts.Logger})))
	a.call("PUT /v1/boards/b", definition).has(http.StatusCreated)
	return a, func(d time.Duration) { passed.Add(int64(d)) }
}

func (a api) accepted() {
	a.t.Helper()
	a.call("GET /v1/whoami").has(http.StatusOK)
}

func (a api) turnedAway(detail string) {
	a.t.Helper()
	a.call("GET /v1/whoami").refused(http.StatusUnauthorized, problem.Unauthenticated, detail)
}

func TestAKeyIsRotatedAndExpires(t *testing.T) {
	a, pass := startStill(t, Options{}, access.Rates{}, `{}`)
	first := a.withKey(`{"name":"game","role":"writer","boards":["b*"],"rate":50,"expires_at":"2030-01-02T00:00:00Z"}`)
	first.call("GET /v1/whoami").has(http.StatusOK, `"boards":["b*"],"expires_at":"2030-01-02T00:00:00Z"`, `"name":"game","rate":50,"role":"writer"`)
	rotate := func(body string) api {
		return a.as("Bearer " + a.call("POST /v1/keys/game/rotate", body).has(http.StatusOK).text("key"))
	}

	second := rotate(`{"overlap":"1h"}`)
	first.accepted()
	second.accepted()
	pass(time.Hour)
	first.turnedAway("expired")
	token := second.withToken("ann")
	token.accepted()
	third := rotate("")
	second.turnedAway("not valid")
	token.turnedAway("not valid")
	third.accepted()

	listed := a.call("GET /v1/keys").has(http.StatusOK, `"name":"game"`).body
	told := listed + a.call("GET /v1/audit").has(http.StatusOK, "key.create", "key.rotate").body + a.call("GET /v1/backup").body + a.log.String()
	for _, key := range []api{a, first, second, third} {
		if strings.Contains(told, strings.TrimPrefix(key.auth, "Bearer ")) || strings.Contains(listed, "hash") {
			t.Errorf("a key is stored or shown: %s", listed)
		}
	}

	pass(23 * time.Hour)
	third.turnedAway("expired")
	a.call("POST /v1/keys/game/rotate").refused(http.StatusConflict, problem.Conflict, "expired")
}

func TestUnsoundKeysAreRefused(t *testing.T) {
	a := start(t, `{}`)
	for body, detail := range map[string]string{
		`{"role":"reader"}`:                                                  "name",
		`{"name":"k"}`:                                                       "role must be",
		`{"name":"k","role":"player"}`:                                       "role must be",
		`{"name":"k","role":"reader","boards":[]}`:                           "boards is empty",
		`{"name":"k","role":"reader","boards":[""]}`:                         "each of boards",
		`{"name":"k","role":"reader","rate":-1}`:                             "rate is -1",
		`{"name":"k","role":"reader","expires_at":"1970-01-01T00:00:00Z"}`:   "not a time",
		`{"name":"k","role":"reader","expires_at":"2001-01-01T00:00:00Z"}`:   "has passed",
		`{"name":"k","role":"reader","boards":[` + repeat(`"b"`, 101) + `]}`: "the limit is 100",
	} {
		a.call("POST /v1/keys", body).invalid(detail)
	}
	a.withKey(`{"name":"k","role":"reader"}`)
	a.call("POST /v1/keys", `{"name":"k","role":"admin"}`).refused(http.StatusConflict, problem.Conflict, "already")
	a.call("DELETE /v1/keys/j").refused(http.StatusNotFound, problem.NotFound, "no key")
	a.call("POST /v1/players/ann/tokens", `{"ttl":"2d"}`).invalid("the limit is 24h")
}

func TestAKeyForSomeBoardsLearnsOfNoOther(t *testing.T) {
	a := start(t, `{"rewards":[{"ranks":"1","grant":{"gold":1}}],"period":{"every":"manual"}}`)
	for _, id := range []string{"eu:1:x", "eu:2", "eu:3:x", "hidden", "xeu:4:x"} {
		a.call("PUT /v1/boards/"+id, `{}`)
	}
	a.submit(`{"member":"ann","score":1}`)
	a.call("POST periods/1/close").has(http.StatusOK)

	some := a.withKey(`{"name":"eu","role":"admin","boards":["eu:*:x"]}`)
	some.call("GET /v1/boards?limit=1").has(http.StatusOK, `"id":"eu:1:x"`, `"next":"eu:1:x"`)
	some.call("GET /v1/boards?limit=1&cursor=eu:1:x").has(http.StatusOK, `"id":"eu:3:x"`, `"next":null`)
	for _, definition := range []string{`{"source":{"boards":["hidden"],"aggregate":"best"}}`, `{"redis_key":"lb"}`} {
		some.call("PUT /v1/boards/eu:9:x", definition).refused(http.StatusForbidden, problem.Forbidden, "key")
	}
	some.call("GET /v1/players/ann/rewards").is(`{"next":null,"rewards":[]}`)
	_, id, _ := strings.Cut(a.call("GET /v1/players/ann/rewards").body, `"id":"`)
	claim := "POST /v1/players/ann/rewards/" + id[:strings.IndexByte(id, '"')] + "/claim"
	some.call(claim).refused(http.StatusForbidden, problem.Forbidden, "board")
	a.withToken("ann").call(claim).has(http.StatusOK, "gold")
}

func TestAPlayerToken(t *testing.T) {
	a, pass := startStill(t, Options{}, access.Rates{}, `{"history":5,"period":{"every":"manual"},"public_profile":["name"]}`)
	a.submit(`{"member":"ann","score":1,"meta":"secret"}`)
	a.call("PUT /v1/players/ann", `{"profile":{"mail":"secret","name":"Ann"}}`)
	ann := a.withToken("ann")
	ann.call("GET /v1/whoami").has(http.StatusOK, `{"expires_at":"2030-01-01T01:00:00Z","member":"ann","role":"player"}`)
	ann.call("GET entries?include=profile").has(http.StatusOK, `"profile":{"name":"Ann"}`)
	for _, path := range []string{"entries?include=profile", "members/ann?include=profile", "members/ann/history", "members/ann/friends?include=profile", "/v1/players/ann/ranks"} {
		a.call("GET "+path).has(http.StatusOK, "secret")
		if got := ann.call("GET " + path).has(http.StatusOK); strings.Contains(got.body, "secret") {
			t.Errorf("%s shows a player %s", path, got.body)
		}
	}

	own, others := strings.Split(ann.auth, "."), strings.Split(a.withToken("bo").auth, ".")
	a.as(own[0] + "." + others[1] + "." + own[2]).turnedAway("not valid")
	a.as("Bearer " + base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + own[1] + ".").turnedAway("not valid")
	pass(time.Hour)
	ann.turnedAway("expired")

	ann = a.withToken("ann")
	a.server.Attach(must(service.New(a.store, service.Options{AdminKey: "another"})))
	ann.turnedAway("not valid")
}

func TestRequestLimits(t *testing.T) {
	a, pass := startStill(t, Options{ClientIPHeader: "X-Forwarded-For"}, access.Rates{Anonymous: 2, Player: 3}, `{"public":true}`)
	takes := func(who api, requests int) {
		t.Helper()
		for range requests {
			who.call("GET count").has(http.StatusOK)
		}
		who.call("GET count").refused(http.StatusTooManyRequests, problem.RateLimited, "requests a second").withHeader("Retry-After", "1")
	}
	from := func(addresses string) api { return a.as("").with("X-Forwarded-For", addresses) }
	key := a.withKey(`{"name":"k","role":"writer","rate":4}`)
	takes(key, 4)
	takes(a.as("Bearer "+a.call("POST /v1/keys/k/rotate", `{"overlap":"1h"}`).text("key")), 0)
	takes(a.withToken("ann"), 3)
	takes(a.withToken("ann"), 0)
	takes(a.withToken("bo"), 3)
	takes(a.as(""), 2)
	takes(from("192.0.2.1"), 2)
	takes(from("192.0.2.9, 192.0.2.1"), 0)
	takes(from("2001:db8::1"), 2)
	takes(from("2001:db8::2"), 0)
	a.as("").call("GET /healthz").has(http.StatusOK)
	pass(time.Second / 2)
	takes(key, 2)
}

func TestCORS(t *testing.T) {
	const allow, game = "Access-Control-Allow-Origin", "https://game.example"
	a := startWith(t, Options{Origins: []string{game}}, `{"public":true}`)
	a.call("PUT /v1/boards/private", `{}`)
	trusted, other := a.with("Origin", game), a.with("Origin", "https://other.example")
	other.as("").call("GET entries").withHeader(allow, "*").withHeader("Access-Control-Expose-Headers", "ETag, Retry-After")
	other.as("").call("GET members/nobody").withHeader(allow, "*")
	other.as("").call("GET /v1/boards/private/entries").withHeader(allow, "")
	other.call("GET entries").withHeader(allow, "")
	trusted.call("GET /v1/boards").withHeader(allow, game).withHeader("Vary", "Origin")
	trusted.as("Bearer old").call("GET entries").withHeader(allow, game)

	ask := func(origin, path string) reply {
		return a.as("").dial().head("OPTIONS /v1/boards/b/"+path, "Origin: "+origin, "Access-Control-Request-Method: POST").reply()
	}
	ask(game, "scores").has(http.StatusNoContent).withHeader(allow, game).withHeader("Access-Control-Allow-Headers", openHeaders+", Authorization")
	ask("null", "lookup").has(http.StatusNoContent).withHeader(allow, "*").withHeader("Access-Control-Allow-Headers", openHeaders)
	ask("null", "scores").has(http.StatusMethodNotAllowed).withHeader(allow, "")

	for _, origin := range []string{"game.example", game + "/", "https://*.example", "https://Game.example", ""} {
		if CheckOrigins([]string{game, "*", origin}) == nil {
			t.Errorf("%q passes for an origin", origin)
		}
	}
}
