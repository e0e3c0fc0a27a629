package client_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/server/servertest"
)

// must returns value. A panic fails the test, and shows the line.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func all[T any](items iter.Seq2[T, error]) (list []T) {
	for item, err := range items {
		list = append(list, must(item, err))
	}
	return list
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func refused(t *testing.T, err error, code client.Code) {
	t.Helper()
	if !errors.Is(err, code) {
		t.Errorf("got %v, want a refusal with code %s", err, code)
	}
}

func errOf[T any](_ T, err error) error { return err }

func brief(entries []client.Entry) string {
	var parts []string
	for _, e := range entries {
		parts = append(parts, fmt.Sprintf("%d:%s=%s", e.Rank, e.Member, e.Score))
	}
	return strings.Join(parts, " ")
}

func start(t *testing.T) *client.Client {
	t.Helper()
	return must(client.New(servertest.Start(t).URL(), servertest.AdminKey))
}

func define(t *testing.T, c *client.Client, d client.Definition) client.Board {
	t.Helper()
	must(c.Board(d.ID).Define(t.Context(), d, client.DefineOptions{}))
	return c.Board(d.ID)
}

// numbered returns members m0, m1 and so on, with scores 0, -1 and so on.
func numbered(n int) []client.Submission {
	scores := make([]client.Submission, n)
	for i := range scores {
		scores[i] = client.Submission{Member: fmt.Sprint("m", i), Score: client.Int(int64(-i))}
	}
	return scores
}

func TestLimitsAreTheServers(t *testing.T) {
	equal(t, []int{client.MaxBatch, client.MaxPage}, []int{limit.BatchRows, limit.PageRows})
}

func TestDefinitions(t *testing.T) {
	c, ctx := start(t), t.Context()
	want := client.Definition{
		ID: "laps/1", Title: "Laps", Operator: client.Best, Ties: "last", Ranking: "dense", Partitions: "none", Keep: 5, Hot: 3, Public: true,
		Fields: []client.Field{{Name: "seconds", Order: "asc", Type: "integer", Decimals: 3, Min: "0.001", Max: "9007199254740.993"}},
	}
	board := c.Board(want.ID)
	equal(t, must(board.Define(ctx, want, client.DefineOptions{DryRun: true})), client.Defined{Definition: want, Created: true})
	refused(t, errOf(board.Definition(ctx)), client.ErrNoBoard)

	equal(t, must(board.Define(ctx, want, client.DefineOptions{})).Created, true)
	equal(t, must(board.Define(ctx, want, client.DefineOptions{})).Created, false)
	equal(t, all(c.Boards(ctx)), []client.Definition{want})

	must(board.Submit(ctx, client.Submission{Member: "ann", Score: "1"}))
	want.Keep = 4
	refused(t, errOf(board.Define(ctx, want, client.DefineOptions{})), client.ErrConflict)
	equal(t, must(board.Define(ctx, want, client.DefineOptions{Force: true})).Keep, 4)

	if _, err := board.DefineJSON(ctx, []byte(`{"operater":"add"}`), client.DefineOptions{}); err == nil || !strings.Contains(err.Error(), "operater") {
		t.Errorf("an unknown key gave %v", err)
	}
	equal(t, board.Delete(ctx), nil)
	equal(t, all(c.Boards(ctx)), nil)
}

func TestSubmitKeepsEverythingExact(t *testing.T) {
	c, ctx := start(t), t.Context()
	board := define(t, c, client.Definition{ID: "b", Fields: []client.Field{{Name: "z"}, {Name: "a", Decimals: 3}}})
	fields := client.Values{{Field: "z", Number: "9007199254740993"}, {Field: "a", Number: "-0.125"}}
	s := client.Submission{Member: "ann", Fields: fields, ID: "match-7", At: time.Date(2024, 1, 2, 3, 4, 5, 6, time.UTC), Meta: json.RawMessage(`{"n":18446744073709551617}`)}
	entry := client.Entry{Rank: 1, Member: "ann", Score: "9007199254740993", Fields: fields, At: s.At, Meta: s.Meta}

	equal(t, must(board.Submit(ctx, s)), client.Result{Entry: entry, Total: 1, Outcome: client.Applied})
	equal(t, must(board.Submit(ctx, s)).Outcome, client.Duplicate)
	equal(t, must(board.Member(ctx, "ann")), client.Standing{Entry: entry, Total: 1, TopPercent: 100})
	equal(t, all(board.Export(ctx)), []client.Entry{entry})
	equal(t, must(board.RankOf(ctx, "9007199254740993", "-0.126")), 2)

	s.ID, s.At, s.Operator = "", time.Time{}, client.Add
	equal(t, must(board.Submit(ctx, s)).Fields.Get("z"), "18014398509481986")
	s.Meta = json.RawMessage(`1,"member":"bob"`)
	refused(t, errOf(board.Submit(ctx, s)), client.ErrInvalid)
}

func TestAwkwardIDsStayDistinct(t *testing.T) {
	c, ctx := start(t), t.Context()
	ids := []string{"0", "007", "7", "a/b", "a%2Fb", "{x}#", "Bob", "bob", "bob ", "玩家😀", "<b>", "=1+1", "a+b", "a b", "?x=1&y", `"\`, "../x", "batch"}
	board := define(t, c, client.Definition{ID: "a/b c%", Partitions: "independent"}).Partition("x&y=+ /#")
	for i, id := range ids {
		must(board.Submit(ctx, client.Submission{Member: id, Score: client.Int(int64(-i))}))
	}
	equal(t, len(must(board.Lookup(ctx, ids...))), len(ids))
	for _, id := range ids {
		standing := must(board.Member(ctx, id))
		equal(t, []any{standing.Member, standing.Rank}, []any{id, 1})
		equal(t, board.Remove(ctx, id), nil)
	}
	for _, id := range []string{"", ".", "..", "not UTF-8 \xff"} {
		refused(t, errOf(board.Submit(ctx, client.Submission{Member: id, Score: "1"})), client.ErrInvalid)
		refused(t, board.Remove(ctx, id), client.ErrInvalid)
		refused(t, board.DeletePartition(ctx, id), client.ErrInvalid)
		refused(t, c.SetGroupMembers(ctx, "g", []string{id}), client.ErrInvalid)
	}
}

func TestReads(t *testing.T) {
	c, ctx := start(t), t.Context()
	board := define(t, c, client.Definition{ID: "b"})
	scores := append(numbered(2500), client.Submission{Member: "bad", Score: "1.5"})
	results := must(board.SubmitBatch(ctx, scores))
	equal(t, results[2499], client.BatchResult{Outcome: client.Applied})
	refused(t, results[2500].Error, client.ErrInvalid)

	page := must(board.Page(ctx, client.Query{Limit: 2, Offset: 2}))
	equal(t, brief(page.Entries), "3:m2=-2 4:m3=-3")
	equal(t, brief(must(board.Page(ctx, client.Query{Limit: 2, Cursor: page.Prev})).Entries), "1:m0=0 2:m1=-1")
	equal(t, brief(all(board.Entries(ctx, client.Query{Limit: 2, Offset: 1, Min: "-9", Max: "-6"}))), "8:m7=-7 9:m8=-8 10:m9=-9")
	equal(t, brief(must(board.Around(ctx, "m5", 1)).Entries), "5:m4=-4 6:m5=-5 7:m6=-6")
	equal(t, brief(must(board.Lookup(ctx, "m9", "nobody", "m1"))), "2:m1=-1 10:m9=-9")
	equal(t, must(board.Count(ctx, "-4", "")), 5)
	refused(t, errOf(board.Member(ctx, "nobody")), client.ErrNotRanked)

	exported := all(board.Export(ctx))
	equal(t, len(exported), 2500)
	equal(t, all(board.Entries(ctx, client.Query{})), exported)
	for entry, err := range board.Export(ctx) {
		equal(t, must(entry, err).Member, "m0")
		break
	}
	report := must(c.Check(ctx, false))
	equal(t, []int{report.Tables, report.Rows, len(report.Faults)}, []int{1, 2500, 0})
}

func TestPartitions(t *testing.T) {
	c, ctx := start(t), t.Context()
	board := define(t, c, client.Definition{ID: "b", Partitions: "independent"})
	scores := numbered(client.MaxPage + 2)
	for i := range scores[1:] {
		scores[1+i].Partition = fmt.Sprintf("p%04d", i)
	}
	must(board.Partition("default").SubmitBatch(ctx, scores))
	equal(t, board.DeletePartition(ctx, "p0000"), nil)

	partitions := all(board.Partitions(ctx))
	equal(t, len(partitions), client.MaxPage+1)
	equal(t, partitions[:2], []client.Partition{{ID: "default", Total: 1}, {ID: "p0001", Total: 1}})
	equal(t, slices.ContainsFunc(all(board.Export(ctx)), func(e client.Entry) bool { return e.Partition == "p0007" }), true)
	equal(t, brief(all(board.Partition("default").Export(ctx))), "1:m0=0")
}

func TestImport(t *testing.T) {
	c, ctx := start(t), t.Context()
	board, scores := define(t, c, client.Definition{ID: "b", Operator: client.Add}), numbered(40)
	scores[35].Score = "many"

	equal(t, must(board.Import(ctx, "f", client.ImportChunk{Scores: scores[:30]})).Applied, 30)
	equal(t, must(board.Import(ctx, "f", client.ImportChunk{Scores: scores[:30]})).Applied, 0)
	refused(t, errOf(board.Import(ctx, "f", client.ImportChunk{Offset: 31, Scores: scores[31:]})), client.ErrConflict)
	last := must(board.Import(ctx, "f", client.ImportChunk{Offset: 30, Scores: scores[30:], SkipBad: true, Done: true}))
	equal(t, []any{last.Applied, last.Refused[0].Index, last.Refused[0].Code}, []any{9, 5, client.ErrInvalid})

	equal(t, must(board.ImportProgress(ctx, "f")), client.ImportProgress{Rows: 40, Done: true})
	equal(t, board.ForgetImport(ctx, "f"), nil)
	equal(t, must(board.ImportProgress(ctx, "f")), client.ImportProgress{})
}

func TestAccess(t *testing.T) {
	url, ctx := servertest.Start(t).URL(), t.Context()
	admin, guest := must(client.New(url+"/", servertest.AdminKey)), must(client.New(url, ""))
	define(t, admin, client.Definition{ID: "open", Public: true})

	equal(t, guest.Ready(ctx), nil)
	equal(t, must(guest.Board("open").Page(ctx, client.Query{})).Total, 0)
	refused(t, errOf(guest.Version(ctx)), client.ErrUnauthenticated)
	equal(t, must(admin.Version(ctx)) != "", true)
	for _, bad := range []string{"", "localhost:7380", "redis://localhost", "http://", "http://localhost?x=1"} {
		if _, err := client.New(bad, ""); err == nil {
			t.Errorf("%q passed for a server's URL", bad)
		}
	}
}
