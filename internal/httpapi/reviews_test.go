package httpapi

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/service"
)

func TestTheDocumentedSignatures(t *testing.T) {
	const secret, scores = "correct horse battery staple", "POST /v1/boards/arena/scores"
	vectors := regexp.MustCompile(`vector\r?\n(.*?)\r?\n(.*?)\r?\n(\w+)`).FindAllStringSubmatch(string(must(os.ReadFile("../../docs/fair-play.md"))), -1)
	definitions := []string{
		`{"guard":{"signed":true}}`,
		`{"guard":{"signed":true},"partitions":"independent","fields":[{"name":"points"},{"name":"seconds","decimals":3}]}`,
	}
	// Each pair alters one part of a submission.
	forgeries := [][]string{
		{"ann", "bob", "90", "91", "match-7", "match-8", "00Z", "00.000000001Z", `"id"`, `"meta":1,"id"`, `"id"`, `"operator":"add","id"`, `"signature":"`, `"signature":"0`},
		{"eu/1", "eu/2", "61.250", "61.251", "993", "992", "best", "set", "a <b>", "a<b>"},
	}
	if len(vectors) != len(definitions) {
		t.Fatalf("the page has %d vectors", len(vectors))
	}
	for i, vector := range vectors {
		var text string
		var given struct {
			client.Submission
			Signature string
		}
		if json.Unmarshal([]byte(vector[1]), &given) != nil || json.Unmarshal([]byte(vector[2]), &text) != nil {
			t.Fatalf("vector %d is not JSON", i)
		}
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(text))
		if ofText, ofClient := fmt.Sprintf("%x", mac.Sum(nil)), client.Sign(secret, "arena", given.Submission).Signature; ofText != vector[3] || ofClient != vector[3] {
			t.Errorf("vector %d: its text gives %s and the client %s", i, ofText, ofClient)
		}

		a := listen(t, Options{})
		a.server.Attach(must(service.New(a.store, service.Options{AdminKey: adminKey, Now: func() time.Time { return given.At }})))
		signed := strings.TrimSuffix(vector[1], "}") + `,"signature":"` + vector[3] + `"}`
		for _, id := range []string{"arena", "other"} {
			a.call("PUT /v1/boards/"+id, definitions[i]).has(http.StatusCreated)
			a.call("PUT /v1/boards/"+id+"/secret", `{"secret":"`+secret+`"}`).has(http.StatusOK)
		}
		a.call("POST /v1/boards/other/scores", signed).refused(http.StatusForbidden, problem.Forbidden, "does not match")
		for pair := forgeries[i]; len(pair) > 0; pair = pair[2:] {
			a.call(scores, strings.Replace(signed, pair[0], pair[1], 1)).refused(http.StatusForbidden, problem.Forbidden, "does not match")
		}
		a.call(scores+"/batch", `{"scores":[`+signed+`,`+signed+`]}`).is(`{"results":[{"outcome":"applied"},{"outcome":"duplicate"}]}`)
	}
}

func TestSecrets(t *testing.T) {
	a := start(t, `{"guard":{"signed":true}}`)
	first := a.call("GET /v1/boards/b/secret").text("secret")
	a.call("GET /v1/boards/b/secret").has(http.StatusOK, first)
	a.call("PUT /v1/boards/b/secret", `{"secret":""}`).invalid("secret must be")
	a.call("PUT /v1/boards/b/secret", `{"overlap":"soon"}`).invalid("not a duration")
	if a.call("PUT /v1/boards/b/secret", `{"overlap":"1d"}`).text("secret") == first {
		t.Error("a rotation kept the secret")
	}
}

func TestReviewsAndCorrections(t *testing.T) {
	a := start(t, `{"operator":"add","partitions":"independent","fields":[{"name":"p"},{"name":"q"}],"guard":{"max_jump":5,"rate":"2/d"}}`)
	const big = `{"member":"ann","partition":"x","fields":{"p":6,"q":1},"meta":{"map":3}}`
	a.call("POST /v1/boards/b/scores", big).has(http.StatusOK, `"outcome":"held"`)
	a.call("POST /v1/boards/b/imports/f", `{"scores":[`+big+`]}`).has(http.StatusOK, `"held":1`)
	a.call("POST /v1/boards/b/scores", big).refused(http.StatusTooManyRequests, problem.RateLimited, "2/d")
	a.call("POST /v1/boards/b/partitions/x/close").has(http.StatusOK, `"state":"review"`, `"closed":false`)
	a.call("GET /v1/reviews?cursor=x").invalid("cursor")

	a.call("PUT /v1/boards/b/members/ann?partition=x", `{"fields":{"p":100,"q":0},"reason":"lost match"}`).has(http.StatusOK, `"score":100`)
	a.call("PUT /v1/boards/b/members/ann?partition=x", `{"score":100}`).invalid(`"q" is missing`)
	for _, verdict := range []string{"discard", "approve"} {
		page := a.call("GET /v1/reviews?board=b&limit=1").has(http.StatusOK, `"fields":{"p":6,"q":1}`, `"previous":null`)
		settle := "POST /v1/reviews/" + regexp.MustCompile(`"id":"(.*?)"`).FindStringSubmatch(page.body)[1] + "/" + verdict
		a.call(settle).has(http.StatusOK, `"state":"`+verdict)
		a.call(settle).refused(http.StatusNotFound, problem.NotFound, "may have been settled")
	}
	a.call("GET /v1/boards/b/members/ann?partition=x").has(http.StatusOK, `"score":106`)
}

func TestRetryAfterIsTheWaitRoundedUp(t *testing.T) {
	a, now := listen(t, Options{}), time.Now()
	a.server.Attach(must(service.New(a.store, service.Options{AdminKey: adminKey, Now: func() time.Time { return now }})))
	a.call("PUT /v1/boards/b", `{"guard":{"rate":"1/90500ms"}}`).has(http.StatusCreated)
	a.call("POST /v1/boards/b/scores", `{"member":"a","score":1}`).has(http.StatusOK)
	a.call("POST /v1/boards/b/scores", `{"member":"a","score":1}`).has(http.StatusTooManyRequests).withHeader("Retry-After", "91")
}
