package httpapi

import (
	"net/http"
	"testing"

	"github.com/laurel/laurel/internal/problem"
)

func TestExportAndErasure(t *testing.T) {
	a := start(t, `{"history":2,"closes_at":"2140-01-01T00:00:00Z","rewards":[{"ranks":1,"grant":1}],"guard":{"max_attempts":3}}`)
	a.submit(`{"member":"ann","score":2}`, `{"member":"bob","score":1}`)
	for _, line := range []string{"POST snapshots", "PUT /v1/groups/owls/members/ann", "PUT /v1/segments/vip/members/ann", "POST /v1/players/ann/checkins", "PUT /v1/players/ann/ban"} {
		a.call(line)
	}
	a.call("GET /v1/players/ann/export").has(http.StatusOK, `"snapshot":"1"`, `"submissions":[`, `"hidden":[`, `"group":"owls"`, `"segment":"vip"`, `"attempts":`)
	a.call("DELETE /v1/players/ann").has(http.StatusNoContent)
	a.call("DELETE /v1/players/nobody").has(http.StatusNoContent)
	a.call("GET /v1/players/ann/export").has(http.StatusOK, `"boards":[]`, `"groups":[]`, `"profile":null`)
	a.call("GET members/ann?snapshot=1").refused(http.StatusNotFound, problem.NotRanked, "")
	a.call("GET members/bob/around?snapshot=1").is(`{"total":2,"period":"1","entries":[{"rank":2,"member":"bob","score":1}]}`)
	a.call("GET export?snapshot=1").is(`{"rank":2,"member":"bob","score":1}` + "\n" + `{"end":true,"total":1}`)
}
