package cli

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestASeasonFromStartToClaim(t *testing.T) {
	sh := newShell(t)
	sh.apply("{id: b, period: {every: manual}, history: 5, rewards: [{ranks: 1-2, grant: {gems: 9007199254740993}}]}")
	sh.prints("There are no snapshots.\n", "snapshots", "b")
	for _, line := range []string{"submit b ann 3", "submit b bob 2", "submit b cy 1", "submit b di 0", "snapshot b early", "submit b bob 5", "submit b ed -1"} {
		sh.ok(strings.Fields(line)...)
	}
	sh.prints(`
RANK  MEMBER  SCORE  MOVE
   1  bob         5    +1
   2  ann         3    -1
   3  cy          1     =
   4  di          0     =
   5  ed         -1   new
5 of 5 entries in period 1
`, "top", "b")
	sh.prints("RANK  MEMBER  SCORE\n   1  bob         5\n1 of 5 entries in period 1\n", "top", "b", "-n", "1", "--compare", "none")
	sh.says(`"movement":null`, "rank", "b", "ed", "--json")
	sh.says("Rank 2 of 4", "rank", "b", "bob", "--snapshot", "early")

	sh.fails("say what to close", "close", "b")
	sh.fails("PERIOD is empty", "close", "b", "", "--partition", "p")
	sh.fails("--partition is empty", "close", "b", "current", "--partition", "")
	sh.prints("Closed period 1, with 5 entries.\n", "close", "b", "current")
	sh.says("1       closed", "periods", "b")
	sh.says("1,bob,5,", "export", "b", "--period", "previous")
	sh.says("2,bob,2,", "export", "b", "--snapshot", "early")
	sh.says("PERIOD  SNAPSHOT  RANK  OF  SCORE\n1                    1   5      5\n1       early        2   4      2\n\nSUBMITTED", "history", "b", "bob")
	sh.says("early     1", "snapshots", "b")
	sh.ok("snapshot", "b", "early", "--delete")
	sh.fails("no snapshot", "top", "b", "--snapshot", "early")

	reward := strings.Fields(strings.Split(sh.ok("rewards", "ann"), "\n")[1])[0]
	for range 2 {
		sh.prints(`Claimed {"gems":9007199254740993}, for rank 2 on b.`+"\n", "claim", "ann", reward, "--id", "mail-1")
	}
	sh.fails("was claimed", "claim", "ann", reward)
}

func TestExportOfAPeriodFollowsLaterChangesOfFields(t *testing.T) {
	sh := newShell(t)
	sh.apply("{id: b, period: {every: manual}, fields: [{name: p}, {name: q}]}")
	sh.ok("submit", "b", "ann", "1", "2")
	sh.ok("close", "b", "1")
	sh.piping("boards: [{id: b, period: {every: manual}, fields: [{name: p}, {name: r}, {name: s}]}]").ok("apply", "-", "--force")
	sh.says("rank,member,p,r,s,at,meta\n1,ann,1,2,0,", "export", "b", "--period", "1")
}

func TestAFailedWebhookIsRetriedByHand(t *testing.T) {
	var calls atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer receiver.Close()
	sh := newShell(t)
	sh.apply("{id: raids, partitions: independent}")
	sh.says("whsec_", "webhooks", "set", "game", receiver.URL, "--event", "period.closed")
	sh.says(receiver.URL+"  period.closed  (all)", "webhooks")
	sh.ok("submit", "raids", "ann", "1", "--partition", "dragon")
	sh.prints("Closed partition dragon, with 1 entry.\n", "close", "raids", "--partition", "dragon")
	sh.prints("PARTITION  ENTRIES  STATE\ndragon           1  closed\n", "boards", "raids")

	if !eventually(t, func() bool { return strings.Contains(sh.ok("jobs"), "answered 502") }) {
		t.Fatal(sh.ok("jobs"))
	}
	before := calls.Load()
	sh.ok("jobs", "retry", strings.Fields(strings.Split(sh.ok("jobs"), "\n")[1])[0])
	if !eventually(t, func() bool { return calls.Load() > before }) {
		t.Error("the message was not sent again")
	}
	sh.fails("no job", "jobs", "retry", "none")
	sh.ok("webhooks", "delete", "game")
	sh.prints(`{"webhooks":[]}`+"\n", "webhooks", "--json")
}

func TestApplyTakesUnquotedTimesAndExactGrants(t *testing.T) {
	sh := newShell(t).piping(`
boards:
  - id: weekly
    period: {every: week, day_start: 05:00, grace: 0}
    rewards:
      - {ranks: 1-3, grant: {id: 1001, name: 2048, odds: .10, gold: 9_007_199_254_740_993, start: 2027-01-04 05:00:00, code: 007}}
      - {percent: 0.5, grant: 5}
  - {id: a, opens_at: 2020-01-04, closes_at: 2120-01-04 05:00:00 +08:00}
  - {id: b, opens_at: 2020-01-04T05:00:00+08:00, closes_at: 2120-01-04 05:00:00}
  - {id: c, period: {length: 14d, start: 2020-01-04 05:00:00, timezone: Asia/Shanghai}}
`)
	for _, want := range []string{
		`"day_start":"05:00"`,
		`{"ranks":"1-3","grant":{"code":"007","gold":9007199254740993,"id":1001,"name":2048,"odds":0.10,"start":"2027-01-04 05:00:00"}},{"percent":0.5,"grant":5}`,
		`"opens_at":"2020-01-04T00:00:00Z","closes_at":"2120-01-04T05:00:00+08:00"`,
		`"opens_at":"2020-01-04T05:00:00+08:00","closes_at":"2120-01-04T05:00:00Z"`,
		`"start":"2020-01-04T05:00:00"`,
	} {
		sh.says(want, "apply", "-", "--json")
	}
	if changes := sh.ok("apply", "-"); strings.Count(changes, "unchanged") != 4 {
		t.Errorf("applying the same file again gave\n%s", changes)
	}
}
