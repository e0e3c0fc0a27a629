package httpapi

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/valyala/fasthttp"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/problem"
)

// withKey returns a caller with a new key.
func (a api) withKey(spec string) api {
	a.t.Helper()
	return a.as("Bearer " + a.call("POST /v1/keys", spec).has(http.StatusCreated).text("key"))
}

// withToken returns a caller with a token that a has issued.
func (a api) withToken(player string) api {
	a.t.Helper()
	return a.as("Bearer " + a.call("POST /v1/players/"+player+"/tokens").has(http.StatusOK).text("token"))
}

func (rt *route) line() string { return rt.method + " " + rt.pattern }

func (rt *route) ofBoard() bool { return strings.HasPrefix(rt.pattern, "/v1/boards/{board}") }

// A route that forgot its role would have the zero one, Anonymous.
func TestEveryRouteStatesASoundRole(t *testing.T) {
	readsByPost := []string{"POST /v1/boards/{board}/lookup"}
	for _, rt := range routes {
		reads := rt.method == http.MethodGet || slices.Contains(readsByPost, rt.line())
		switch {
		case rt.unguarded && (!reads || strings.HasPrefix(rt.pattern, "/v1/") && !strings.HasPrefix(rt.pattern, "/v1/openapi.")):
			t.Errorf("%s is part of the API, and takes no key", rt.line())
		case rt.public() && !rt.ofBoard():
			t.Errorf("%s has no board that could be public, so it must state a role", rt.line())
		case !reads && rt.role < access.Writer:
			t.Errorf("%s changes something, but needs only the role %s", rt.line(), rt.role)
		case rt.own && (!strings.Contains(rt.pattern, "{member}") || rt.role == access.Admin):
			t.Errorf("%s cannot be a player's own", rt.line())
		}
	}
}

// sampleBodies are well formed, so that a request comes as far as the service's checks.
var sampleBodies = map[string]string{
	"POST /v1/boards/{board}/scores":           `{"member":"m","score":1}`,
	"POST /v1/boards/{board}/scores/batch":     `{"scores":[]}`,
	"POST /v1/boards/{board}/lookup":           `{"members":["m"]}`,
	"POST /v1/boards/{board}/imports/{import}": `{"offset":0,"scores":[]}`,
	"PUT /v1/players/{member}":                 `{"profile":{}}`,
	"POST /v1/events":                          `{"id":"e","type":"t","member":"m","data":{}}`,
	"PUT /v1/boards":                           `{"boards":[{"id":"b"}]}`,
	"POST /v1/players/{member}/recent/{list}":  `{"item":"i"}`,
	"PUT /v1/players/{member}/friends":         `{"friends":[]}`,
	"PUT /v1/groups/{group}/members":           `{"members":[]}`,
	"PUT /v1/segments/{segment}/members":       `{"members":[]}`,
	"POST /v1/segments/{segment}/members":      `{"members":[]}`,
	"POST /v1/keys":                            `{"name":"admin","role":"reader"}`,
}

var placeholder = regexp.MustCompile(`{\w+}`)

// sample returns a request about the player m and the board b.
func (rt *route) sample() (path, body string) {
	path = placeholder.ReplaceAllString(strings.NewReplacer("{board}", "b", "{member}", "m").Replace(rt.pattern), "x")
	if slices.Contains(rt.parameters, "score") {
		path += "?score=1"
	}
	if body = sampleBodies[rt.line()]; body == "" && (rt.method == http.MethodPut || rt.method == http.MethodPost) {
		body = "{}"
	}
	return path, body
}

// status leaves the reply unread, as it may be a stream.
func (a api) status(rt *route) int {
	path, body := rt.sample()
	req := must(http.NewRequestWithContext(a.t.Context(), rt.method, "http://"+a.addr+path, strings.NewReader(body)))
	if a.auth != "" {
		req.Header.Set("Authorization", a.auth)
	}
	response := must(http.DefaultClient.Do(req))
	response.Body.Close()
	return response.StatusCode
}

// pastTheDoor calls a route's handler as if the door had let anybody in.
func (a api) pastTheDoor(rt *route) error {
	path, body := rt.sample()
	var c fasthttp.RequestCtx
	c.Init(new(fasthttp.Request), nil, nil)
	c.Request.SetRequestURI(path)
	c.Request.SetBodyStream(strings.NewReader(body), len(body))
	r := acquireRequest(a.server, &c)
	r.service = a.server.service.Load()
	r.caller, _ = r.service.Authenticate([]byte(strings.TrimPrefix(a.auth, "Bearer ")))
	must(r.match([]byte(rt.method), c.URI().PathOriginal()))
	if err := r.query.parse(c.URI().QueryString(), rt.parameters); err != nil {
		return err
	}
	return rt.serve(r)
}

func TestEveryRouteWithEveryCredential(t *testing.T) {
	a := start(t, `{}`)
	revoked := a.withKey(`{"name":"gone","role":"admin"}`)
	orphan := revoked.withToken("m")
	a.call("DELETE /v1/keys/gone").has(http.StatusNoContent)

	type credential struct {
		api
		role access.Role
		// sees says that it is for the board, and confined that it is only for some.
		sees, confined, own bool
	}
	credentials := map[string]credential{
		"nothing":               {api: a.as("")},
		"a wrong key":           {api: a.as("Bearer laurel_WRONG")},
		"a revoked key":         {api: revoked},
		"a revoked key's token": {api: orphan},
		"the player's token":    {api: a.withToken("m"), role: access.Player, sees: true, own: true},
		"another's token":       {api: a.withToken("n"), role: access.Player, sees: true},
		"the server's key":      {api: a, role: access.Admin, sees: true},
	}
	for role := access.Reader; role <= access.Admin; role++ {
		for _, boards := range []string{"null", `["a","b*"]`, `["other"]`} {
			name := fmt.Sprintf("%s of %s", role, boards)
			spec := fmt.Sprintf(`{"name":%q,"role":%q,"boards":%s}`, name, role, boards)
			key := a.withKey(strings.Replace(spec, `,"boards":null`, "", 1))
			credentials[name] = credential{api: key, role: role, sees: boards != `["other"]`, confined: boards != "null"}
		}
	}
	credentials["a token for other boards"] = credential{api: credentials[`writer of ["other"]`].withToken("m"), role: access.Player, own: true}

	// These have no data of the service's behind them.
	ofTheDoor := []string{"GET /v1/version", "GET /v1/whoami"}
	// These hold each board that they meet against the key's patterns.
	boardByBoard := []string{"PUT /v1/boards", "GET /v1/reviews", "POST /v1/reviews/{review}/approve", "POST /v1/reviews/{review}/discard"}
	for _, rt := range routes {
		for name, c := range credentials {
			allowed := c.role >= max(rt.role, access.Player) || rt.own && c.own
			if rt.ofBoard() {
				allowed = allowed && c.sees
			} else if rt.role == access.Admin && !slices.Contains(boardByBoard, rt.line()) {
				allowed = allowed && !c.confined
			}
			want := http.StatusForbidden
			if c.role == access.Anonymous {
				want = http.StatusUnauthorized
			}
			switch got := c.status(&rt); {
			case allowed || rt.unguarded:
				if got == http.StatusUnauthorized || got == http.StatusForbidden || got >= 500 {
					t.Errorf("%s refuses %s with %d", rt.line(), name, got)
				}
			case got != want:
				t.Errorf("%s gives %s %d, want %d (for a 400, add a sample body)", rt.line(), name, got, want)
			case !slices.Contains(ofTheDoor, rt.line()):
				if err := c.pastTheDoor(&rt); !slices.Contains([]problem.Code{problem.Unauthenticated, problem.Forbidden}, problem.CodeOf(err)) {
					t.Errorf("only the door keeps %s from %s: the service says %v", name, rt.line(), err)
				}
			}
		}
		if rt.line() == "DELETE /v1/boards/{board}" {
			a.call("PUT /v1/boards/b", `{}`).has(http.StatusCreated)
		}
	}
}

func TestAPublicBoardShowsItsStandingsAndNoMore(t *testing.T) {
	a := start(t, `{"public":true}`)
	a.submit(`{"member":"m","score":1,"meta":"secret"}`)
	anybody := a.as("")
	for _, rt := range routes {
		path, body := rt.sample()
		switch status := anybody.status(&rt); {
		case rt.unguarded:
		case rt.public() == (status == http.StatusUnauthorized):
			t.Errorf("%s gives %d without a key", rt.line(), status)
		case rt.public() && !strings.HasSuffix(path, "/stream") && strings.Contains(anybody.call(rt.method+" "+path, body).body, "secret"):
			t.Errorf("%s shows meta without a key", rt.line())
		}
	}
	for _, authorization := range []string{"Bearer wrong", "Bearer", "Basic " + adminKey} {
		a.as(authorization).call("GET entries").refused(http.StatusUnauthorized, problem.Unauthenticated, "key").withHeader("WWW-Authenticate", `Bearer realm="laurel"`)
	}
	anybody.call("GET /v1/boards/absent/entries").refused(http.StatusUnauthorized, problem.Unauthenticated, "key")
	a.as("bearer "+adminKey).call("GET members/m").has(http.StatusOK, "secret")
}
