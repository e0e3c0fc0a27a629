package importer_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/importer"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/scorefile"
	"github.com/laurel/laurel/internal/server/servertest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newBoard(t testing.TB, definition string) client.Board {
	t.Helper()
	b := must(client.New(servertest.Start(t).URL(), servertest.AdminKey)).Board("b")
	must(b.DefineJSON(t.Context(), []byte(definition), client.DefineOptions{}))
	return b
}

func importText(ctx context.Context, b client.Board, options importer.Options, file string) (importer.Summary, error) {
	im := must(importer.New(ctx, b, options))
	return im.Run(ctx, must(scorefile.Open(strings.NewReader(file), scorefile.Options{Fields: im.Fields()})))
}

func expectImport(t *testing.T, b client.Board, options importer.Options, file string, want importer.Summary) {
	t.Helper()
	if got, err := importText(t.Context(), b, options, file); err != nil || got != want {
		t.Fatalf("got %+v, %v; want %+v", got, err, want)
	}
}

func standings(t *testing.T, b client.Board) string {
	t.Helper()
	var rows []string
	for entry, err := range b.Export(t.Context()) {
		rows = append(rows, strings.TrimPrefix(fmt.Sprintf("%s/%s=%s", entry.Partition, must(entry, err).Member, entry.Score), "/"))
	}
	return strings.Join(rows, " ")
}

func expectStandings(t *testing.T, b client.Board, want string) {
	t.Helper()
	if got := standings(t, b); got != want {
		t.Fatalf("the board has %.300q, want %.300q", got, want)
	}
}

// The rows that the importer foresees as bad must be those that the server refuses.
func TestBadRowsImportNothingUnlessSkipped(t *testing.T) {
	const most = "9223372036854775807"
	const yearly = `{"operator":"add","period":{"every":"year","closing":"manual"},`
	const rolling = `{"operator":"add","window":{"length":"7d","step":"1h"},`
	yesterday := time.Now().Add(-24 * time.Hour).Format(time.RFC3339)
	manyPartitions := "member,score,partition\n"
	for i := range importer.FewTables + 1 {
		manyPartitions += fmt.Sprintf("z,0,p%d\n", i)
	}
	for name, c := range map[string]struct {
		definition, before, file string
		bad                      []int
	}{
		"on their own":           {`{"fields":[{"name":"score","max":9}]}`, "", "member,score,at,meta\na,1,,\nb,x,,\nc,1.5,,\n..,1,,\nd,10,,\ne,1,2999-01-01,\nf,1,,{\ng,,,\n", []int{3, 4, 5, 6, 7, 8, 9}},
		"meta":                   {`{}`, "", "member,score,meta\na,1,\nb,1," + strings.Repeat("[", 99) + strings.Repeat("]", 99) + "\nc,1,{\"k\":\"\\ud800\"}\nd,1,7\ne,1,true\n", []int{3, 4}},
		"overflow in the file":   {`{"operator":"add"}`, "", "member,score\na," + most + "\nb,5\na,1\na,-1\n", []int{4}},
		"overflow of the leader": {`{"operator":"add"}`, "member,score\na," + most + "\nb,1\n", "member,score\nb,1\na,1\n", []int{3}},
		"below min":              {`{"operator":"add","fields":[{"name":"score","min":0}]}`, "member,score\na,5\n", "member,score\na,-3\na,-3\nb,-1\na,-2\n", []int{3, 4}},
		"above max, ascending":   {`{"operator":"add","fields":[{"name":"score","order":"asc","max":9}]}`, "member,score\na,9\nb,1\n", "member,score\nb,1\na,1\n", []int{3}},
		"a later field":          {`{"operator":"add","fields":[{"name":"x"},{"name":"y"}]}`, "member,x,y\nc,3,0\na,2," + most + "\nb,1,0\n", "member,x,y\nb,,1\na,,1\n", []int{3}},
		"a newcomer's omission":  {`{"operator":"add","fields":[{"name":"x"},{"name":"y","operator":"max"}]}`, "member,x,y\na,1,1\n", "member,x,y\na,1,\nb,1,\nc,1,1\nc,1,\n", []int{3}},
		"independent":            {`{"operator":"add","partitions":"independent"}`, "member,score,partition\na," + most + ",p\n", "member,score,partition\na,1,q\na,1,p\n", []int{3}},
		"many partitions":        {`{"operator":"add","partitions":"independent"}`, "member,score,partition\na," + most + ",q\n", manyPartitions + "a,1,p0\na,1,q\n", []int{importer.FewTables + 4}},
		"exclusive":              {`{"operator":"add","partitions":"exclusive"}`, "member,score,partition\na," + most + ",p\n", "member,score,partition\nb,1,q\na,1,q\n", []int{3}},
		"totals by period":       {yearly + `"fields":[{"name":"score","max":5}]}`, "member,score,at\na,5,2020-01-01\na,5,\n", "member,score,at\na,5,2021-01-01\na,1,2020-12-31\na,5,2019-12-31\na,1,2021-06-01\na,1,\n", []int{3, 5, 6}},
		"exclusive by period":    {yearly + `"partitions":"exclusive"}`, "member,score,at,partition\na," + most + ",2020-01-01,p\n", "member,score,at,partition\na,1,2021-01-01,q\na,1,2020-02-01,q\n", []int{3}},
		"past the grace":         {`{"period":{"every":"year"}}`, "", "member,score,at\na,1,\nb,1,2020-01-01\nc,1,2020-02-01\n", []int{3, 4}},
		"before the opening":     {`{"opens_at":"2020-01-01T00:00:00Z"}`, "", "member,score,at\na,1,2020-01-01\nb,1,2019-12-31\nc,1,1999-01-01\nd,1,\n", []int{3, 4}},
		"outside the window":     {rolling + `"fields":[{"name":"score","max":5}]}`, "", "member,score,at\na,5,2020-01-01\na,5,\na,1,\n", []int{4}},
		"overflow of a step":     {rolling + `"ties":"last"}`, "", "member,score,at\na,-5," + yesterday + "\na," + most + ",\na,1,\n", []int{4}},
		"request ids":            {`{"operator":"add","fields":[{"name":"score","max":5}]}`, "", "member,score,id\na,5,m\nb,2,m\na,5.0,m\na,4,m\nb,9,n\nb,1,n\n", []int{5, 6}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBoard(t, c.definition)
			if c.before != "" {
				must(importText(t.Context(), b, importer.Options{}, c.before))
			}
			before := standings(t, b)
			_, err := importText(t.Context(), b, importer.Options{}, c.file)
			bad, ok := errors.AsType[*importer.BadRows](err)
			if !ok {
				t.Fatalf("got %v", err)
			}
			expectStandings(t, b, before)
			if !slices.Equal(bad.Lines(), c.bad) {
				t.Fatalf("want lines %v, got %v", c.bad, err)
			}

			var skipped []string
			summary := must(importText(t.Context(), b, importer.Options{SkipBad: true, Skipped: func(err error) { skipped = append(skipped, err.Error()) }}, c.file))
			if summary.Applied == 0 || summary.Skipped != len(c.bad) ||
				!slices.EqualFunc(skipped, c.bad, func(text string, line int) bool {
					return strings.Trim(strings.Fields(text)[1], ",:") == fmt.Sprint(line)
				}) {
				t.Fatalf("%+v, skipped %q", summary, skipped)
			}
		})
	}
}

func TestClosedTablesImportNothing(t *testing.T) {
	b := newBoard(t, `{"operator":"add","partitions":"exclusive","fields":[{"name":"score","max":5}],"period":{"every":"year","closing":"manual"}}`)
	const first = "member,score,at,partition\na,5,2020-01-01,p\na,5,2021-01-01,p\n"
	expectImport(t, b, importer.Options{}, first, importer.Summary{Applied: 2})
	must(b.ClosePeriod(t.Context(), "2020"))
	must(b.Period("2021").ClosePartition(t.Context(), "p"))
	must(b.Period("2021").ClosePartition(t.Context(), "empty"))
	expectImport(t, b, importer.Options{}, first, importer.Summary{AlreadyDone: true, Earlier: 2})

	// The entry in the closed partition stays there, so a starts afresh in q.
	const second = "member,score,at,partition\na,5,2021-01-01,q\nb,1,2020-05-01,q\nb,1,2021-01-01,p\nb,1,2021-01-01,empty\n"
	_, err := importText(t.Context(), b, importer.Options{}, second)
	if bad, ok := errors.AsType[*importer.BadRows](err); !ok || bad.Count != 3 || !strings.Contains(err.Error(), `line 3, member "b": period 2020`) {
		t.Fatalf("got %v", err)
	}
	expectStandings(t, b.Period("2021"), "p/a=5")
	expectImport(t, b, importer.Options{SkipBad: true}, second, importer.Summary{Applied: 1, Skipped: 3})
}

// ones is a file that gives a and b one point each, over and over.
func ones(rows int) string { return "member,score\n" + strings.Repeat("a,1\nb,1\n", rows/2) }

func TestTotalsAreCheckedAcrossShards(t *testing.T) {
	b := newBoard(t, fmt.Sprintf(`{"operator":"add","fields":[{"name":"score","max":%d}]}`, importer.ShardRows/2))
	_, err := importText(t.Context(), b, importer.Options{}, ones(importer.ShardRows+12))
	if bad, ok := errors.AsType[*importer.BadRows](err); !ok || bad.Count != 12 || bad.Lines()[0] != importer.ShardRows+2 || bad.Lines()[9] != importer.ShardRows+11 {
		t.Fatalf("got %v", err)
	}
	expectStandings(t, b, "")
}

// interrupt runs an import that is cancelled once its first chunk is in.
func interrupt(t *testing.T, b client.Board, options importer.Options, file string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Progress = func(stage importer.Stage, rows, _ int) {
		if stage == importer.Sending && rows > 0 {
			cancel()
		}
	}
	_, err := importText(ctx, b, options, file)
	if stopped, ok := errors.AsType[*importer.Stopped](err); !ok || stopped.Sent != limit.BatchRows {
		t.Fatalf("got %v", err)
	}
}

func TestNoRowCountsTwice(t *testing.T) {
	// The max is what two whole imports reach, so that resuming must check totals too.
	b := newBoard(t, `{"operator":"add","fields":[{"name":"score","max":25000}]}`)
	file := ones(25_000)
	interrupt(t, b, importer.Options{}, file)
	expectStandings(t, b, "a=5000 b=5000")
	expectImport(t, b, importer.Options{}, file, importer.Summary{Earlier: 10_000, Applied: 15_000})
	expectImport(t, b, importer.Options{}, "Title\n"+strings.ReplaceAll(file, ",", ";"), importer.Summary{Earlier: 25_000, AlreadyDone: true})
	expectStandings(t, b, "a=12500 b=12500")

	interrupt(t, b, importer.Options{Again: true}, file)
	expectImport(t, b, importer.Options{Again: true}, file, importer.Summary{Earlier: 10_000, Applied: 15_000})
	expectStandings(t, b, "a=25000 b=25000")

	if _, err := importText(t.Context(), b, importer.Options{Again: true}, file); err == nil {
		t.Fatal("a third import passed the max")
	}
	expectImport(t, b, importer.Options{}, file, importer.Summary{Earlier: 25_000, AlreadyDone: true})
}

func TestResumingSurvivesAChangeOfRules(t *testing.T) {
	b := newBoard(t, `{"fields":[{"name":"x","operator":"add"},{"name":"y","max":5}]}`)
	file := "member,x,y\nb,1,9\n" + strings.Repeat("a,1,0\n", 15_000)
	interrupt(t, b, importer.Options{SkipBad: true}, file)
	must(b.DefineJSON(t.Context(), []byte(`{"fields":[{"name":"x","operator":"add"},{"name":"y"}]}`), client.DefineOptions{}))
	must(importText(t.Context(), b, importer.Options{}, file))
	expectStandings(t, b, "a=15000")
}

func TestTheServersOwnRefusalStopsTheImport(t *testing.T) {
	b := newBoard(t, `{}`)
	must(b.Submit(t.Context(), client.Submission{Member: "a", Score: "1", ID: "m"}))
	const file = "member,score,id\nb,2,m\na,3,m\n"
	if _, err := importText(t.Context(), b, importer.Options{}, file); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Fatalf("got %v", err)
	}
	expectImport(t, b, importer.Options{SkipBad: true}, file, importer.Summary{Applied: 1, Skipped: 1})
	expectStandings(t, b, "b=2 a=1")
}

func TestPartitionOption(t *testing.T) {
	b := newBoard(t, `{"partitions":"independent"}`)
	expectImport(t, b, importer.Options{Partition: "p"}, ones(2), importer.Summary{Applied: 2})
	expectImport(t, b, importer.Options{Partition: "q"}, ones(2), importer.Summary{Applied: 2})
	expectImport(t, b, importer.Options{Partition: "q", SkipBad: true}, "member,score,partition\nc,1,p\n", importer.Summary{Skipped: 1})
	expectImport(t, b, importer.Options{SkipBad: true}, ones(2), importer.Summary{Skipped: 2})
	expectStandings(t, b, "p/a=1 p/b=1 q/a=1 q/b=1")
}

func TestALeagueSeatsRowsOrTakesTheirCohorts(t *testing.T) {
	b := newBoard(t, `{"operator":"add","period":{"every":"manual"},"league":{"divisions":["low","high"],"cohort":2}}`)
	expectImport(t, b, importer.Options{}, "member,score\na,3\nb,2\nc,1\n", importer.Summary{Applied: 3})
	expectImport(t, b, importer.Options{}, "member,score,partition\nd,1,high/4\na,1,\n", importer.Summary{Applied: 2})
	expectStandings(t, b, "high/4/d=1 low/1/a=4 low/1/b=2 low/2/c=1")
}

func TestChunksStayWithinTheBodyLimit(t *testing.T) {
	row := fmt.Sprintf(`{"member":"%s","score":1,"meta":"%s"}`+"\n", strings.Repeat(`\"`, limit.IDBytes), strings.Repeat("x", limit.MetaBytes-2))
	expectImport(t, newBoard(t, `{"operator":"add"}`), importer.Options{}, strings.Repeat(row, 7000), importer.Summary{Applied: 7000})
}

func TestExportImportsToTheSameEntries(t *testing.T) {
	const definition = `{"ties":"last","partitions":"independent","fields":[{"name":"points"},{"name":"time","order":"asc","decimals":3}]}`
	from := newBoard(t, definition)
	for i, id := range []string{"0", "007", "7", "a/b", "a%2Fb", "{x}#", "Bob", "bob", "bob ", "玩家😀", "<b>", "=1+1", "1e5", `="7"`, "Total"} {
		must(from.Partition(fmt.Sprint("0", i%2)).Submit(t.Context(), client.Submission{
			Member: id, Meta: fmt.Appendf(nil, `{"n":%d.0,"s":"<\u00e9,\">"}`, i),
			Fields: client.Values{{Field: "points", Number: "9007199254740993"}, {Field: "time", Number: "1.234"}},
		}))
	}
	export := func(b client.Board) (asCSV, asJSON string) {
		var c, j strings.Builder
		if err := errors.Join(scorefile.WriteCSV(&c, must(b.Definition(t.Context())), b.Export(t.Context())), scorefile.WriteJSONLines(&j, b.Export(t.Context()))); err != nil {
			t.Fatal(err)
		}
		return c.String(), j.String()
	}
	asCSV, asJSON := export(from)
	for _, file := range []string{asCSV, asJSON} {
		to := newBoard(t, definition)
		expectImport(t, to, importer.Options{}, file, importer.Summary{Applied: 15})
		if _, got := export(to); got != asJSON {
			t.Errorf("got\n%swant\n%s", got, asJSON)
		}
	}
}

// BenchmarkImport times client and server together on a million new members.
func BenchmarkImport(b *testing.B) {
	file := []byte("member,score\n")
	for i := range 1_000_000 {
		file = fmt.Appendf(file, "player-%012d,%d\n", i, i*7919%1_000_003)
	}
	text := string(file)
	for b.Loop() {
		must(importText(b.Context(), newBoard(b, `{}`), importer.Options{}, text))
	}
}
