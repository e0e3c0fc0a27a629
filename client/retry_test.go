package client_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/server/servertest"
)

// fault handles a request in place of the server. deliver passes the request
// on, and returns the server's reply.
type fault func(w http.ResponseWriter, deliver func() []byte)

func loseReply(_ http.ResponseWriter, deliver func() []byte) {
	deliver()
	panic(http.ErrAbortHandler)
}

func answer(status int, retryAfter string) fault {
	return func(w http.ResponseWriter, _ func() []byte) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

// link is a board on a real server, reached directly and through a faulty proxy.
type link struct {
	direct, faulty client.Board
	client         *client.Client // of faulty
	faults         chan fault     // each is used for one request
	requests       atomic.Int32
}

func newLink(t *testing.T, operator client.Operator, options ...client.Option) *link {
	t.Helper()
	serverURL := servertest.Start(t).URL()
	l := &link{faults: make(chan fault, 8)}
	forward := httputil.NewSingleHostReverseProxy(must(url.Parse(serverURL)))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.requests.Add(1)
		select {
		case f := <-l.faults:
			f(w, func() []byte {
				reply := httptest.NewRecorder()
				forward.ServeHTTP(reply, r)
				return reply.Body.Bytes()
			})
		default:
			forward.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	l.direct = define(t, must(client.New(serverURL, servertest.AdminKey)), client.Definition{ID: "b", Operator: operator})
	l.client = must(client.New(proxy.URL, servertest.AdminKey, options...))
	l.faulty = l.client.Board("b")
	return l
}

func TestRetriedAddCountsOnce(t *testing.T) {
	l, ctx := newLink(t, client.Add), t.Context()
	five := client.Submission{Member: "ann", Score: "5"}
	l.faults <- loseReply
	l.faults <- answer(http.StatusServiceUnavailable, "0")
	l.faults <- loseReply
	equal(t, must(l.faulty.Submit(ctx, five)).Score, "5")
	equal(t, l.requests.Load(), 4)

	l.faults <- loseReply
	must(l.faulty.SubmitBatch(ctx, []client.Submission{five, five}))
	equal(t, must(l.faulty.Submit(ctx, five)).Score, "20")
}

func TestRetriedSetSparesALaterScore(t *testing.T) {
	l, ctx := newLink(t, client.Set), t.Context()
	l.faults <- func(http.ResponseWriter, func() []byte) { panic(http.ErrAbortHandler) }
	l.faults <- func(_ http.ResponseWriter, deliver func() []byte) {
		deliver()
		must(l.direct.Submit(ctx, client.Submission{Member: "ann", Score: "2"}))
		panic(http.ErrAbortHandler)
	}
	equal(t, must(l.faulty.Submit(ctx, client.Submission{Member: "ann", Score: "1"})).Score, "2")
}

func TestDeletionIsRepeatedOnlyIfUnheard(t *testing.T) {
	l, ctx := newLink(t, client.Set), t.Context()
	must(l.direct.SubmitBatch(ctx, numbered(2)))
	l.faults <- answer(http.StatusTooManyRequests, "0")
	equal(t, l.faulty.Remove(ctx, "m0"), nil)
	for _, f := range []fault{answer(http.StatusServiceUnavailable, "0"), loseReply} {
		l.requests.Store(0)
		l.faults <- f
		if err := l.faulty.Remove(ctx, "m1"); err == nil || l.requests.Load() != 1 {
			t.Errorf("%d requests gave %v", l.requests.Load(), err)
		}
		l.faults <- f
		if err := l.client.Unban(ctx, "m1"); err == nil || l.requests.Load() != 2 {
			t.Errorf("an unban after %d requests gave %v", l.requests.Load(), err)
		}
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	l, ctx := newLink(t, client.Set, client.WithRetryFor(time.Hour)), t.Context()
	l.faults <- answer(http.StatusTooManyRequests, "1")
	began := time.Now()
	must(l.faulty.Definition(ctx))
	if waited := time.Since(began); waited < time.Second {
		t.Errorf("retried after %v", waited)
	}

	// By then the server would have forgotten the submission's id.
	l.faults <- answer(http.StatusServiceUnavailable, "600")
	_, err := l.faulty.Submit(ctx, client.Submission{Member: "ann", Score: "1"})
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.RetryAfter != 10*time.Minute {
		t.Errorf("got %v", err)
	}

	l.faults <- answer(http.StatusServiceUnavailable, "60")
	hurried, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()
	equal(t, errors.Is(errOf(l.faulty.Definition(hurried)), context.DeadlineExceeded), true)
}

func TestRetriesCanBeTurnedOff(t *testing.T) {
	l := newLink(t, client.Add, client.WithRetryFor(0))
	l.faults <- loseReply
	if _, err := l.faulty.Submit(t.Context(), client.Submission{Member: "ann", Score: "5"}); err == nil || l.requests.Load() != 1 {
		t.Errorf("%d requests gave %v", l.requests.Load(), err)
	}
}

func TestExportThatBreaksOffIsAnError(t *testing.T) {
	l, ctx := newLink(t, client.Set), t.Context()
	must(l.direct.SubmitBatch(ctx, numbered(3)))
	l.faults <- func(w http.ResponseWriter, deliver func() []byte) {
		lines := bytes.SplitAfter(deliver(), []byte("\n"))
		must(w.Write(bytes.Join(lines[:3], nil)))
	}
	var failed []bool
	for _, err := range l.faulty.Export(ctx) {
		failed = append(failed, err != nil)
	}
	equal(t, failed, []bool{false, false, false, true})
}
