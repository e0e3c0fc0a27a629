package schedule

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func at(t *testing.T, text string) int64 {
	t.Helper()
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return moment.UnixNano()
}

func specOf(t *testing.T, text string) (spec Spec) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &spec); err != nil {
		t.Fatal(err)
	}
	return spec
}

func timelineOf(t *testing.T) func([]Era, error) *Timeline {
	return func(eras []Era, err error) *Timeline {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		line, err := NewTimeline(eras)
		if err != nil {
			t.Fatal(err)
		}
		return line
	}
}

func show(p Period, begun bool) string {
	if !begun {
		return "not begun"
	}
	return fmt.Sprint(p.ID, " ", time.Unix(0, p.Start).UTC().Format("01-02T15:04"), " ", time.Duration(p.End-p.Start))
}

func TestAMomentHasItsPeriod(t *testing.T) {
	const newYork = `,"timezone":"America/New_York"}`
	created := at(t, "2026-01-07T12:00:00Z") // a Wednesday
	for _, c := range [][3]string{
		{`{"every":"week"}`, "2024-01-01T00:00:00Z", "2024-W01 01-01T00:00 168h0m0s"},
		{`{"every":"week"}`, "2024-12-31T00:00:00Z", "2025-W01 12-30T00:00 168h0m0s"},
		{`{"every":"week"}`, "2027-01-01T00:00:00Z", "2026-W53 12-28T00:00 168h0m0s"},
		{`{"every":"week","week_start":"Sunday"}`, "2027-01-03T00:00:00Z", "2027-W01 01-03T00:00 168h0m0s"},
		{`{"every":"day"` + newYork, "2026-03-09T03:59:59Z", "2026-03-08 03-08T05:00 23h0m0s"},
		{`{"every":"day"` + newYork, "2026-03-09T04:00:00Z", "2026-03-09 03-09T04:00 24h0m0s"},
		{`{"every":"hour"` + newYork, "2026-11-01T06:30:00Z", "2026-11-01T01 11-01T05:00 2h0m0s"},
		{`{"every":"day","day_start":"02:30"` + newYork, "2026-03-08T07:00:00Z", "2026-03-08 03-08T07:00 23h30m0s"},
		{`{"every":"day","day_start":"01:30"` + newYork, "2026-11-01T06:10:00Z", "2026-11-01 11-01T05:30 25h0m0s"},
		{`{"every":"month","day_start":"05:00","timezone":"Asia/Shanghai"}`, "2027-01-31T20:59:00Z", "2027-01 12-31T21:00 744h0m0s"},
		{`{"every":"quarter"}`, "2026-12-31T23:59:59Z", "2026-Q4 10-01T00:00 2208h0m0s"},
		{`{"every":"year"}`, "1916-07-02T00:00:00Z", "1916 01-01T00:00 8784h0m0s"},
		{`{"length":"2w","start":"2026-01-05","timezone":"Asia/Tokyo"}`, "2026-02-02T00:00:00Z", "3 02-01T15:00 336h0m0s"},
		{`{"length":"1d","start":"2026-01-05T00:00:00Z"}`, "2026-01-04T00:00:00Z", "not begun"},
		{`{"length":"36h"}`, "2026-01-09T00:00:00Z", "2 01-09T00:00 36h0m0s"},
		{`{"cron":"0 5 * * 1"}`, "2026-01-07T12:00:00Z", "1 01-05T05:00 168h0m0s"},
		{`{"cron":"0 5 * * 7"}`, "2026-01-07T12:00:00Z", "1 01-04T05:00 168h0m0s"},
		{`{"cron":"0 0 5 ? * 2"}`, "2028-01-07T12:00:00Z", "105 01-03T05:00 168h0m0s"},
		{`{"cron":"0 0 0 ? * 6L *"}`, "2026-02-01T00:00:00Z", "2 01-30T00:00 672h0m0s"},
		{`{"cron":"0 0 0 ? * 2#1"}`, "2026-02-10T00:00:00Z", "2 02-02T00:00 672h0m0s"},
		{`{"cron":"30 2 * * *"` + newYork, "2026-03-08T07:00:00Z", "61 03-08T07:00 23h30m0s"},
	} {
		line := timelineOf(t)(Begin(specOf(t, c[0]), created))
		if got := show(line.At(at(t, c[1]))); got != c[2] {
			t.Errorf("%s at %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestBadSpecsAreRefusedByName(t *testing.T) {
	for spec, cause := range map[string]string{
		`{}`:                                          "exactly one of",
		`{"every":"day","cron":"* * * * *"}`:          "exactly one of",
		`{"every":"fortnight"}`:                       "use one of hour",
		`{"every":"day","timezone":"Local"}`:          "is unknown",
		`{"every":"day","week_start":"monday"}`:       "only with every: week",
		`{"every":"day","day_start":"25:00"}`:         "write it like",
		`{"cron":"0 0 30 2 *"}`:                       "never fires",
		`{"cron":"0 0 0 * * 1"}`:                      "write its name",
		`{"cron":"@every 1s"}`:                        "write five fields",
		`{"cron":"61 * * * *"}`:                       "61",
		`{"length":"1 week"}`:                         "not a duration",
		`{"length":"10ms"}`:                           "under 1s",
		`{"length":"1d","start":"soon"}`:              "not a time",
		`{"cron":"* * * * * *","start":"2020-01-01"}`: "periods back",
	} {
		if _, err := Begin(specOf(t, spec), at(t, "2026-01-01T00:00:00Z")); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", spec, err, cause)
		}
	}
}

// Whatever schedules follow each other, periods tile time and no id comes twice.
func TestPeriodsTileTimeThroughChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	zones := []string{"UTC", "America/Santiago", "Australia/Lord_Howe", "Pacific/Apia", "Asia/Kathmandu", "Pacific/Honolulu"}
	specs := []Spec{{Every: "hour"}, {Every: "day"}, {Every: "day", DayStart: "23:30"}, {Every: "week", WeekStart: "fri"}, {Every: "week"},
		{Every: "month"}, {Cron: "15 0,2 * * *"}, {Length: "50h"}, {Length: "3d", Start: "2011-01-01"}}
	draw := func() Spec {
		spec := specs[random.IntN(len(specs))]
		spec.Timezone = zones[random.IntN(len(zones))]
		return spec
	}
	for range 100 {
		now := at(t, "2011-08-01T00:00:00Z") + random.Int64N(int64(200*24*time.Hour))
		line := timelineOf(t)(Begin(draw(), now))
		current, _ := line.At(now)
		used := map[string]bool{}
		for range 60 {
			used[current.ID] = true
			now = max(now, current.Start+random.Int64N(current.End-current.Start))
			if random.IntN(8) == 0 {
				line = timelineOf(t)(line.Change(draw(), now, func(id string) bool { return used[id] }))
			}
			same, _ := line.At(now)
			next, _ := line.At(current.End)
			if same != current || next.Start != current.End || next.End <= next.Start || used[next.ID] {
				t.Fatalf("%v, now %v, is followed by %v under %+v", current, same, next, line.eras[len(line.eras)-1].Era)
			}
			current = next
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add("0 0 5 ? * 2-6/2", "1w2d3h")
	f.Add("*/5 * L * 1-7", "-1s")
	f.Fuzz(func(t *testing.T, cron, length string) {
		for _, spec := range []Spec{{Cron: cron}, {Length: length}} {
			if s, err := Compile(spec); err == nil && s.Next(1e18, 0) <= 1e18 {
				t.Fatalf("%+v does not advance", spec)
			}
		}
	})
}
