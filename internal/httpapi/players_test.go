package httpapi

import (
	"net/http"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
)

func TestProfiles(t *testing.T) {
	a := start(t, `{"public":true,"ties":"id_desc"}`)
	a.submit(`{"member":"a/n","score":2}`, `{"member":"bob","score":1}`)
	const profile = `"profile":{"name":"<Ann>","id":9007199254740993}`
	const plain, bob = `{"rank":1,"member":"a/n","score":2`, `{"rank":2,"member":"bob","score":1}`

	a.call("GET /v1/players/a%2Fn").refused(http.StatusNotFound, problem.NotFound, "no profile")
	a.call("PUT /v1/players/a%2Fn", `{"profile": {"name": "<Ann>", "id": 9007199254740993}}`).is(`{"member":"a/n",` + profile + `}`)
	a.call("GET /v1/players/a%2Fn").is(`{"member":"a/n",` + profile + `}`)

	// The same page is asked for with and without profiles, since the door reuses a page's JSON.
	for range 2 {
		a.call("GET entries?include=profile").has(http.StatusOK, plain, profile+`},{"rank":2`)
		a.as("").call("GET entries").is(`{"total":2,"entries":[` + plain + `},` + bob + `],"next":null,"prev":null}`)
	}
	for _, route := range [][]string{{"GET entries"}, {"GET members/a%2Fn"}, {"GET members/bob/around"}, {"POST lookup", `{"members":["bob","a/n"]}`}} {
		a.call(route[0]+"?include=profile", route[1:]...).has(http.StatusOK, profile)
		if got := a.as("").call(route[0]+"?include=profile", route[1:]...).has(http.StatusOK); strings.Contains(got.body, "profile") {
			t.Errorf("without a key or a public_profile: %s", got.body)
		}
		a.call(route[0]+"?include=friends", route[1:]...).invalid("only profile")
	}
	a.as("").call("GET /v1/players/a%2Fn").refused(http.StatusUnauthorized, problem.Unauthenticated, "needs a key")

	for _, body := range []string{`{}`, `{"profile":null}`, `{"profile":[1]}`} {
		a.call("PUT /v1/players/a%2Fn", body).invalid("must be a JSON object")
	}
	a.call("PUT /v1/players/a%2Fn", `{"profile":{"a":1,"\u0061":2}}`).invalid("twice")
	a.call("PUT /v1/players/a%2Fn", `{"profile":{"a":"`, strings.Repeat("x", limit.ProfileBytes), `"}}`).
		refused(http.StatusRequestEntityTooLarge, problem.TooLarge, "16384 bytes")
	a.call("GET /v1/players/a%2Fn").has(http.StatusOK, profile)

	a.call("PUT /v1/players/a%2Fn", `{"profile":{}}`).is(`{"member":"a/n","profile":{}}`)
	a.call("GET /v1/players/a%2Fn").refused(http.StatusNotFound, problem.NotFound, "no profile")
}

func TestTheSubjectChoosesTheProfiles(t *testing.T) {
	a := start(t, `{}`)
	a.call("GET /v1/groups/7").refused(http.StatusNotFound, problem.NotFound, "no profile")
	a.call("PUT /v1/groups/7", `{"profile": {"name": "Owls"}}`).is(`{"group":"7","profile":{"name":"Owls"}}`)
	a.call("GET /v1/groups/7").is(`{"group":"7","profile":{"name":"Owls"}}`)
	a.call("PUT /v1/players/7", `{"profile":{"name":"Ann"}}`)
	for subject, profile := range map[string]string{"player": `,"profile":{"name":"Ann"}`, "group": `,"profile":{"name":"Owls"}`, "other": ""} {
		a.call("PUT /v1/boards/"+subject, `{"subject":"`+subject+`"}`)
		a.call("POST /v1/boards/"+subject+"/scores", `{"member":7,"score":1}`)
		a.call("GET /v1/boards/" + subject + "/entries?include=profile").
			is(`{"total":1,"entries":[{"rank":1,"member":"7","score":1` + profile + `}],"next":null,"prev":null}`)
	}
	a.call("DELETE /v1/groups/7").has(http.StatusNoContent)
	a.call("GET /v1/groups/7").refused(http.StatusNotFound, problem.NotFound, "no profile")
}
