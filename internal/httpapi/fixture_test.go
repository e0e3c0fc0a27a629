package httpapi

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/embedded"
)

const adminKey = "sesame"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// api is a server on a real store, and a caller of it.
type api struct {
	t      testing.TB
	server *Server
	store  store.Store
	log    *logText
	addr   string
	auth   string
	header http.Header
}

type logText struct {
	sync.Mutex
	text strings.Builder
}

func (l *logText) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(p)
}

func (l *logText) String() string {
	l.Lock()
	defer l.Unlock()
	return l.text.String()
}

// listen starts a server that has no service yet.
func listen(t testing.TB, opts Options) api {
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	a := api{t: t, log: new(logText), addr: l.Addr().String(), auth: "Bearer " + adminKey}
	opts.Logger = slog.New(slog.NewTextHandler(a.log, nil))
	a.store, a.server = must(embedded.Open(t.TempDir(), embedded.Options{Logger: opts.Logger})), New(opts)
	go func() { _ = a.server.Serve(l) }()
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		if err := a.server.Shutdown(context.Background()); err != nil {
			t.Error(err)
		}
		a.store.Close()
	})
	return a
}

func (a api) attach(st store.Store) api {
	a.server.Attach(must(service.New(st, service.Options{AdminKey: adminKey})))
	return a
}

// start returns a ready server that has the board "b".
func start(t testing.TB, definition string) api { return startWith(t, Options{}, definition) }

func startWith(t testing.TB, opts Options, definition string) api {
	a := listen(t, opts)
	a.attach(a.store).call("PUT /v1/boards/b", definition).has(http.StatusCreated, `"id":"b"`)
	return a
}

func (a api) as(authorization string) api {
	a.auth = authorization
	return a
}

// with returns a caller that sends one more header.
func (a api) with(name, value string) api {
	header := http.Header{name: {value}}
	maps.Copy(header, a.header)
	a.header = header
	return a
}

type reply struct {
	t       testing.TB
	request string
	status  int
	header  http.Header
	body    string
}

// call sends a request such as "GET /healthz", and holds the exchange against the description.
// A path that does not start with a slash is relative to the board "b".
func (a api) call(line string, body ...string) reply {
	a.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	if path[0] != '/' {
		path = "/v1/boards/b/" + path
	}
	sent := strings.Join(body, "")
	req := must(http.NewRequestWithContext(a.t.Context(), method, "http://"+a.addr+path, strings.NewReader(sent)))
	req.Header.Set("Content-Type", jsonType)
	maps.Copy(req.Header, a.header)
	if a.auth != "" {
		req.Header.Set("Authorization", a.auth)
	}
	got := a.read(line, must(http.DefaultClient.Do(req)))
	conform(a.t, req, sent, got)
	return got
}

func (a api) read(request string, response *http.Response) reply {
	defer response.Body.Close()
	return reply{a.t, request, response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
}

// submit sends a batch in which every row must be applied.
func (a api) submit(rows ...string) {
	a.t.Helper()
	a.call("POST scores/batch", `{"scores":[`, strings.Join(rows, ","), `]}`).
		is(`{"results":[` + repeat(`{"outcome":"applied"}`, len(rows)) + `]}`)
}

func repeat(item string, n int) string { return strings.Repeat(","+item, n)[1:] }

// wire is a connection for requests that an HTTP client would not send.
type wire struct {
	api
	net.Conn
}

func (a api) dial() wire {
	c := must(net.Dial("tcp", a.addr))
	a.t.Cleanup(func() { c.Close() })
	if err := c.SetDeadline(time.Now().Add(20 * time.Second)); err != nil {
		a.t.Fatal(err)
	}
	return wire{a, c}
}

func (w wire) send(text string) wire {
	must(io.WriteString(w, text))
	return w
}

func (w wire) head(line string, headers ...string) wire {
	if w.auth != "" {
		headers = append(headers, "Authorization: "+w.auth)
	}
	return w.send(fmt.Sprintf("%s HTTP/1.1\r\n%s\r\n\r\n", line, strings.Join(append(headers, "Host: laurel"), "\r\n")))
}

func (w wire) reply() reply {
	w.t.Helper()
	got := w.read("a raw request", must(http.ReadResponse(bufio.NewReader(w), nil)))
	if got.status >= 400 {
		conformJSON(w.t, spec().Components.Schemas["Problem"], got.body)
	}
	return got
}

// arrivals are the times that the server chose, which tests cannot know.
var arrivals = regexp.MustCompile(`,"(\w+_)?at":"2\d\d\d-[^"]+Z"`)

// is checks a successful reply to the byte, apart from times in this millennium.
func (r reply) is(want string) {
	r.t.Helper()
	if got := arrivals.ReplaceAllString(strings.TrimSpace(r.body), ""); r.status >= 300 || got != want {
		r.t.Errorf("%s: %d\n got %.1000s\nwant %.1000s", r.request, r.status, got, want)
	}
}

func (r reply) has(status int, parts ...string) reply {
	r.t.Helper()
	for _, part := range append(parts, "") {
		if r.status != status || !strings.Contains(r.body, part) {
			r.t.Errorf("%s: got %d %.1000s, want %d with %s", r.request, r.status, r.body, status, part)
			break
		}
	}
	return r
}

func (r reply) refused(status int, code problem.Code, detail string) reply {
	r.t.Helper()
	if r.status != status || r.text("code") != string(code) || !strings.Contains(r.text("detail"), detail) {
		r.t.Errorf("%s: got %d %.1000s, want %d %s with %s", r.request, r.status, r.body, status, code, detail)
	}
	return r.withHeader("Content-Type", "application/problem+json")
}

func (r reply) invalid(detail string) {
	r.t.Helper()
	r.refused(http.StatusBadRequest, problem.Invalid, detail)
}

func (r reply) withHeader(name, want string) reply {
	r.t.Helper()
	if got := r.header.Get(name); got != want {
		r.t.Errorf("%s: %s is %q, want %q", r.request, name, got, want)
	}
	return r
}

func (r reply) text(key string) string {
	var object map[string]any
	_ = json.Unmarshal([]byte(r.body), &object)
	text, _ := object[key].(string)
	return text
}
