package httpapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
)

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

// badRows are well-formed JSON, each with a part of the reason for refusing it.
var badRows = [][2]string{
	{`7`, "must be a JSON object"},
	{`null`, "must be a JSON object"},
	{`{"score":1}`, "member is missing"},
	{`{"member":"m"}`, "score is missing"},
	{`{"member":"m","Score":1}`, `unknown key "Score"`},
	{`{"member":"m","score":1,"\u0073core":2}`, `"score" is given twice`},
	{`{"member":1.5,"score":1}`, "member must be text or a whole number"},
	{`{"member":["m"],"score":1}`, "member must be text or a whole number"},
	{"{\"member\":\"\xff\",\"score\":1}", "member is not UTF-8"},
	{`{"member":"\ud83d","score":1}`, `member holds \ud83d, half of a surrogate pair`},
	{`{"member":"\ude00\ud83d","score":1}`, `member holds \ude00`},
	{`{"member":"\ud83d\\ude00","score":1}`, `member holds \ud83d`},
	{`{"member":"a\u0000","score":1}`, "control character"},
	{`{"member":"m","score":"NaN"}`, "not a number"},
	{`{"member":"m","score":1.5}`, "1 decimal"},
	{`{"member":"m","score":{}}`, "score must be a number"},
	{`{"member":"m","fields":[1]}`, "fields must be a JSON object"},
	{`{"member":"m","fields":{"score":null}}`, `"score" is null`},
	{`{"member":"m","fields":{"score":1,"score":2}}`, "given twice"},
	{`{"member":"m","fields":{"\ud800":1}}`, "surrogate"},
	{`{"member":"m","fields":{` + repeat(`"a":1`, limit.Fields+1) + `}}`, "more than 8"},
	{`{"member":"m","score":1,"id":""}`, "id is missing or empty"},
	{`{"member":"m","score":1,"id":"a","ephemeral_id":"b"}`, "not both"},
	{`{"member":"m","score":1,"at":"2020-01-02 03:04"}`, "RFC 3339"},
	{`{"member":"m","score":1,"at":1700000000}`, "RFC 3339"},
	{`{"member":"m","score":1,"operator":"sum"}`, "set, best, add"},
	{`{"member":"m","score":1,"meta":[{"k":1,"k":2}]}`, `"k" is given twice in meta`},
	{`{"member":"m","score":1,"meta":{"\udc00":1}}`, "surrogate"},
	{`{"member":"m","score":1,"meta":` + nested(limit.JSONDepth) + `}`, "nested more than 32"},
}

func TestBadRowsAreRefusedAloneAndInABatch(t *testing.T) {
	a := start(t, `{"operator":"add"}`)
	const good = `{"member":"\\ud800","score":1}`
	for _, bad := range badRows {
		alone := a.call("POST scores", bad[0])
		alone.invalid(bad[1])

		var batch struct{ Results []struct{ Error reason } }
		got := a.call("POST scores/batch", `{"scores":[`, good, `,`, bad[0], `,`, good, `]}`).
			has(http.StatusOK, `[{"outcome":"applied"},{"error"`, `},{"outcome":"applied"}]`)
		if err := json.Unmarshal([]byte(got.body), &batch); err != nil || batch.Results[1].Error.Detail != alone.text("detail") {
			t.Errorf("%s: alone %s, in a batch %s", bad[0], alone.body, got.body)
		}
	}
	a.call("GET export").is(fmt.Sprintf(`{"rank":1,"member":"\\ud800","score":%d}`+"\n"+`{"end":true,"total":1}`, 2*len(badRows)))
	a.submit(`{"member":"m","score":1,"meta":` + nested(limit.JSONDepth-1) + `}`)
}

func TestNullsCountAsAbsent(t *testing.T) {
	const text = `{"member":"m","score":1,"fields":null,"id":null,"at":null,"partition":null,"meta":null,"operator":null}`
	start(t, `{}`).dial().head("POST /v1/boards/b/scores", contentLength(len(text))).send(text).reply().
		is(`{"rank":1,"member":"m","score":1,"previous_rank":null,"total":1,"outcome":"applied"}`)
}

func TestBadBodiesChangeNothing(t *testing.T) {
	a := start(t, `{}`)
	const row = `{"member":"m","score":1}`
	for _, test := range [][3]string{
		{"POST scores", ``, "is empty"},
		{"POST scores", row + row, "more text"},
		{"POST scores", row + "\x00", "more text"},
		{"POST scores", `{"member":"m","score":01}`, "not valid JSON"},
		{"POST scores", `member=m&score=1`, "not valid JSON"},
		{"POST scores", "\xff\xfe{\x00}\x00", "not UTF-8"},
		{"POST scores", `{"meta":` + strings.Repeat("[", 1<<20), "nested more than 32"},
		{"POST scores/batch", `{"scores":[` + row + `,]}`, "not valid JSON"},
		{"POST scores/batch", `{"scores":[` + row, "not valid JSON"},
		{"POST scores/batch", `{"scores":[` + row + `],"extra":1}`, `unknown key "extra"`},
		{"POST scores/batch", `{"scores":[` + row + `],"scores":[]}`, "given twice"},
		{"POST scores/batch", `[` + row + `]`, "must be a JSON object"},
		{"POST scores/batch", `{"scores":` + row + `}`, "scores must be a list"},
		{"POST scores/batch", `{}`, "scores is missing"},
		{"POST imports/i", `{"scores":[` + row + `],"offset":0.5}`, "offset must be a whole number"},
		{"POST imports/i", `{"scores":[` + row + `],"done":"yes"}`, "done must be true or false"},
		{"POST lookup", `{"members":[true]}`, "members must be text"},
		{"POST lookup", `{"members":["a",null]}`, "members[1]"},
		{"PUT /v1/boards/c", `null`, "must be a JSON object"},
		{"PUT /v1/boards/c", `{"colour":"red"}`, `unknown key "colour"`},
		{"PUT /v1/boards/c", `{"public":false,"public":true}`, "given twice"},
		{"PUT /v1/boards/c", `{"public":false,"Public":true}`, `"Public"`},
		{"PUT /v1/boards/c", `{"title":"\ud800"}`, "surrogate"},
		{"PUT /v1/boards/c?dryrun=true", `{}`, `unknown parameter "dryrun": this route takes force, dry_run`},
		{"PUT /v1/boards/c?dry_run", `{}`, "dry_run must be true or false"},
		{"POST scores?partition=p", row, "takes none"},
		{"GET entries?limit=1&limit=2", ``, "limit is given twice"},
		{"GET entries?limit=ten", ``, "limit must be a whole number"},
		{"GET entries?limit=1001", ``, "the limit is 1000"},
		{"GET entries?offset=99999999999999999999", ``, "out of range"},
		{"GET entries?cursor=%zz", ``, "%25"},
		{"GET members/m/around?radius=-1", ``, "radius"},
	} {
		a.call(test[0], test[1]).invalid(test[2])
	}
	a.call("POST scores/batch", `{"scores":[`, repeat(row, limit.BatchRows+1), `]}`).refused(http.StatusRequestEntityTooLarge, problem.TooLarge, "10000")
	a.call("POST lookup", `{"members":[`, repeat("1", limit.BatchRows+1), `]}`).refused(http.StatusRequestEntityTooLarge, problem.TooLarge, "10000")
	a.call("GET count").is(`{"count":0}`)
	a.call("GET /v1/boards/c").has(http.StatusNotFound)
}

// FuzzSubmission holds the decoder against encoding/json, which is laxer but agrees on the grammar.
func FuzzSubmission(f *testing.F) {
	f.Add([]byte(`{"member":"\ud83d\ude00\n","score":-1e3,"id":7,"at":"2020-01-02T03:04:05Z","meta":{"a":[null]},"fields":{"x":"1"}} `))
	for _, bad := range badRows {
		f.Add([]byte(bad[0]))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		b := &body{received: text}
		b.reset()
		got, err := b.submission(), b.finish()
		switch valid := json.Valid(b.input); {
		case err != nil && problem.CodeOf(err) != problem.Invalid, valid && b.broken != nil:
			t.Fatalf("refused with %v", err)
		case err != nil:
			return
		case !valid || !utf8.Valid(text):
			t.Fatal("taken, though not JSON")
		}
		var want map[string]json.RawMessage
		if err := json.Unmarshal(b.input, &want); err != nil {
			t.Fatal(err)
		}
		for key, value := range map[string][]byte{"member": got.Member, "score": got.Score, "partition": []byte(got.Partition)} {
			expected := string(want[key])
			if expected == "null" {
				expected = ""
			} else if strings.HasPrefix(expected, `"`) && json.Unmarshal(want[key], &expected) != nil {
				t.Fatalf("%s is not a string", want[key])
			}
			if string(value) != expected {
				t.Errorf("%s is %q, want %q", key, value, expected)
			}
			if bytes.ContainsRune(value, utf8.RuneError) && !bytes.ContainsRune(text, utf8.RuneError) && !bytes.Contains(bytes.ToLower(text), []byte(`\ufffd`)) {
				t.Errorf("%s has gained a U+FFFD", key)
			}
		}
	})
}

func FuzzChunk(f *testing.F) {
	f.Add([]byte(`{"offset":1,"scores":[{"member":"a","fields":{"x":1}},[],{"meta":{"k":1,"k":2}}],"done":true}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		b := &body{received: text}
		b.reset()
		chunk, err := b.chunk()
		if err != nil {
			return
		}
		var want struct {
			Offset int
			Done   bool
			Scores []json.RawMessage
		}
		if err := json.Unmarshal(b.input, &want); err != nil || want.Offset != chunk.Offset || want.Done != chunk.Done || len(want.Scores) != len(chunk.Scores) {
			t.Fatalf("got %+v, want %+v (%v)", chunk, want, err)
		}
		for i, row := range want.Scores {
			alone := &body{received: row}
			alone.reset()
			if alone.submission(); fmt.Sprint(alone.finish()) != fmt.Sprint(b.faults[i]) {
				t.Errorf("row %d: %v alone, %v in the chunk", i, alone.fault, b.faults[i])
			}
		}
	})
}

func FuzzQuery(f *testing.F) {
	f.Add("score=1&sc%6Fre=%2B2&&partition=a+b=c")
	f.Fuzz(func(t *testing.T, text string) {
		var q query
		known := []string{"score", "partition"}
		if q.parse([]byte(text), known) != nil || strings.Contains(text, ";") {
			return
		}
		want := must(url.ParseQuery(text))
		for _, name := range known {
			if got := q.all(name); !slices.EqualFunc(got, want[name], func(a []byte, b string) bool { return string(a) == b }) {
				t.Errorf("%s is %q, want %q", name, got, want[name])
			}
		}
	})
}

func FuzzAppendString(f *testing.F) {
	f.Add("a\"\\\x00\x1f\n玩家\\")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		var got string
		if err := json.Unmarshal(appendString(nil, "", text), &got); err != nil || got != text {
			t.Errorf("%q came back as %q (%v)", text, got, err)
		}
	})
}
