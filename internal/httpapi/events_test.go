package httpapi

import (
	"net/http"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
)

func TestEvents(t *testing.T) {
	a := start(t, `{"operator":"add","partitions":"independent","feed":[{"event":"won","partition":"data.mode","fields":{"score":1}}]}`)
	const send, event = "POST /v1/events", `{"id":7,"type":"won","member":"a\"n","data":{"mode":"duel"}}`
	const applied = `{"outcome":"applied","boards":[{"board":"b","member":"a\"n","partition":"duel","outcome":"applied"}]}`

	a.call(send, event).is(applied)
	a.call(send, ` {"data": {"mode": "du\u0065l"}, "member": "a\"n", "type": "won", "id": "7"}`).is(`{"outcome":"duplicate","boards":[]}`)
	a.call(send, strings.Replace(event, "duel", "team", 1)).refused(http.StatusConflict, problem.Conflict, "already used")
	a.call(send, `{"type":"won","member":"bob"}`).has(http.StatusOK, `{"outcome":"refused","boards":[{"board":"b","error":{"code":"invalid"`, "data.mode is missing")
	a.call(send, `[]`).is(`{"results":[]}`)
	a.call(send, `[null,`, event, `,{"type":"lost","member":1},{"type":"won"},`, strings.Replace(event, "7", "8", 1), `]`).is(`{"results":[` +
		`{"error":{"code":"invalid","detail":"an event must be a JSON object with type, member and data"}},` +
		`{"outcome":"duplicate","boards":[]},{"outcome":"applied","boards":[]},` +
		`{"error":{"code":"invalid","detail":"member is missing or empty"}},` + applied + `]}`)
	a.call("GET members/a%22n?partition=duel").has(http.StatusOK, `"score":2`)
	a.as("").call(send, event).refused(http.StatusUnauthorized, problem.Unauthenticated, "needs a key")

	deep := strings.Repeat("[", limit.JSONDepth) + strings.Repeat("]", limit.JSONDepth)
	for rest, detail := range map[string]string{
		`"data":[1]}`:                  "data must be a JSON object",
		`"data":{"a":1,"a":2}}`:        "twice",
		`"data":{"a":"\ud800"}}`:       "surrogate",
		`"data":{"a":` + deep + `}}`:   "nested",
		`"score":1}`:                   `unknown key "score"`,
		`"at":1700000000}`:             "RFC 3339",
		`"at":"2999-01-01T00:00:00Z"}`: "ahead",
		`"id":""}`:                     "id is missing or empty",
		`"id":1.5}`:                    "whole number",
		`"id":"a","ephemeral_id":"b"}`: "not both",
		`"data":{}} {"type":"won"}`:    "more text",
		`"data":{"a":1`:                "not valid JSON",
	} {
		a.call(send, `{"type":"won","member":"a",`, rest).invalid(detail)
	}
	a.call(send, `{"type":"won","member":"a","data":{"a":"`, strings.Repeat("x", limit.EventBytes), `"}}`).
		refused(http.StatusRequestEntityTooLarge, problem.TooLarge, "65536")
	a.call(send, `[`, repeat(`{}`, limit.BatchRows+1), `]`).refused(http.StatusRequestEntityTooLarge, problem.TooLarge, "10000")
}

func TestAKeyFeedsOnlyItsBoards(t *testing.T) {
	const definition, event = `{"operator":"add","feed":[{"event":"won","fields":{"score":1}}]}`, `{"type":"won","member":"ann","id":1}`
	a := start(t, definition)
	a.call("PUT /v1/boards/chess-wins", definition).has(http.StatusCreated)
	holder := func(key string) api { return a.as("Bearer " + a.call("POST /v1/keys", key).text("key")) }

	holder(`{"name":"chess","role":"writer","boards":["chess-*"]}`).call("POST /v1/events", event).
		is(`{"outcome":"applied","boards":[{"board":"chess-wins","member":"ann","outcome":"applied"}]}`)
	holder(`{"name":"chess2","role":"writer","boards":["chess-*"]}`).call("POST /v1/events", event).has(http.StatusOK, "duplicate")
	holder(`{"name":"other","role":"writer","boards":["b"]}`).call("POST /v1/events", event).has(http.StatusConflict)
	holder(`{"name":"viewer","role":"reader"}`).call("POST /v1/events", event).has(http.StatusForbidden)
	a.call("GET members/ann").has(http.StatusNotFound)
}

func TestTheWorkOfAListIsBounded(t *testing.T) {
	a := start(t, `{"operator":"add","feed":[{"event":"won","fields":{"score":"len(`+strings.Repeat("trim(", 40)+`data.text`+strings.Repeat(")", 41)+`"}}]}`)
	event := `{"type":"won","member":"ann","data":{"text":"` + strings.Repeat("x", 1000) + `"}}`
	a.call("POST /v1/events", `[`, repeat(event, 700), `]`).refused(http.StatusRequestEntityTooLarge, problem.TooLarge, "steps")
	a.call("POST /v1/events", event).has(http.StatusOK, "applied")
	a.call("GET members/ann").has(http.StatusOK, `"score":1000,`)
}
