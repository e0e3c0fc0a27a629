package server_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/server"
	"github.com/laurel/laurel/internal/server/servertest"
)

// watch returns a function that waits until the top 2 and ann are as described, or the watch has ended so.
func watch(t *testing.T, b client.Board) func(want string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	next, stop := iter.Pull2(b.Watch(ctx, client.Watch{Limit: 2, Member: "ann"}))
	t.Cleanup(func() {
		cancel()
		stop()
	})
	return func(want string) {
		t.Helper()
		for got := ""; got != want; {
			view, err, _ := next()
			if refusal, ok := errors.AsType[*client.Error](err); ok && string(refusal.Code) == want {
				return
			} else if err != nil {
				t.Fatalf("waiting for %q after %q: %v", want, got, err)
			}
			parts := []string{view.Top.Period}
			for _, e := range view.Top.Entries {
				parts = append(parts, e.Member)
			}
			if view.Member != nil {
				parts = append(parts, fmt.Sprint("#", view.Member.Rank))
			}
			got = strings.Join(parts, " ")
		}
	}
}

// followWrites watches one board while it is written to through another.
func followWrites(t *testing.T, written, watched client.Board) {
	ctx := t.Context()
	manual := &client.PeriodRule{Schedule: client.Schedule{Every: "manual"}}
	must(written.Define(ctx, client.Definition{Period: manual}, client.DefineOptions{}))
	await := watch(t, watched)
	await("1")
	must(written.SubmitBatch(ctx, []client.Submission{{Member: "ann", Score: "1"}, {Member: "bo", Score: "2"}, {Member: "cy", Score: "3"}}))
	await("1 cy bo #3")
	must(written.ClosePeriod(ctx, "1"))
	await("2")
	if err := written.Delete(ctx); err != nil {
		t.Fatal(err)
	}
	await("no_board")
}

func TestWatchFollowsTheClockAndOutlivesARestart(t *testing.T) {
	var days atomic.Int64
	dir, addr := t.TempDir(), "127.0.0.1:0"
	configure := func(c *server.Config) {
		c.DataDir, c.HTTPAddr = dir, addr
		c.Now = func() time.Time { return time.Date(2030, 1, int(1+days.Load()), 12, 0, 0, 0, time.UTC) }
	}
	first := servertest.Start(t, configure)
	ctx, c := t.Context(), must(client.New(first.URL(), servertest.AdminKey))
	followWrites(t, c.Board("b"), c.Board("b"))

	daily := c.Board("daily")
	must(daily.Define(ctx, client.Definition{Period: &client.PeriodRule{Schedule: client.Schedule{Every: "day"}}}, client.DefineOptions{}))
	must(daily.Submit(ctx, client.Submission{Member: "ann", Score: "1"}))
	await := watch(t, daily)
	await("2030-01-01 ann #1")
	days.Add(1)
	await("2030-01-02")

	if err := first.Shutdown(ctx); err != nil {
		t.Fatal(err)
	}
	addr = strings.TrimPrefix(first.URL(), "http://")
	servertest.Start(t, configure)
	must(daily.Submit(ctx, client.Submission{Member: "bo", Score: "1"}))
	await("2030-01-02 bo")
}
