package httpapi

import (
	"net/http"
	"testing"

	"github.com/laurel/laurel/internal/problem"
)

func TestGroupsLeaguesAndBans(t *testing.T) {
	a := start(t, `{"operator":"add"}`)
	a.submit(`{"member":"a/n","score":2}`, `{"member":"7","score":1}`)
	const guilds, cup = `{"id":"guilds","source":{"boards":["cup"],"by":"group"}}`, `{"id":"cup","period":{"every":"manual"},"league":{"divisions":["low","high"]}}`
	a.call("PUT /v1/boards", `{"boards":[`+guilds+`,`+cup+`,{"id":"x","operater":"add"}]}`).has(http.StatusOK, `"applied":false`, `"change":"created"`, `"code":"invalid"`)
	a.call("GET /v1/boards/cup").refused(http.StatusNotFound, problem.NoBoard, "cup")
	a.call("PUT /v1/boards", `{"boards":[`+guilds+`,`+cup+`]}`).has(http.StatusOK, `"applied":true`, `"subject":"group"`)
	a.call("POST /v1/boards/cup/scores", `{"member":"a/n","score":4}`).has(http.StatusOK, `"partition":"low/1"`)
	a.call("GET /v1/boards/cup/members/7/division").is(`{"division":"low","member":"7"}`)

	a.call("PUT /v1/groups/red/members/a%2Fn").is(`{"added":true}`)
	a.call("GET /v1/groups/red/members/a%2Fn").is(`{"group":"red","member":"a/n"}`)
	a.call("GET /v1/boards/guilds/members/red").has(http.StatusOK, `"score":4`)
	a.call("PUT /v1/groups/blue/members", `{"members":[7,"a/n"]}`).has(http.StatusNoContent)
	a.call("DELETE /v1/groups/blue/members/7").has(http.StatusNoContent)
	a.call("GET /v1/groups/blue/members").is(`{"members":["a/n"],"next":null}`)
	a.call("GET /v1/groups/red/members/a%2Fn").refused(http.StatusNotFound, problem.NotFound, "not in group")
	a.call("GET /v1/players/7/group").is(`{"group":null,"member":"7"}`)

	a.call("PUT /v1/players/7/ban").has(http.StatusCreated, `"until":null`)
	a.call("PUT /v1/players/7/ban", `{"reason":"<bot>","until":"2099-01-01T00:00:00Z"}`).has(http.StatusOK, `"until":"2099-01-01T00:00:00Z"`)
	a.call("GET /v1/players/7/ban").has(http.StatusOK, `"member":"7"`)
	a.call("GET /v1/bans").has(http.StatusOK, `"member":"7"`)
	a.call("POST scores", `{"member":7,"score":1}`).refused(http.StatusForbidden, problem.Banned, "until 2099")
	a.call("GET members/7").refused(http.StatusNotFound, problem.NotRanked, "no entry")
	a.call("DELETE /v1/players/7/ban").has(http.StatusNoContent)
	a.call("GET members/7").has(http.StatusOK, `"rank":2`)
	a.call("GET /v1/players/7/ban").refused(http.StatusNotFound, problem.NotFound, "not banned")
}
