package httpapi

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/backup"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/standings"
)

func TestBoards(t *testing.T) {
	a := start(t, `{}`)
	const plain = `{"id":"b","fields":[{"name":"score","order":"desc","type":"integer"}],"operator":"set","ties":"first","ranking":"ordinal","partitions":"none","public":false}`
	a.call("GET /v1/boards/b").is(plain)
	a.call("PUT /v1/boards/b", plain).has(http.StatusOK, plain)

	a.call("PUT /v1/boards/c?dry_run=true", `{}`).has(http.StatusCreated)
	a.call("GET /v1/boards/c").refused(http.StatusNotFound, problem.NoBoard, `"c"`)
	a.call("PUT /v1/boards/c", `{"title":"C","operator":"best","keep":5,"hot":2,"redis_key":"k","fields":[{"name":"t","decimals":2,"min":"0.5","max":9}]}`).
		has(http.StatusCreated, `"min":0.5`)
	a.call("GET /v1/boards?limit=1").is(`{"boards":[` + plain + `],"next":"b"}`)
	a.call("GET /v1/boards?cursor=b").has(http.StatusOK, `[{"id":"c"`, `"next":null`)

	a.submit(`{"member":"ann","score":1}`)
	a.call("PUT /v1/boards/b", `{"operator":"add"}`).refused(http.StatusConflict, problem.Conflict, "force")
	a.call("PUT /v1/boards/b?force=true", `{"operator":"add"}`).has(http.StatusOK, `"operator":"add"`)
	a.call("DELETE /v1/boards/b").has(http.StatusNoContent)
	a.call("GET entries").refused(http.StatusNotFound, problem.NoBoard, `"b"`)
	a.call("GET /v1/boards?cursor=c").is(`{"boards":[],"next":null}`)
}

func TestSubmit(t *testing.T) {
	a := start(t, `{"operator":"best","keep":2}`)
	for _, step := range [][2]string{
		{`{"member":"ann","score":9007199254740992}`, `{"rank":1,"member":"ann","score":9007199254740992,"previous_rank":null,"total":1,"outcome":"applied"}`},
		{`{"member":7,"score":"-5","id":1}`, `{"rank":2,"member":"7","score":-5,"previous_rank":null,"total":2,"outcome":"applied"}`},
		{`{"member":"7","score":-5,"id":"1"}`, `{"rank":2,"member":"7","score":-5,"previous_rank":2,"total":2,"outcome":"duplicate"}`},
		{`{"member":"7","score":-6}`, `{"rank":2,"member":"7","score":-5,"previous_rank":2,"total":2,"outcome":"unchanged"}`},
		{`{"member":"cy","score":-6}`, `{"member":"cy","previous_rank":null,"total":2,"outcome":"dropped"}`},
		{"\uFEFF" + `{ "member" : "7" , "score" : 9007199254740993 , "ephemeral_id" : "x" , "meta" : { "k" : [1.10, 1e2] } , "at" : "1999-12-31T23:00:00.000000001-01:00" }` + "\r\n",
			`{"rank":1,"member":"7","score":9007199254740993,"meta":{"k":[1.10,1e2]},"previous_rank":2,"total":2,"outcome":"applied"}`},
	} {
		a.call("POST scores", step[0]).is(step[1])
	}
	a.call("GET members/7").has(http.StatusOK, `"at":"2000-01-01T00:00:00.000000001Z"`)
	a.call("POST scores", `{"member":7,"score":4,"id":1}`).refused(http.StatusConflict, problem.Conflict, "")

	a.call("DELETE members/7").has(http.StatusNoContent)
	a.call("DELETE members/7").refused(http.StatusNotFound, problem.NotRanked, `"7"`)
	a.call("GET members/7").refused(http.StatusNotFound, problem.NotRanked, `"7"`)
}

func TestStandings(t *testing.T) {
	a := start(t, `{"ranking":"competition"}`)
	a.call("GET entries").is(`{"total":0,"entries":[],"next":null,"prev":null}`)
	var entries []string
	for i, score := range []int{9, 8, 8, 8, 7} {
		a.submit(fmt.Sprintf(`{"member":"%c","score":%d}`, 'a'+i, score))
		entries = append(entries, fmt.Sprintf(`{"rank":%d,"member":"%c","score":%d}`, []int{1, 2, 2, 2, 5}[i], 'a'+i, score))
	}
	list := func(from, to int) string {
		return `{"total":5,"entries":[` + strings.Join(entries[from:to], ",") + `]`
	}
	page := func(query string, from, to int) reply {
		t.Helper()
		got := a.call("GET entries?" + query)
		plain := got
		plain.body, _, _ = strings.Cut(got.body, `,"next"`)
		plain.is(list(from, to))
		return got
	}

	second := page("limit=2&cursor="+page("limit=2", 0, 2).text("next"), 2, 4)
	page("limit=2&cursor="+second.text("next"), 4, 5).has(http.StatusOK, `"next":null`)
	page("limit=2&cursor="+second.text("prev"), 0, 2).has(http.StatusOK, `"prev":null`)
	page("min=7.5&max=8&offset=1", 2, 4)

	a.call("GET members/c").is(`{"rank":2,"member":"c","score":8,"total":5,"top_percent":40}`)
	a.call("GET members/e/around?radius=1").is(list(2, 5) + "}")
	a.call("GET members/a/around").is(list(0, 5) + "}")
	a.call("POST lookup", `{"members":["b",404,"a"]}`).is(list(0, 2) + "}")
	a.call("GET count?min=8").is(`{"count":4}`)
	a.call("GET rank?score=8").is(`{"rank":2}`)
}

// The same rows can stand at other ranks, with the first rank unchanged or not.
func TestARememberedPageIsNeverStale(t *testing.T) {
	a := start(t, `{"ranking":"competition","public":true}`)
	a.submit(`{"member":"a","score":9}`, `{"member":"b","score":9,"meta":1}`, `{"member":"c","score":5}`)
	a.call("GET entries?offset=1").has(http.StatusOK, `"rank":1,"member":"b"`, `"rank":3,"member":"c"`)
	a.call("DELETE members/a")
	a.call("GET entries").has(http.StatusOK, `"rank":1,"member":"b"`, `"rank":2,"member":"c"`, `"meta":1`)
	a.as("").call("GET entries").is(`{"total":2,"entries":[{"rank":1,"member":"b","score":9},{"rank":2,"member":"c","score":5}],"next":null,"prev":null}`)
	a.submit(`{"member":"c","score":6}`)
	a.as("").call("GET entries").has(http.StatusOK, `"score":6`)
}

func TestFieldsAndPartitions(t *testing.T) {
	a := start(t, `{"fields":[{"name":"points"},{"name":"\"s\"","order":"asc","decimals":3}],"partitions":"exclusive","ties":"id_desc"}`)
	a.submit(`{"member":"ann","partition":1,"fields":{"points":3,"\"s\"":"1.125"}}`, `{"member":"bob","partition":"x/ y+","fields":{"\"s\"":2.001,"points":4}}`)
	const bob = `{"rank":1,"member":"bob","score":4,"fields":{"points":4,"\"s\"":2.001},"partition":"x/ y+"`
	a.call("GET members/bob").is(bob + `,"total":1,"top_percent":100}`)
	a.call("GET entries?partition=x%2F+y%2B").is(`{"total":1,"entries":[` + bob + `}],"next":null,"prev":null}`)
	a.call("GET entries").invalid("partition is missing")
	a.call("GET rank?partition=1&score=3&score=1.2").is(`{"rank":2}`)
	a.call("GET partitions?limit=1").is(`{"next":"1","partitions":[{"closed":false,"id":"1","total":1}]}`)
	a.call("GET export").has(http.StatusOK, `"partition":"1"}`+"\n", `"partition":"x/ y+"}`+"\n"+`{"end":true,"total":2}`+"\n")
	a.call("GET export?partition=x%2F+y%2B").is(bob + "}\n" + `{"end":true,"total":1}`)

	a.call("DELETE partitions/x%2F%20y+").has(http.StatusNoContent)
	a.call("GET partitions?cursor=1").is(`{"next":null,"partitions":[]}`)
}

func TestIDsComeBackUnchanged(t *testing.T) {
	a := start(t, `{}`)
	ids := []string{"0", "007", "7", "a/b", "a%2Fb", "{x}#", "Bob", "bob", "bob ", "玩家😀", "<b>", "=1+1", "+", " ", `"\`, "a//b", "../x", "...", "http://x?y", "around", "\uFFFD"}
	for i, id := range ids {
		a.submit(fmt.Sprintf(`{"member":%s,"score":%d}`, must(json.Marshal(id)), -i))
	}
	for i, id := range ids {
		got := a.call("GET members/"+url.PathEscape(id)).has(http.StatusOK, fmt.Sprintf(`{"rank":%d,`, i+1))
		if got.text("member") != id {
			t.Errorf("%q came back as %q", id, got.text("member"))
		}
	}
	a.call("POST lookup", `{"members":["\u73a9\u5bb6\ud83d\ude00"]}`).has(http.StatusOK, "玩家😀")
	a.call("GET members/%2E%2E").invalid(`".."`)
	a.call("GET members/%FF").invalid("not UTF-8")
	a.dial().head("GET /v1/boards/b/members/100%").reply().invalid("%25")
}

func TestAnEntryOfASortedSet(t *testing.T) {
	rules := must(board.Compile(board.Definition{SortedSet: true, Ties: board.IDAscending, Fields: []board.FieldDefinition{{Name: "score", Type: board.Float}}}))
	for score, want := range map[board.Value]string{0x7FF << 52: `"inf"`, -0x7FF << 52: `"-inf"`, board.FloatValue(0.1): `0.1`} {
		stored := row.Row(rules.AppendRow(nil, []byte("m"), &board.Entry{Score: board.Score{score}, At: board.NoTime, Newest: board.NoTime}))
		got := string(openEntry(nil, &standings.Listing{Rules: rules}, standings.Entry{Rank: 1, Row: stored})) + "}"
		if got != `{"rank":1,"member":"m","score":`+want+`}` {
			t.Errorf("got %s, want the score %s and no time", got, want)
		}
		conformJSON(t, spec().Components.Schemas["Entry"], got)
	}
}

func TestImport(t *testing.T) {
	a := start(t, `{"operator":"add"}`)
	report := func(rows int, done bool, applied int, refused string) string {
		return fmt.Sprintf(`{"applied":%d,"done":%t,"dropped":0,"duplicate":0,"held":0,"refused":[%s],"rows":%d,"unchanged":0}`, applied, done, refused, rows)
	}
	const first = `{"offset":0,"scores":[{"member":"ann","score":5}]}`
	const rest = `{"scores":[{"member":"ann","score":1},{"member":"ann","score":true}],"offset":1,"done":true`
	const refusal = `{"index":1,"code":"invalid","detail":"score must be a number, not true"}`

	a.call("GET imports/i").is(`{"done":false,"rows":0}`)
	a.call("POST imports/i", first).is(report(1, false, 1, ""))
	a.call("POST imports/i", first).is(report(1, false, 0, ""))
	a.call("POST imports/i", `{"offset":9}`).refused(http.StatusConflict, problem.Conflict, "row 1")
	a.call("POST imports/i", rest, `}`).is(report(1, false, 0, refusal))
	a.call("POST imports/i", rest, `,"skip_bad":true}`).is(report(3, true, 1, refusal))
	a.call("GET members/ann").has(http.StatusOK, `"score":6`)
	a.call("GET imports/i").is(`{"done":true,"rows":3}`)
	a.call("DELETE imports/i").has(http.StatusNoContent)
	a.call("GET imports/i").is(`{"done":false,"rows":0}`)
}

func TestOperations(t *testing.T) {
	a := startWith(t, Options{Version: "1.2.3"}, `{}`)
	a.submit(`{"member":"ann","score":1}`)
	a.call("GET /v1/version").is(`{"version":"1.2.3"}`)
	a.call("POST /v1/check?repair=true").is(`{"faults":[],"repaired":[],"rows":1,"tables":1}`)
	must(backup.Verify(strings.NewReader(a.call("GET /v1/backup").body)))
	a.as("").call("GET /v1/openapi.yaml").has(http.StatusOK, string(must(description())))
	a.as("").call("GET /readyz").is(`{"status":"ok"}`)
}
