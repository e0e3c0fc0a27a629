package httpapi

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

func contentLength(n int) string { return fmt.Sprint("Content-Length: ", n) }

func TestAliveButNotReadyWhileLoading(t *testing.T) {
	a := listen(t, Options{})
	a.call("GET /healthz").is(`{"status":"ok"}`)
	for _, line := range []string{"GET /readyz", "GET /v1/boards"} {
		a.call(line).refused(http.StatusServiceUnavailable, problem.Unavailable, "loading").withHeader("Retry-After", "1")
	}
	a.attach(a.store).call("GET /readyz").has(http.StatusOK)
	a.store.Close()
	a.call("GET /readyz").refused(http.StatusServiceUnavailable, problem.Unavailable, "log")
}

func TestProtocol(t *testing.T) {
	a := start(t, `{}`)
	for _, path := range []string{"/v1", "/v1/boards/", "//v1/boards", "members/a/b", "members/a/b/c/d/e/f/g"} {
		a.call("GET "+path).refused(http.StatusNotFound, problem.NotFound, "no route")
	}
	a.call("POST /v1/boards/b").refused(http.StatusMethodNotAllowed, problem.Invalid, "POST").withHeader("Allow", "PUT, GET, HEAD, DELETE")

	get := a.call("GET entries").withHeader("Cache-Control", "private, no-cache").withHeader("X-Content-Type-Options", "nosniff")
	a.call("HEAD entries").withHeader("Content-Length", fmt.Sprint(len(get.body))).is("")
	a.call("HEAD export").withHeader("Content-Type", "application/jsonl").is("")

	a.dial().send("HELLO\r\n\r\n").reply().invalid("HTTP/1.1")
	a.dial().head("GET /healthz", "Cookie: "+strings.Repeat("x", 4*headerBytes)).reply().
		refused(http.StatusRequestHeaderFieldsTooLarge, problem.TooLarge, "headers")
	a.dial().head("POST /v1/boards/b/scores", "Transfer-Encoding: chunked").send("d\r\n{\"member\":\"m\"\r\nb\r\n,\"score\":1}\r\n0\r\n\r\n").reply().
		has(http.StatusOK, "applied")
	a.dial().head("POST /v1/boards/b/scores").reply().invalid("empty")
}

func TestABodyThatIsCutShortIsNotApplied(t *testing.T) {
	a := start(t, `{}`)
	text := `{"member":"m","score":1}` + strings.Repeat(" ", 20_000)
	w := a.dial().head("POST /v1/boards/b/scores", contentLength(len(text)+1)).send(text)
	if err := w.Conn.(*net.TCPConn).CloseWrite(); err != nil {
		t.Fatal(err)
	}
	w.reply().invalid("cut short")
	a.call("GET count").is(`{"count":0}`)
}

func TestLargeBodies(t *testing.T) {
	a := start(t, `{"public":true}`)
	const scores, lookup = "POST /v1/boards/b/scores", "POST /v1/boards/b/lookup"
	const tooLarge = http.StatusRequestEntityTooLarge
	padded := func(size int) string { return strings.Repeat(" ", size-len(`{"members":[]}`)) + `{"members":[]}` }
	a.call(lookup, padded(limit.BodyBytes)).has(http.StatusOK)
	a.as("").call(lookup, padded(anonymousBodyBytes)).has(http.StatusOK)

	// These are answered although most of the body never comes.
	opening := padded(2 * anonymousBodyBytes)
	a.dial().head(scores, contentLength(limit.BodyBytes+1)).send(opening).reply().refused(tooLarge, problem.TooLarge, "16777216")
	a.as("").dial().head(scores, contentLength(limit.BodyBytes)).send(opening).reply().has(http.StatusUnauthorized)
	a.as("").dial().head(lookup, contentLength(limit.BodyBytes)).send(opening).reply().refused(tooLarge, problem.TooLarge, "without a key")
	a.as("").dial().head(lookup, "Transfer-Encoding: chunked").send("ffffff\r\n"+opening).reply().refused(tooLarge, problem.TooLarge, "without a key")

	// A client that sends everything before it reads still learns why.
	a.dial().head(scores, contentLength(2*limit.BodyBytes)).send(padded(2*limit.BodyBytes)).reply().refused(tooLarge, problem.TooLarge, "limit")
}

// stallTimeout is so much longer than the pauses of a slow client that a loaded machine does not make a stall of one.
const stallTimeout = 2 * time.Second

func TestOnlyAStallTimesOut(t *testing.T) {
	t.Parallel()
	const parts = 12
	a := startWith(t, Options{StallTimeout: stallTimeout}, `{}`)
	stalledHead, stalledBody := a.dial().send("GET /healthz HT"), a.dial().head("POST /v1/boards/b/scores", contentLength(9)).send("{")

	const end = `{"members":[]}`
	slow := a.dial().head("POST /v1/boards/b/lookup", contentLength(parts*progressBytes+len(end)))
	for range parts {
		slow.send(strings.Repeat(" ", progressBytes))
		time.Sleep(stallTimeout / 10)
	}
	slow.send(end).reply().has(http.StatusOK)
	stalledHead.reply().refused(http.StatusRequestTimeout, problem.Invalid, "stalled")
	stalledBody.reply().refused(http.StatusRequestTimeout, problem.Invalid, "stalled")
}

func TestAnExportLastsWhileItIsRead(t *testing.T) {
	t.Parallel()
	const rows = 7000 // with their meta, more than sockets hold
	a := startWith(t, Options{StallTimeout: stallTimeout}, `{}`)
	batch := make([]string, rows)
	for i := range batch {
		batch[i] = fmt.Sprintf(`{"member":%d,"score":1,"meta":"%2000s"}`, i, "")
	}
	text := `{"scores":[` + strings.Join(batch, ",") + `]}`
	a.dial().head("POST /v1/boards/b/scores/batch", contentLength(len(text))).send(text).reply().has(http.StatusOK)

	export := func() io.Reader {
		w := a.dial()
		if err := w.Conn.(*net.TCPConn).SetReadBuffer(256 << 10); err != nil {
			t.Fatal(err)
		}
		return must(http.ReadResponse(bufio.NewReader(w.head("GET /v1/boards/b/export")), nil)).Body
	}
	stalled, slow := export(), export()
	a.call("DELETE /v1/boards/b")
	var got strings.Builder
	for err := error(nil); err == nil; time.Sleep(stallTimeout / 8) {
		_, err = io.CopyN(&got, slow, 1<<20)
	}
	if !strings.HasSuffix(got.String(), `{"end":true,"total":7000}`+"\n") || strings.Count(got.String(), "\n") != rows+1 {
		t.Errorf("the slow export ended after %d bytes", got.Len())
	}
	for deadline := time.Now().Add(20 * time.Second); !strings.Contains(a.log.String(), "broke off") && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	if _, err := io.Copy(io.Discard, stalled); err == nil {
		t.Error("the stalled export was not cut off")
	}
}

// hookedStore is a real store that calls a function before each view.
type hookedStore struct {
	store.Store
	beforeView func() error
}

func (h hookedStore) View(ctx context.Context, read func(store.Reader) error) error {
	if err := h.beforeView(); err != nil {
		return err
	}
	return h.Store.View(ctx, read)
}

func TestFailuresAreLoggedAndNotShown(t *testing.T) {
	a := start(t, `{}`)
	for secret, fail := range map[string]func() error{
		"secret-error": func() error { return errors.New("secret-error") },
		"secret-panic": func() error { panic("secret-panic") },
	} {
		got := a.attach(hookedStore{a.store, fail}).call("GET entries").refused(http.StatusInternalServerError, problem.Internal, "log")
		if strings.Contains(got.body, secret) || !strings.Contains(a.log.String(), secret) {
			t.Errorf("reply %s, log %s", got.body, a.log)
		}
	}
	a.attach(a.store).call("GET entries").has(http.StatusOK)
}

func TestShutdownFinishesRequestsInFlight(t *testing.T) {
	a := start(t, `{}`)
	entered, proceed, stopped := make(chan bool), make(chan bool), make(chan error)
	a.attach(hookedStore{a.store, func() error {
		entered <- true
		<-proceed
		return nil
	}})
	inFlight := a.dial().head("GET /v1/boards/b/count")
	<-entered
	go func() { stopped <- a.server.Shutdown(t.Context()) }()
	for {
		c, err := net.Dial("tcp", a.addr)
		if err != nil {
			break
		}
		c.Close()
	}
	select {
	case err := <-stopped:
		t.Errorf("the shutdown did not wait: %v", err)
		close(stopped)
	case <-time.After(200 * time.Millisecond):
	}
	close(proceed)
	inFlight.reply().is(`{"count":0}`)
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}
