package httpapi

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/gate"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
)

func awaitUse(t *testing.T, b *gate.Budget, bytes int) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); b.Used() != bytes; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d bytes are held, want %d", b.Used(), bytes)
		}
	}
}

// stallBody starts a look-up, and sends all of its body but the last byte.
func (a api) stallBody(bytes int) wire {
	return a.dial().head("POST /v1/boards/b/lookup", fmt.Sprint("Content-Length: ", bytes+1)).send(fmt.Sprintf("%-*s", bytes, `{"members":[]`))
}

func TestIdleStrangersGiveWay(t *testing.T) {
	const room = 8
	a := startWith(t, Options{Gate: gate.New(gate.Limits{Connections: room})}, `{}`)
	regular := a.dial()
	regular.head("GET /v1/version").reply().has(http.StatusOK)
	var idle []wire
	for i := range 5 * room {
		idle = append(idle, a.dial().send(strings.Repeat("GET /v1/bo", i%2)))
	}
	a.dial().head("GET /v1/version").reply().has(http.StatusOK)
	regular.head("GET /v1/version").reply().has(http.StatusOK)
	for _, w := range idle[:len(idle)-room] {
		if _, err := io.ReadAll(w); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatal("more connections are open than there is room for")
		}
	}
}

func TestAServerFullOfWorkRefusesNewcomers(t *testing.T) {
	g := gate.New(gate.Limits{Connections: 1})
	a := listen(t, Options{Gate: g})
	a.attach(a.store)
	busy := a.stallBody(20_000)
	awaitUse(t, &g.Keyed, 20_001)
	a.dial().reply().refused(http.StatusServiceUnavailable, problem.Unavailable, "busy").withHeader("Retry-After", "1")
	busy.send("}").reply().refused(http.StatusNotFound, problem.NoBoard, "")
}

func TestSlowBodiesAndLargeRepliesShareABudget(t *testing.T) {
	g := gate.New(gate.Limits{StrangerBytes: 50_000, KeyedBytes: 300_000})
	a := startWith(t, Options{Gate: g}, `{"public":true}`)
	rows := make([]string, 500)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"member":"m%d","score":1}`, i)
	}
	a.submit(rows...)
	padding := strings.Repeat(" ", 40_000)
	overloaded := func(r reply) {
		t.Helper()
		r.refused(http.StatusServiceUnavailable, problem.Unavailable, "try again").withHeader("Retry-After", "1")
	}

	stranger := a.as("")
	slow := stranger.stallBody(45_000)
	awaitUse(t, &g.Strangers, 45_000)
	overloaded(stranger.call("POST lookup", `{"members":[]}`, padding))
	overloaded(stranger.dial().head("POST /v1/boards/b/lookup", "Content-Length: 50000").send(padding).reply())
	if held := g.Strangers.Used(); held != 45_000 {
		t.Errorf("%d bytes are held after a refusal", held)
	}
	overloaded(stranger.call("GET entries?limit=500"))
	stranger.call("GET entries?limit=10").has(http.StatusOK)
	a.call("GET entries?limit=500").has(http.StatusOK)
	slow.Close()
	awaitUse(t, &g.Strangers, 0)
	stranger.call("GET entries?limit=500").has(http.StatusOK)

	awaitUse(t, &g.Keyed, 0)
	slow = a.stallBody(290_000)
	awaitUse(t, &g.Keyed, 290_001)
	overloaded(a.call("POST scores", `{"member":"late","score":1}`, padding))
	overloaded(a.dial().head("POST /v1/boards/b/lookup", "Content-Length: 50000").send(padding[:9000]).reply())
	a.call("POST scores", `{"member":"late","score":1}`).has(http.StatusOK, `"outcome":"applied"`)
	slow.send("}").reply().has(http.StatusOK)
	awaitUse(t, &g.Keyed, 0)
}

// A refusal may cost the reading of its body, and nothing that grows with what the body asks for.
func TestInputPastALimitIsRefusedWithinAMemoryCap(t *testing.T) {
	const mostAllocated = 16 << 20
	a := start(t, `{"public":true}`)
	long := `"` + strings.Repeat("x", 1<<20) + `"`
	for _, c := range []struct{ line, body, detail string }{
		{"POST /v1/boards/b/scores/batch", `{"scores":[` + repeat(`{}`, 300_000) + `]}`, "10000"},
		{"POST /v1/boards/b/lookup", `{"members":[` + repeat(`1`, 500_000) + `]}`, "10000"},
		{"POST /v1/boards/b/scores", `{"member":` + long + `,"score":1}`, "255"},
		{"POST /v1/boards/b/scores", `{"member":"m","score":` + strings.Repeat("9", 1<<20) + `}`, "score"},
		{"POST /v1/boards/b/scores", `{"member":"m","score":1,"meta":[` + repeat(`{}`, 300_000) + `]}`, "meta"},
		{"POST /v1/boards/b/scores", `{"member":"m","score":1,"meta":` + strings.Repeat("[", 1<<20), "32"},
		{"PUT /v1/players/m", `{"profile":{"a":` + long + `}}`, "16384"},
		{"PUT /v1/boards/c", `{"fields":[` + repeat(`{}`, 300_000) + `]}`, "262144"},
		{"GET /v1/boards/b/entries?limit=1000000000", "", "1000"},
		{"GET /v1/boards/b/members/m/around?radius=1000000000", "", "499"},
		{"GET /v1/boards/b/entries?cursor=" + long[1:headerBytes], "", "16384"},
	} {
		w := a.dial()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := w.head(c.line, fmt.Sprint("Content-Length: ", len(c.body))).send(c.body).reply()
		runtime.ReadMemStats(&after)
		w.Close()
		if allocated := after.TotalAlloc - before.TotalAlloc; got.status/100 != 4 || !strings.Contains(got.body, c.detail) || allocated > mostAllocated {
			t.Errorf("%.60s %.40s: %d %.200s after allocating %d MiB", c.line, c.body, got.status, got.body, allocated>>20)
		}
	}
	w := a.dial()
	defer w.Close()
	w.head("POST /v1/boards/b/scores", fmt.Sprint("Content-Length: ", limit.BodyBytes+1)).send(long[:10_000]).
		reply().refused(http.StatusRequestEntityTooLarge, problem.TooLarge, "the body passes")
}
