package httpapi

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/problem"
)

func TestPagesNeedNoKeyAndOnlyTheEmbedCanBeFramed(t *testing.T) {
	w := listen(t, Options{}).as("").dial()
	w.head("GET /").reply().withHeader("Location", "console/")
	for path, framed := range map[string]bool{"/console/": false, "/console/console.js": false, "/embed/a%2Fb?rows=3": true} {
		page := w.head("GET " + path).reply().has(http.StatusOK)
		policy := page.header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "frame-ancestors 'none'") == framed {
			t.Errorf("%s has the policy %q", path, policy)
		}
		w.head("GET "+path, "If-None-Match: "+page.header.Get("ETag")).reply().has(http.StatusNotModified)
		w.head("GET "+path, "If-None-Match: W/"+page.header.Get("ETag")).reply().has(http.StatusNotModified)
	}
	for _, path := range []string{"/console/nothing.js", "/console/../console.go", "/console/embed.html", "/embed/", "/embed/a/b"} {
		w.head("GET "+path).reply().refused(http.StatusNotFound, problem.NotFound, "no route")
	}
}

func TestFilesGoInAndOut(t *testing.T) {
	a := start(t, `{"operator": "add"}`)
	const file = "player;score\n=1+1;9007199254740993\nann;many\nbob;2\n"
	post := "POST /v1/boards/b/file?map=" + url.QueryEscape(`{"member":"player"}`)
	a.call(post, file).invalid("nothing was imported")
	a.call(post+"&skip_bad=true", file).has(http.StatusOK, `"applied":2`, `"skipped":1`, "line 3")
	a.call(post+"&skip_bad=true", file).has(http.StatusOK, `"already_done":true`)
	a.call("POST /v1/boards/b/file?map=member", file).invalid("map must be")
	a.call("POST /v1/boards/none/file", file).refused(http.StatusNotFound, problem.NoBoard, "none")

	csv := a.call("GET /v1/boards/b/file").has(http.StatusOK, "rank,member,score", "9007199254740993", "2,bob,2,").body
	a.call("PUT /v1/boards/copy", `{}`)
	a.call("POST /v1/boards/copy/file", csv).has(http.StatusOK, `"applied":2`)
	a.call("GET /v1/boards/copy/file?format=jsonl").has(http.StatusOK, `"member":"=1+1","score":9007199254740993`, `"bob"`)
	a.call("GET /v1/boards/b/file?format=xls").invalid("use csv or jsonl")
	a.call("GET /v1/boards/b/file?snapshot=9").refused(http.StatusNotFound, problem.NoSnapshot, "9")
}

func TestSchedulePreview(t *testing.T) {
	a := start(t, `{"period": {"length": "10d", "start": "2100-01-01"}}`)
	a.call("GET /v1/schedule?length=7d&start=2100-01-01&timezone=Asia/Shanghai&limit=2").is(`{"periods":[` +
		`{"end":"2100-01-07T16:00:00Z","id":"1","start":"2099-12-31T16:00:00Z"},` +
		`{"end":"2100-01-14T16:00:00Z","id":"2","start":"2100-01-07T16:00:00Z"}]}`)
	a.call("GET /v1/schedule?every=manual").has(http.StatusOK, `[{"end":null,"id":"1","start":null}]`)
	a.call("GET /v1/schedule?every=day&cron=x").invalid("exactly one")
	a.call("GET /v1/schedule?every=day&limit=101").invalid("1 to 100")

	// A board keeps its present period, and changes after it.
	a.call("PUT /v1/boards/long", `{"period": {"length": "7000d", "start": "2025-01-01"}}`)
	a.call("GET /v1/schedule?board=long&every=year&limit=2").has(http.StatusOK,
		`{"end":"2044-03-02T00:00:00Z","id":"1",`, `{"end":"2045-01-01T00:00:00Z","id":"2044",`)
}

func TestDescriptionAsJSON(t *testing.T) {
	listen(t, Options{}).as("").call("GET /v1/openapi.json").has(http.StatusOK, `"/v1/openapi.json":{"get":`)
}
