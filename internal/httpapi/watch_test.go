package httpapi

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/problem"
)

// eventStream is an open stream of the board "b".
type eventStream struct {
	t     testing.TB
	body  io.ReadCloser
	lines *bufio.Reader
}

func (a api) watch(query string) eventStream {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(a.t.Context(), 30*time.Second)
	a.t.Cleanup(cancel)
	req := must(http.NewRequestWithContext(ctx, http.MethodGet, "http://"+a.addr+"/v1/boards/b/stream?"+query, nil))
	if a.auth != "" {
		req.Header.Set("Authorization", a.auth)
	}
	response := must(http.DefaultClient.Do(req))
	if response.StatusCode != http.StatusOK {
		a.t.Fatal(a.read("a stream", response))
	}
	conform(a.t, req, "", reply{status: response.StatusCode, header: response.Header})
	return eventStream{a.t, response.Body, bufio.NewReader(response.Body)}
}

// next checks the next event to the byte, apart from times.
func (s eventStream) next(name, data string) eventStream {
	s.t.Helper()
	for {
		if line := must(s.lines.ReadString('\n')); strings.HasPrefix(line, "event: ") {
			got := line + arrivals.ReplaceAllString(must(s.lines.ReadString('\n')), "")
			if want := "event: " + name + "\ndata: " + data; !strings.HasPrefix(got, want) {
				s.t.Errorf("\n got %s\nwant %s", got, want)
			}
			return s
		}
	}
}

func (s eventStream) top(total int, entries string) eventStream {
	s.t.Helper()
	return s.next("top", fmt.Sprintf(`{"total":%d,"entries":[%s],"next":`, total, entries))
}

func (s eventStream) ends(code problem.Code) {
	s.t.Helper()
	if rest := must(io.ReadAll(s.next("end", `{"code":"`+string(code)+`"`).lines)); string(rest) != "\n" {
		s.t.Errorf("after its end, a stream sent %q", rest)
	}
}

func TestStreamSendsOnlyWhatChanged(t *testing.T) {
	a := start(t, `{}`)
	a.watch("member=me").top(0, "").next("member", "null")
	a.submit(`{"member":"top","score":9}`, `{"member":"me","score":1}`, `{"member":"rival","score":2}`)
	s := a.watch("limit=1&member=me").top(3, `{"rank":1,"member":"top","score":9}`)
	s.next("member", `{"rank":3,"member":"me","score":1}`)
	a.submit(`{"member":"rival","score":0}`)
	s.next("member", `{"rank":2,"member":"me","score":1}`)
	a.submit(`{"member":"top","score":10}`)
	s.top(3, `{"rank":1,"member":"top","score":10}`)
	a.call("DELETE /v1/boards/b").is("")
	s.ends(problem.NoBoard)
}

func TestStreamShowsEachViewerTheirDue(t *testing.T) {
	a := start(t, `{"public":true}`)
	a.submit("{\"member\":\"m\",\"score\":1,\"meta\":[1,\n\n2]}")
	a.call("PUT /v1/players/m", "{\"profile\":\n{\"name\":\n\"M\"}}").has(http.StatusOK)
	const entry = `{"rank":1,"member":"m","score":1`
	keyed := a.watch("member=m").top(1, entry+`,"meta":[1,2]}`).next("member", entry+`,"meta":[1,2]}`)
	public := a.as("").watch("member=m").top(1, entry+"}").next("member", entry+"}")
	a.watch("include=profile").top(1, entry+`,"meta":[1,2],"profile":{"name":"M"}}`)

	a.call("PUT /v1/boards/b", `{}`).has(http.StatusOK)
	public.ends(problem.Unauthenticated)
	a.as("").call("GET stream").refused(http.StatusUnauthorized, problem.Unauthenticated, "key")

	http.DefaultClient.CloseIdleConnections()
	if err := a.server.Shutdown(t.Context()); err != nil {
		t.Error(err)
	}
	keyed.ends(problem.Unavailable)
}

func TestArchivesShowWhatIsPublicNow(t *testing.T) {
	const rules = `{"public":true,"period":{"every":"manual"},"public_profile":`
	a := start(t, rules+`["mail"]}`)
	a.submit(`{"member":"m","score":1}`)
	a.call("PUT /v1/players/m", `{"profile":{"mail":"secret","name":"M"}}`).has(http.StatusOK)
	a.call("POST snapshots", `{"id":"then"}`).has(http.StatusCreated)
	a.call("POST periods/1/close").has(http.StatusOK)
	a.call("PUT /v1/boards/b", rules+`["name"]}`).has(http.StatusOK)
	for _, table := range []string{"period=1", "snapshot=then"} {
		for _, path := range []string{"entries", "members/m", "members/m/around"} {
			a.as("").call("GET "+path+"?include=profile&"+table).has(http.StatusOK, `"profile":{"name":"M"}`)
		}
		a.as("").watch("include=profile&"+table).next("top", `{"total":1,"period":"1","entries":[{"rank":1,"member":"m","score":1,"profile":{"name":"M"}}]`)
	}
}

func TestStreamOfALargePage(t *testing.T) {
	a := start(t, `{}`)
	profile := `{"name":"` + strings.Repeat("x", writeBufferBytes-20) + `"}`
	a.submit(`{"member":"m","score":1}`)
	a.call("PUT /v1/players/m", `{"profile":`+profile+`}`).has(http.StatusOK)
	entry := `{"rank":1,"member":"m","score":1,"profile":` + profile + "}"
	s := a.watch("include=profile&member=m").top(1, entry)
	if end := must(s.lines.ReadString('\n')); end != "\n" {
		t.Errorf("the event is followed by %.20q", end)
	}
	s.next("member", entry)
}

func TestAStreamEndsWithItsKey(t *testing.T) {
	a, pass := startStill(t, Options{}, access.Rates{}, `{"public_profile":["name"]}`)
	a.submit(`{"member":"m","score":1,"meta":2}`)
	a.call("PUT /v1/players/m", `{"profile":{"mail":"secret","name":"M"}}`).has(http.StatusOK)
	const whole = `{"rank":1,"member":"m","score":1,"meta":2,"profile":{"mail":"secret","name":"M"}}`
	revoked := a.withKey(`{"name":"screen","role":"reader"}`).watch("include=profile").top(1, whole)
	staying := a.watch("include=profile").top(1, whole)
	player := a.withToken("m").watch("include=profile").top(1, `{"rank":1,"member":"m","score":1,"profile":{"name":"M"}}`)
	a.withKey(`{"name":"other","role":"reader","boards":["c"]}`).call("GET stream").has(http.StatusForbidden)

	a.call("DELETE /v1/keys/screen").is("")
	revoked.ends(problem.Unauthenticated)
	pass(2 * time.Hour)
	player.ends(problem.Unauthenticated)
	a.call("DELETE members/m").is("")
	staying.top(0, "")
}

func TestStreamRefusals(t *testing.T) {
	a := startWith(t, Options{MaxViewers: 1, Heartbeat: time.Millisecond}, `{}`)
	a.call("GET stream?limit=101").invalid("100")
	a.call("GET stream?limit=0").invalid("limit")
	a.call("GET stream?member=%0A").invalid("member")
	a.call("GET stream?partition=p").invalid("partition")
	a.call("GET stream?include=all").invalid("include")

	s := a.watch("")
	for must(s.lines.ReadString('\n')) != ":\n" {
		continue // until a heartbeat
	}
	a.call("GET stream").refused(http.StatusServiceUnavailable, problem.Unavailable, "1 viewers").withHeader("Retry-After", "1")
	s.body.Close()
	a.awaitRoom(func() {})
}

// awaitRoom repeats meanwhile until the server would take another viewer.
func (a api) awaitRoom(meanwhile func()) {
	a.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); a.call("HEAD stream").status != http.StatusOK; time.Sleep(10 * time.Millisecond) {
		if meanwhile(); time.Now().After(deadline) {
			a.t.Fatal("the viewer still holds its place")
		}
	}
}

func TestAViewerWhoStopsReadingIsDropped(t *testing.T) {
	a := startWith(t, Options{MaxViewers: 2, StallTimeout: time.Second}, `{"operator":"add"}`)
	for i := range 100 {
		a.submit(fmt.Sprintf(`{"member":"m%d","score":1,"meta":"%s"}`, i, strings.Repeat("x", 2000)))
	}
	must(http.ReadResponse(bufio.NewReader(a.dial().head("GET /v1/boards/b/stream?limit=100")), nil))
	// This page fits the socket's buffer, so no pause of the test's own can stall it.
	reading := a.watch("limit=1").next("top", "")
	a.awaitRoom(func() {
		a.submit(`{"member":"m0","score":1}`)
		reading.next("top", "")
	})
	a.submit(`{"member":"m0","score":1}`)
	reading.next("top", "")
}

func TestETags(t *testing.T) {
	a := start(t, `{"public":true}`)
	a.submit(`{"member":"m","score":1,"meta":1}`)
	for i, path := range []string{"entries", "members/m", "members/m/around", "count", "rank?score=-100"} {
		tag := a.call("GET "+path).withHeader("Cache-Control", "private, no-cache").header.Get("ETag")
		a.with("If-None-Match", tag).call("GET "+path).has(http.StatusNotModified).withHeader("ETag", tag)
		a.with("If-None-Match", `"other", W/`+tag).call("GET " + path).has(http.StatusNotModified)
		a.submit(fmt.Sprintf(`{"member":"m%d","score":0}`, i))
		a.with("If-None-Match", tag).call("GET "+path).has(http.StatusOK, "{")
	}

	// A tag is of what its caller may see, and never stands in for a refusal.
	keyed := a.with("If-None-Match", a.call("GET entries").header.Get("ETag"))
	public := keyed.as("").call("GET entries").has(http.StatusOK).withHeader("Cache-Control", "no-cache")
	a.call("PUT /v1/boards/b", `{}`).withHeader("ETag", "")
	a.as("").with("If-None-Match", public.header.Get("ETag")).call("GET entries").has(http.StatusUnauthorized).withHeader("Cache-Control", "no-store")
}

func TestMonitoring(t *testing.T) {
	a := start(t, `{}`)
	a.submit(`{"member":"unlabelled","score":1}`)
	a.call("GET members/unlabelled").has(http.StatusOK)
	a.call("GET /unlabelled").has(http.StatusNotFound)
	scrape := a.call("GET /metrics").has(http.StatusOK, "laurel_store_ready 1", "go_goroutines",
		`laurel_http_request_seconds_count{route="GET /v1/boards/{board}/members/{member}",status="2xx"}`,
		`laurel_http_refusals_total{code="not_found"}`, `laurel_submissions_total{outcome="applied"}`)
	if strings.Contains(scrape.body, "unlabelled") || strings.Contains(scrape.body, "laurel_sync_seconds_count 0") {
		t.Errorf("a label came from a request, or a sync went uncounted:\n%s", scrape.body)
	}
	a.call("GET /v1/stats").is(`{"samples":[]}`)

	a.call("GET /debug/pprof/goroutine?debug=1").has(http.StatusOK, "TestMonitoring")
	a.call("GET /debug/pprof/cmdline").refused(http.StatusNotFound, problem.NotFound, "heap")
	a.call("GET /debug/pprof/profile?seconds=61").invalid("60")
	for _, path := range []string{"/metrics", "/v1/stats", "/debug/pprof/heap"} {
		a.as("").call("GET " + path).has(http.StatusUnauthorized)
	}
	reader := a.withKey(`{"name":"monitor","role":"reader"}`)
	reader.call("GET /metrics").has(http.StatusOK)
	reader.call("GET /debug/pprof/heap").has(http.StatusForbidden)
	a.store.Close()
	a.call("GET /metrics").has(http.StatusOK, "laurel_store_ready 0")
}

func BenchmarkTagReply(b *testing.B) {
	for _, size := range []int{150, 9000} { // an entry, and a top 100
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			r := &request{http: new(fasthttp.RequestCtx)}
			r.http.SetBody(make([]byte, size))
			b.ReportAllocs()
			for b.Loop() {
				r.tagReply()
			}
		})
	}
}
