package httpapi

import (
	"net/http"
	"testing"

	"github.com/laurel/laurel/internal/problem"
)

func TestFriendRoutes(t *testing.T) {
	a := start(t, `{"public":true,"ranking":"competition"}`)
	a.submit(`{"member":"top","score":9}`, `{"member":"a/n","score":2}`, `{"member":"bob","score":2}`, `{"member":"7","score":1}`)
	const ann = "/v1/players/a%2Fn/"

	a.call("PUT "+ann+"friends", `{"friends":[7,"unranked","7"]}`).is(`{"total":2}`)
	a.call("PUT " + ann + "friends/bob").is(`{"added":true}`)
	a.call("PUT /v1/players/bob/friends/a%2Fn").is(`{"added":true}`)
	a.call("GET " + ann + "friends/bob").is(`{"friend":"bob","member":"a/n","mutual":true}`)
	a.call("GET " + ann + "friends?limit=2").is(`{"friends":["7","bob"],"next":"bob","total":3}`)
	a.call("GET " + ann + "friends?mutual=true").is(`{"friends":["bob"],"next":null,"total":1}`)
	a.call("GET " + ann + "friends?common_with=bob").is(`{"friends":[],"next":null,"total":0}`)
	a.call("GET members/a%2Fn/friends").is(`{"total":4,"entries":[{"rank":2,"member":"a/n","score":2,"friend_rank":1},` +
		`{"rank":2,"member":"bob","score":2,"friend_rank":1},{"rank":4,"member":"7","score":1,"friend_rank":3}]}`)
	a.call("GET " + ann + "ranks").is(`{"ranks":[{"rank":2,"member":"a/n","score":2,"total":4,"top_percent":50,"board":"b"}],"next":null}`)

	a.call("DELETE " + ann + "friends/bob").has(http.StatusNoContent)
	a.call("GET "+ann+"friends/bob").refused(http.StatusNotFound, problem.NotFound, "does not list")
	a.as("").call("GET members/bob/friends").refused(http.StatusUnauthorized, problem.Unauthenticated, "needs a key")
	a.call("PUT "+ann+"friends", `{}`).invalid("friends is missing")
	a.call("PUT "+ann+"friends", `{"friends":["x",null]}`).invalid("friends[1]")
	a.call("GET " + ann + "ranks?cursor=!").invalid("cursor")
}

func TestSegmentRoutes(t *testing.T) {
	a := start(t, `{}`)
	a.call("PUT /v1/segments/vip/members", `{"members":["ann","bob",7]}`).is(`{"total":3}`)
	a.call("POST /v1/segments/online/members", `{"members":["bob","cy"],"ttl":"1d"}`).is(`{"added":2}`)
	a.call("PUT /v1/segments/online/members/ann", `{"ttl":"1h"}`).is(`{"added":true}`)
	a.call("GET /v1/segments/online/members/ann").has(http.StatusOK, `"expires_at":"2`)
	a.call("PUT /v1/segments/online/members/ann").is(`{"added":false}`)
	a.call("DELETE /v1/segments/online/members/bob").has(http.StatusNoContent)
	a.call("GET /v1/segments/online/members/bob").refused(http.StatusNotFound, problem.NotFound, "is not in segment")
	a.call("GET /v1/segments/vip/members?and=online&and=vip").is(`{"members":["ann"],"next":null}`)
	a.call("GET /v1/segments/vip?or=online").is(`{"name":"vip","total":4}`)
	a.call("GET /v1/segments?limit=1").is(`{"next":"online","segments":[{"name":"online","total":2}]}`)

	// A body that forgot its list must not empty the segment.
	for _, body := range []string{``, `{}`, `{"members":null}`} {
		a.call("PUT /v1/segments/vip/members", body).invalid("members")
	}
	a.call("PUT /v1/segments/vip/members/x", `{"ttl":30}`).invalid("a duration such as")
	a.call("PUT /v1/segments/vip/members/x", `{"ttl":"0s"}`).invalid("under 1s")
	a.call("GET /v1/segments/vip?and=a&or=b").invalid("not both")
	a.call("GET /v1/segments/vip?and=").invalid("segment is missing")

	made := a.call("PUT /v1/draws/spring", `{"segment":"vip","count":2}`).has(http.StatusCreated, `"candidates":3`)
	a.call("PUT /v1/draws/spring", `{"segment":"vip","count":2}`).has(http.StatusOK, made.body)
	a.call("GET /v1/draws/spring").has(http.StatusOK, made.body)
}

func TestActivityRoutes(t *testing.T) {
	a := start(t, `{}`)
	a.call("POST /v1/players/ann/recent/maps", `{"item":"dust"}`).is(`{"items":[{"item":"dust"}]}`)
	a.call("GET /v1/players/ann/recent/maps").is(`{"items":[{"item":"dust"}]}`)
	a.call("DELETE /v1/players/ann/recent/maps").has(http.StatusNoContent)
	a.call("GET /v1/players/ann/recent/maps").is(`{"items":[]}`)
	a.call("POST /v1/players/ann/recent/maps").invalid("item is missing")

	a.call("PUT /v1/calendar", `{"timezone":"Asia/Shanghai"}`).has(http.StatusOK)
	a.call("GET /v1/calendar").has(http.StatusOK, `"timezone":"Asia/Shanghai"`)
	a.call("POST /v1/players/ann/checkins", `{"at":"2020-01-01T16:00:00Z"}`).has(http.StatusOK, `"added":true`, `"days":["2020-01-02"]`)
	a.call("POST /v1/players/bob/checkins").has(http.StatusOK, `"streak":1`)
	a.call("GET /v1/players/ann/checkins?month=2020-01").has(http.StatusOK, `"days":["2020-01-02"],"streak":0,"longest":1,"total":1}`)
	a.submit(`{"member":"ann","score":1,"at":"2020-01-03T00:00:00Z"}`)

	const days = "from=2020-01-02&to=2020-01-03"
	a.call("GET /v1/players/ann/activity?" + days).is(`{"active":true,"days":["2020-01-02","2020-01-03"],"from":"2020-01-02","to":"2020-01-03"}`)
	a.call("GET /v1/activity?by=week&" + days).is(`{"from":"2020-01-02","to":"2020-01-03","active":1,"series":[{"from":"2020-01-02","to":"2020-01-03","active":1}]}`)
	a.call("GET /v1/activity/retention?to=2020-01-02&after=1,2").
		is(`{"cohorts":[{"from":"2020-01-02","to":"2020-01-02","players":1,"retained":[{"after":1,"active":1},{"after":2,"active":0}]}]}`)
	a.call("GET /v1/activity/retention?after=1,x").invalid("each of after")
	a.call("GET /v1/activity/retention?cohort=old").invalid("new or active")
}

func TestWhoMaySeeAPlayersRelations(t *testing.T) {
	a := start(t, `{}`)
	a.submit(`{"member":"ann","score":1}`)
	a.call("PUT /v1/draws/d", `{"board":"b","top":1,"count":1}`).has(http.StatusCreated)

	ann := a.as("Bearer " + a.call("POST /v1/players/ann/tokens").text("token"))
	for _, own := range []string{"GET /v1/players/ann/friends?mutual=true", "GET /v1/players/ann/ranks", "GET members/ann/friends"} {
		ann.call(own).has(http.StatusOK)
	}
	for _, other := range []string{
		"GET /v1/players/bob/friends", "GET /v1/players/bob/friends/ann", "GET /v1/players/ann/friends?common_with=bob",
		"GET /v1/players/bob/ranks", "GET members/bob/friends", "PUT /v1/players/ann/friends/bob", "POST /v1/players/ann/checkins",
	} {
		ann.call(other).refused(http.StatusForbidden, problem.Forbidden, "token")
	}

	confined := a.as("Bearer " + a.call("POST /v1/keys", `{"name":"other-game","role":"writer","boards":["x*"]}`).text("key"))
	confined.call("GET /v1/players/ann/ranks").is(`{"ranks":[],"next":null}`)
	confined.call("GET members/ann/friends").refused(http.StatusForbidden, problem.Forbidden, "not among the boards")
	confined.call("GET /v1/draws/d").refused(http.StatusForbidden, problem.Forbidden, "not among the boards")
	confined.call("PUT /v1/draws/d", `{"board":"b","top":1,"count":1}`).refused(http.StatusForbidden, problem.Forbidden, "not among the boards")
}
