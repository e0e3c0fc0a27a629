package httpapi

import (
	"net/http"
	"testing"
)

func TestTiersOnEveryRead(t *testing.T) {
	a := start(t, `{"tiers":{"by":"percent","levels":[{"name":"Rest"},{"name":"Top","from":50}]}}`)
	a.submit(`{"member":"a","score":9}`, `{"member":"b","score":8}`)
	a.call("GET entries?limit=2").has(http.StatusOK, `"tier":"Top","tier_rank":1`, `"tier":"Rest","tier_rank":1`)
	// The page's rows stay as they were, but the table has grown beneath them.
	a.call("POST scores", `{"member":"c","score":1}`).has(http.StatusOK, `"tier":"Rest","tier_rank":1`)
	a.call("GET entries?limit=2").has(http.StatusOK, `"tier":"Top","tier_rank":2`)
	a.call("GET entries?tier=Rest").is(`{"total":3,"entries":[{"rank":3,"member":"c","score":1,"tier":"Rest","tier_rank":1}],"next":null,"prev":null}`)
	a.call("GET members/b").has(http.StatusOK, `"tier":"Top","tier_rank":2`)
	a.call("GET export").has(http.StatusOK, `"tier":"Top","tier_rank":2`)
	a.call("GET tiers").is(`{"total":3,"tiers":[{"name":"Top","total":2},{"name":"Rest","total":1}]}`)
	a.call("GET entries?tier=Gold").has(http.StatusBadRequest, "no tier", "Top")
	a.call("GET entries?tier=Top&min=1").has(http.StatusBadRequest, "not both")

	for levels, complaint := range map[string]string{
		`"levels":[]`: "1 to 50",
		`"levels":[{"name":"a","from":1},{"name":"a"}]`:            "used twice",
		`"levels":[{"name":"a"},{"name":"b"}]`:                     "same entries",
		`"levels":[{"name":"a","from":1.5}]`:                       "1 decimal",
		`"by":"rank","levels":[{"name":"a","from":0}]`:             "last rank",
		`"by":"percent","levels":[{"name":"a","from":101}]`:        "up to 100",
		`"levels":[{"name":"a","from":1},{"name":"b","from":1.0}]`: "same entries",
	} {
		a.call("PUT /v1/boards/bad", `{"tiers":{`, levels, `}}`).has(http.StatusBadRequest, complaint)
	}
}

func TestHistogramsHaveRoundBuckets(t *testing.T) {
	for _, c := range []struct{ field, low, high, query, want string }{
		{`"decimals":1`, "-0.1", "1.5", "buckets=3", `{"min":-1,"max":-0.1,"count":1},{"min":0,"max":0.9,"count":0},{"min":1,"max":1.9,"count":1}`},
		{`"order":"asc"`, "7", "7", "", `{"min":7,"max":7,"count":2}`},
		{`"order":"asc"`, "3", "18", "buckets=2&min=2", `{"min":2,"max":9,"count":1},{"min":10,"max":19,"count":1}`},
		{`"order":"desc"`, "-9223372036854775808", "9223372036854775807", "buckets=2",
			`{"min":-9223372036854775808,"max":-1,"count":1},{"min":0,"max":9223372036854775807,"count":1}`},
		{`"type":"float"`, "0.25", "0.3", "buckets=2", `{"min":0.25,"max":0.29999999999999993,"count":1},{"min":0.3,"max":0.3499999999999999,"count":1}`},
		{`"type":"float"`, "-1.7e308", "1.7e308", "buckets=2",
			`{"min":-1.7976931348623157e+308,"max":-5e-324,"count":1},{"min":0,"max":1.7976931348623157e+308,"count":1}`},
		{`"type":"float"`, "1e300", "1e300", "", `{"min":1e+300,"max":1e+300,"count":2}`},
		{`"order":"desc"`, "1", "2", "min=5", ``},
	} {
		a := start(t, `{"fields":[{"name":"s",`+c.field+`}]}`)
		a.submit(`{"member":"a","score":`+c.low+`}`, `{"member":"b","score":`+c.high+`}`)
		a.call("GET histogram?" + c.query).is(`{"total":2,"buckets":[` + c.want + `]}`)
	}
}
