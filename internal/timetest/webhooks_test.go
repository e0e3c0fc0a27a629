package timetest_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store/teststore"
	"github.com/laurel/laurel/internal/webhook"
)

// receiver takes messages as the specification asks: it verifies each, and acts once for each id.
type receiver struct {
	mu sync.Mutex
	// answer, if set, replies in place of a 200.
	answer http.HandlerFunc
	bodies map[string]string
	events []string
	times  []time.Time
}

func (s *site) listen(events ...string) *receiver {
	r := &receiver{bodies: map[string]string{}}
	var verifier *standardwebhooks.Webhook
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		body, id := must(io.ReadAll(request.Body)), request.Header.Get("webhook-id")
		// The library would compare the time with the real clock.
		if err := verifier.VerifyIgnoringTimestamp(body, request.Header); err != nil {
			s.t.Errorf("message %s: %v", id, err)
		}
		r.times = append(r.times, time.Unix(must(strconv.ParseInt(request.Header.Get("webhook-timestamp"), 10, 64)), 0))
		if first, repeated := r.bodies[id]; !repeated {
			var event struct {
				Type string
				Data json.RawMessage
			}
			check(json.Unmarshal(body, &event))
			r.bodies[id], r.events = string(body), append(r.events, event.Type+" "+string(event.Data))
		} else if first != string(body) {
			s.t.Errorf("message %s was %s and is now %s", id, first, body)
		}
		if r.answer != nil {
			r.answer(w, request)
		}
	}))
	s.t.Cleanup(server.Close)

	hook, _, err := s.PutWebhook(s.ctx, s.admin, webhook.Hook{ID: "test", URL: server.URL, Events: events})
	check(err)
	r.locked(func() { verifier = must(standardwebhooks.NewWebhook(hook.Secret)) })
	return r
}

func (r *receiver) locked(use func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	use()
}

// newEvents returns, sorted, the distinct messages since the last call.
func (r *receiver) newEvents() (events []string) {
	r.locked(func() { events, r.events = r.events, nil })
	return slices.Sorted(slices.Values(events))
}

// closeOnce makes one event, and returns the job that delivers it.
func (s *site) closeOnce() (delivery func() *jobs.Job) {
	s.define("b", `{"period": {"every": "manual"}}`)
	must(s.Close(s.ctx, s.admin, service.Address{Board: "b"}))
	s.wait(0)
	return func() *jobs.Job {
		all, _, err := s.Jobs(s.ctx, s.admin, "", 10)
		if check(err); len(all) == 0 {
			return nil
		}
		return all[0]
	}
}

func TestAMessageIsRetriedUnderOneIDUntilItFails(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		hook := s.listen(webhook.PeriodClosed)
		hook.locked(func() { hook.answer = http.NotFound })
		delivery := s.closeOnce()
		s.restart()
		s.clock.Store(start.UnixNano())

		sent := []time.Time{s.now()}
		for _, pause := range webhook.Deliverer.Backoff {
			s.wait(pause - time.Second)
			s.wait(time.Second)
			sent = append(sent, s.now())
		}
		s.wait(7 * day)
		job := delivery()
		if !job.Failed || !strings.Contains(job.Error, "404") {
			t.Fatalf("the job is %+v", job)
		}

		hook.locked(func() { hook.answer = nil })
		check(s.RetryJob(s.ctx, s.admin, job.ID))
		s.wait(0)
		hook.locked(func() { equal(t, "times of the attempts", hook.times, append(sent, s.now())) })
		equal(t, "events", hook.newEvents(), []string{`period.closed {"board":"b","period":"1","total":0}`})
		equal(t, "jobs", s.jobKinds(), nil)
	})
}

func TestAWriteDoesNotHideTheLeaderOfALargeStep(t *testing.T) {
	s := newSite(t, teststore.Embedded)
	s.define("b", `{"operator": "add", "window": {"length": "2h", "step": "1h"}}`)
	s.submit("b", ladder("", crowd)...)
	s.wait(time.Hour)
	s.submit("b", entry{member: "heir", score: 2})
	hook := s.listen(webhook.LeaderChanged)

	s.store.afterCommit = func() error {
		if swapped := s.top(service.Address{Board: "b"})[0].member == "heir"; swapped {
			s.store.afterCommit = nil
			s.submit("b", entry{member: "late", score: 1})
		}
		return nil
	}
	s.wait(time.Hour)
	s.wait(time.Second)
	equal(t, "events", hook.newEvents(), []string{`leader.changed {"board":"b","member":"heir","score":2,"previous_member":"m0"}`})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
		defer elsewhere.Close()
		hook := s.listen()
		hook.locked(func() { hook.answer = http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP })
		if job := s.closeOnce()(); job == nil || !strings.Contains(job.Error, "307") {
			t.Fatalf("the job is %+v", job)
		}

		check(s.DeleteWebhook(s.ctx, s.admin, "test"))
		s.wait(time.Minute)
		equal(t, "jobs of a deleted webhook", s.jobKinds(), nil)
	})
}
