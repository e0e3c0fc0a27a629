package httpapi

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// first returns a text of the first item in one of the reply's lists.
func (r reply) first(list, key string) string {
	r.t.Helper()
	var object map[string]json.RawMessage
	var items []map[string]any
	if json.Unmarshal([]byte(r.body), &object) != nil || json.Unmarshal(object[list], &items) != nil || len(items) == 0 {
		r.t.Fatalf("%s: no %s in %s", r.request, list, r.body)
	}
	text, _ := items[0][key].(string)
	return text
}

func TestPeriods(t *testing.T) {
	a := start(t, `{"public":true,"period":{"every":"year","closing":"manual"}}`)
	a.call("POST scores", `{"member":"ann","score":2,"at":"2020-05-01T00:00:00Z"}`).
		is(`{"rank":1,"member":"ann","score":2,"previous_rank":null,"total":1,"period":"2020","outcome":"applied"}`)
	a.submit(`{"member":"bob","score":1,"at":"2020-05-01T00:00:00Z"}`, `{"member":"cy","score":0,"at":"2020-05-01T00:00:00Z"}`,
		`{"member":"bob","score":5,"at":"2021-05-01T00:00:00Z"}`)
	a.call("DELETE members/cy?period=2020").has(http.StatusNoContent)
	const closed = `{"end":"2021-01-01T00:00:00Z","id":"2020","start":"2020-01-01T00:00:00Z","state":"closed","total":2}`
	for range 2 {
		a.call("POST periods/2020/close").has(http.StatusOK, `{"closed_at":"2`, closed[1:])
	}
	page := a.as("").call("GET periods?limit=2").has(http.StatusOK, `"state":"open"`, `"id":"2021"`, `"state":"ended"`)
	a.call("GET periods?cursor="+page.text("next")).has(http.StatusOK, `"next":null`, closed[1:])

	const ann, bob = `{"rank":1,"member":"ann","score":2}`, `{"rank":2,"member":"bob","score":1}`
	const past = "period=2020&compare=none"
	a.call("GET entries?" + past).is(`{"total":2,"period":"2020","entries":[` + ann + "," + bob + `],"next":null,"prev":null}`)
	a.call("GET members/ann/around?radius=0&" + past).is(`{"total":2,"period":"2020","entries":[` + ann + `]}`)
	a.call("POST lookup?"+past, `{"members":["bob"]}`).is(`{"total":2,"period":"2020","entries":[` + bob + `]}`)
	a.call("GET count?" + past).is(`{"count":2}`)
	a.call("GET rank?score=0&" + past).is(`{"rank":3}`)
	a.call("GET export?period=2020").is(ann + "\n" + bob + "\n" + `{"end":true,"total":2}`)
	a.call("GET members/bob?period=2021").is(`{"rank":1,"member":"bob","score":5,"movement":1,"total":1,"period":"2021","top_percent":100}`)
	a.call("GET export?period=2021&compare=previous").is(`{"rank":1,"member":"bob","score":5,"movement":1}` + "\n" + `{"end":true,"total":1}`)
	a.call("GET period?at=2020-12-31T23:59:59Z").has(http.StatusOK, closed[1:])
	a.call("GET period").has(http.StatusOK, `"state":"open"`)
	a.call("GET period?at=2020").invalid("RFC 3339")
	a.call("GET period?at=9999-01-01T00:00:00Z").invalid("from now")

	a.call("POST scores/batch?dry_run=true", `{"scores":[{"member":"x","score":1},{"member":"x","score":1,"at":"2020-06-01T00:00:00Z"}]}`).
		has(http.StatusOK, `[{"outcome":"applied"},{"error":{"code":"period_closed"`)
	a.call("GET count").is(`{"count":0}`)
	a.call("POST scores", `{"member":"ann","score":9,"at":"2020-06-01T00:00:00Z"}`).refused(http.StatusConflict, problem.PeriodClosed, "2020")
	a.call("DELETE members/ann?period=2020").refused(http.StatusConflict, problem.PeriodClosed, "2020")
	a.call("GET entries?period=soon").refused(http.StatusNotFound, problem.NoPeriod, "soon")
	a.call("GET entries?compare=soon").invalid("compare")
	a.as("").call("POST periods/2021/close").refused(http.StatusUnauthorized, problem.Unauthenticated, "needs a key")
}

func TestAPeriodWithoutAnEnd(t *testing.T) {
	a := start(t, `{"opens_at":"2020-01-01T00:00:00Z"}`)
	a.call("GET periods").is(`{"next":null,"periods":[{"end":null,"id":"1","start":"2020-01-01T00:00:00Z","state":"open"}]}`)
	a.call("PUT /v1/boards/b", `{"closes_at":"2120-01-01T00:00:00Z"}`).has(http.StatusOK)
	a.call("GET periods").has(http.StatusOK, `"start":null`)
}

func TestMovementFollowsItsBaselineThroughThePageCache(t *testing.T) {
	a := start(t, `{"snapshots":{"retain":5}}`)
	page := func(query, bob, ann string) {
		t.Helper()
		a.call("GET entries?" + query).
			is(`{"total":2,"entries":[{"rank":1,"member":"bob","score":3` + bob + `},{"rank":2,"member":"ann","score":2` + ann + `}],"next":null,"prev":null}`)
	}
	a.submit(`{"member":"ann","score":2}`)
	a.call("POST snapshots").has(http.StatusCreated, `"id":"1"`, `"total":1`)
	a.submit(`{"member":"bob","score":1}`)
	a.call("POST snapshots", `{"id":"half time"}`).has(http.StatusCreated, `"id":"half time"`)
	a.submit(`{"member":"bob","score":3}`)
	for range 2 {
		page("", `,"movement":1`, `,"movement":-1`)
		page("compare=1", `,"movement":null`, `,"movement":-1`)
		page("compare=none", "", "")
	}
	a.call("GET members/bob?snapshot=half+time").is(`{"rank":2,"member":"bob","score":1,"total":2,"top_percent":100}`)
	a.call("GET snapshots").is(`{"next":null,"snapshots":[{"id":"half time","total":2},{"id":"1","total":1}]}`)

	a.call("POST snapshots", `{"id":1}`).refused(http.StatusConflict, problem.Conflict, "already")
	a.call("POST snapshots", `{"id":""}`).invalid("id")
	a.call("DELETE snapshots/half%20time").has(http.StatusNoContent)
	page("", `,"movement":null`, `,"movement":-1`)
	a.call("GET entries?snapshot=half+time").refused(http.StatusNotFound, problem.NoSnapshot, "half time")
}

func TestHistory(t *testing.T) {
	a := start(t, `{"public":true,"fields":[{"name":"a"},{"name":"b","decimals":1}],"operator":"add","period":{"every":"manual"},"history":2}`)
	a.submit(`{"member":"ann","score":9}`, `{"member":"ann","fields":{"a":1,"b":2},"meta":[1]}`)
	a.call("POST snapshots").has(http.StatusCreated, `"period":"1"`)
	a.call("POST periods/current/close").has(http.StatusOK, `"id":"1"`)
	a.submit(`{"member":"ann","fields":{"b":0.5}}`)
	got := a.call("GET members/ann/history").has(http.StatusOK, `"outcome":"applied","fields":{"b":0.5},`, `"score":1,"fields":{"a":1,"b":2},`)
	_, got.body, _ = strings.Cut(got.body, `"period":"1","meta":[1]}],`)
	const first = `{"rank":1,"member":"ann","score":10,"fields":{"a":10,"b":2},"meta":[1],"total":1,"period":"1"`
	got.is(`"periods":[{"rank":1,"member":"ann","score":0,"fields":{"a":0,"b":0.5},"total":1,"period":"2"},` + first + `}],"snapshots":[` + first + `,"snapshot":"1"}]}`)
	a.call("GET members/bob/history?limit=1").is(`{"submissions":[],"periods":[],"snapshots":[]}`)
	a.as("").call("GET members/ann/history").refused(http.StatusUnauthorized, problem.Unauthenticated, "needs a key")
}

func TestAClosedPartitionPaysOnce(t *testing.T) {
	const grant = `"grant":{"gems":9007199254740993,"title":"Slayer"}`
	a := start(t, `{"partitions":"independent","rewards":[{"ranks":"1-2",`+grant+`}]}`)
	a.submit(`{"member":"ann","score":2,"partition":"boss"}`, `{"member":"bob","score":1,"partition":"boss"}`, `{"member":"ann","score":1,"partition":"imp"}`)
	a.call("POST partitions/boss/close").is(`{"closed":true,"id":"boss","total":2}`)
	a.call("GET partitions").is(`{"next":null,"partitions":[{"closed":true,"id":"boss","total":2},{"closed":false,"id":"imp","total":1}]}`)
	a.call("DELETE partitions/boss").refused(http.StatusConflict, problem.PeriodClosed, "boss")

	id := a.call("GET /v1/players/ann/rewards").has(http.StatusOK, grant, `"claimed_at":null`, `"partition":"boss","rank":1`).first("rewards", "id")
	claim := "POST /v1/players/ann/rewards/" + id + "/claim"
	first := a.call(claim, `{"id":"once"}`).has(http.StatusOK, grant, `"claimed_at":"2`)
	a.call(claim, `{"id":"once"}`).has(http.StatusOK, first.body)
	a.call(claim).refused(http.StatusConflict, problem.AlreadyClaimed, "claimed at")
	a.call("POST /v1/players/bob/rewards/"+id+"/claim").has(http.StatusOK, `"rank":2`)
	a.call("POST /v1/players/cy/rewards/"+id+"/claim").refused(http.StatusNotFound, problem.NotFound, "no reward")
}

// slowStore is as slow to copy as a huge board.
type slowStore struct {
	store.Store
	delay time.Duration
}

func (s slowStore) Snapshot(ctx context.Context, tables ...store.TableID) (store.Snapshot, error) {
	time.Sleep(s.delay)
	return s.Store.Snapshot(ctx, tables...)
}

func TestSlowWorkOutlastsTheStallTimeout(t *testing.T) {
	const timeout = 500 * time.Millisecond
	a := startWith(t, Options{StallTimeout: timeout}, `{"period":{"every":"manual"}}`)
	a.attach(slowStore{a.store, timeout + timeout/5}).submit(`{"member":"ann","score":1}`)
	a.call("POST snapshots").has(http.StatusCreated, `"total":1`)
	a.call("POST periods/1/close").has(http.StatusOK, `"total":1`)
}

func TestWebhooksAndJobs(t *testing.T) {
	receiver := httptest.NewServer(http.NotFoundHandler())
	defer receiver.Close()
	a := start(t, `{"partitions":"independent"}`)
	a.call("GET /v1/webhooks").is(`{"webhooks":[]}`)
	hook := `"url":"` + receiver.URL + `","events":["period.closed"],"boards":["b"]}`
	secret := a.call("PUT /v1/webhooks/game", "{"+hook).has(http.StatusCreated, `"secret":"whsec_`).text("secret")
	a.call("PUT /v1/webhooks/game", `{"id":"game",`+hook).has(http.StatusOK, secret)
	a.call("GET /v1/webhooks").is(`{"webhooks":[{"id":"game",` + hook + `]}`)
	a.call("PUT /v1/webhooks/game", `{"id":"other",`+hook).invalid("path")
	a.call("PUT /v1/webhooks/game", `{"url":"nowhere"}`).invalid("url")
	a.call("PUT /v1/webhooks/game", `{"events":"period.closed"}`).invalid("must be a list")

	a.submit(`{"member":"ann","score":1,"partition":"boss"}`)
	a.call("POST partitions/boss/close").has(http.StatusOK)
	id := a.call("GET /v1/jobs").has(http.StatusOK, `"board":"b"`, `"failures":0`, `"kind":"webhook","state":"waiting"`).first("jobs", "id")
	retry := "POST /v1/jobs/" + url.PathEscape(id) + "/retry"
	a.call(retry).refused(http.StatusConflict, problem.Conflict, "has not failed")
	_ = a.server.service.Load().RunDueJobs(t.Context()) // the failure is read from the list
	a.call("GET /v1/jobs").has(http.StatusOK, `answered 404","failures":1`)
	a.call(retry).has(http.StatusNoContent)
	a.call("GET /v1/jobs").has(http.StatusOK, `"failures":0`)

	a.call("DELETE /v1/webhooks/game").has(http.StatusNoContent)
	a.call("DELETE /v1/webhooks/game").refused(http.StatusNotFound, problem.NotFound, "no webhook")
}
