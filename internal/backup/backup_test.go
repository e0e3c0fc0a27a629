package backup_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/laurel/laurel/internal/backup"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/frozen"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/webhook"
)

// manyMembers take several transactions to restore.
const manyMembers = 3000

func TestEmbeddedToEmbedded(t *testing.T) {
	testCopy(t, newEmbedded(t), newEmbedded(t))
}

func testCopy(t *testing.T, source, target *site) {
	stream := source.fill(manyMembers).backup()
	if summary, err := backup.Verify(bytes.NewReader(stream)); err != nil || summary != (backup.Summary{Boards: 2, Entries: 2 * manyMembers}) {
		t.Errorf("the backup holds %+v; error: %v", summary, err)
	}
	check(t, target.restore(stream))
	target.mirrors(source)

	var receipt service.Receipt
	repeat := board.Submission{Member: []byte("player 1"), Score: []byte("1"), RequestID: []byte("match-7"), Meta: fmt.Appendf(nil, `"%0200d"`, 1)}
	check(t, target.Submit(t.Context(), target.admin, "totals", &repeat, &receipt))
	if receipt.Outcome != scores.Duplicate || receipt.Entries[0].Rank != 99 {
		t.Errorf("a repeated request is %s, at rank %d", receipt.Outcome, receipt.Entries[0].Rank)
	}
}

func TestBackupIsOneMomentWhileWritesGoOn(t *testing.T) {
	testOneMoment(t, newEmbedded(t))
}

// Each commit adds a member to two partitions and advances an import, so a
// backup that mixed two moments would hold counts that differ.
func testOneMoment(t *testing.T, source *site) {
	source.fill(manyMembers).define("pairs", `{"partitions": "independent"}`)
	var acknowledged atomic.Int64
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var writer errgroup.Group
	writer.Go(func() error {
		for i := 0; ctx.Err() == nil; i += 2 {
			member := fmt.Append(nil, i)
			_, err := source.Import(t.Context(), source.admin, "pairs", "feed", &service.Chunk{Offset: i, Scores: []board.Submission{
				{Member: member, Score: member, Partition: "left"}, {Member: member, Score: member, Partition: "right"},
			}})
			if err != nil {
				return err
			}
			acknowledged.Add(1)
		}
		return nil
	})

	for range 4 {
		before, target := int(acknowledged.Load()), newEmbedded(t)
		check(t, target.restore(source.backup()))
		progress, err := target.ImportProgress(ctx, target.admin, "pairs", "feed")
		check(t, err)
		for _, side := range []string{"left", "right"} {
			count, err := target.Count(ctx, target.admin, service.Address{Board: "pairs", Partition: side}, standings.Bounds{})
			if err != nil || count != progress.Rows/2 || count < before {
				t.Errorf("%s holds %d members after %d rows, with %d commits acknowledged; error: %v", side, count, progress.Rows, before, err)
			}
		}
	}
	stop()
	check(t, writer.Wait())
	if acknowledged.Load() == 0 {
		t.Error("nothing was written during the backups")
	}
}

func TestDamageShowsNothingAndLeavesNothing(t *testing.T) {
	testDamage(t, newEmbedded(t))
}

func testDamage(t *testing.T, target *site) {
	source := newEmbedded(t).fill(manyMembers)
	stream := source.backup()
	flipped := slices.Clone(stream)
	flipped[len(flipped)*3/4] ^= 1
	for _, damaged := range [][]byte{nil, flipped, stream[:len(stream)-1]} {
		if err := target.restore(damaged); !errors.Is(err, frozen.ErrDamaged) || target.boardCount() > 0 {
			t.Fatalf("a damaged backup left %d boards; error: %v", target.boardCount(), err)
		}
	}
	if leftovers, _ := target.content(); len(leftovers) < manyMembers {
		t.Fatalf("only %d tables and keys were left to sweep", len(leftovers))
	}

	// The next backup has the same boards, without some of what was left.
	check(t, source.Remove(t.Context(), source.admin, service.Address{Board: "totals"}, []byte("player 99")))
	check(t, source.DeleteBoard(t.Context(), source.admin, "leagues"))
	check(t, target.restore(source.backup()))
	target.mirrors(source)
}

func TestOnlyANewStoreTakesARestore(t *testing.T) {
	s := newEmbedded(t).fill(10)
	stream := s.backup()
	for _, id := range []string{"totals", "leagues", ""} {
		if err := s.restore(stream); !errors.Is(err, backup.ErrNotNew) {
			t.Errorf("with %d boards: got %v", s.boardCount(), err)
		}
		if id != "" {
			check(t, s.DeleteBoard(t.Context(), s.admin, id))
		}
	}
}

func TestDataOutsideBoardsIsNotSweptAway(t *testing.T) {
	stream, s := newEmbedded(t).fill(10).backup(), newEmbedded(t)
	check(t, s.store.Update(t.Context(), func(tx store.Tx) error {
		tx.Put(store.Imports.Key().Text("key"), []byte("value"))
		return nil
	}))
	if err := s.restore(stream); !errors.Is(err, backup.ErrNotNew) {
		t.Errorf("got %v", err)
	}
}

func TestAWebhookIsNotReplaced(t *testing.T) {
	stream, s := newEmbedded(t).fill(10).backup(), newEmbedded(t)
	_, _, err := s.PutWebhook(t.Context(), s.admin, webhook.Hook{ID: "game", URL: "http://127.0.0.1/never-called"})
	check(t, err)
	if err := s.restore(stream); !errors.Is(err, backup.ErrNotNew) {
		t.Errorf("got %v", err)
	}
	check(t, backup.CheckFinished(t.Context(), s.store))
}

// interlude is a reader without bytes that acts when it is reached.
type interlude func()

func (act interlude) Read([]byte) (int, error) {
	act()
	return 0, io.EOF
}

// watched is a store that calls afterCommit after each of its transactions.
type watched struct {
	store.Store
	afterCommit func()
}

func (w watched) Update(ctx context.Context, write func(store.Tx) error) error {
	defer w.afterCommit()
	return w.Store.Update(ctx, write)
}

func TestJobsOutlastANodeThatRunsDuringTheRestore(t *testing.T) {
	source, target := newEmbedded(t).fill(manyMembers), newEmbedded(t)
	// The job is due at once, and would be dropped if it ran without its board.
	source.define("rolling", `{"operator": "add", "window": {"length": "2h", "step": "1h"}}`)
	busy := watched{target.store, func() { check(t, target.RunDueJobs(t.Context())) }}
	_, err := backup.Restore(t.Context(), busy, bytes.NewReader(source.backup()))
	check(t, err)
	if jobs, _, err := target.Jobs(t.Context(), target.admin, "", 10); err != nil || len(jobs) != 1 || jobs[0].Failures > 0 {
		t.Errorf("the copy has the jobs %v, want the window's; error: %v", jobs, err)
	}
}

func TestRestoreGivesWayToOtherWriters(t *testing.T) {
	stream := newEmbedded(t).fill(manyMembers).backup()
	for want, meddle := range map[error]func(*site){
		backup.ErrNotNew:     func(s *site) { s.define("totals", `{}`) },
		backup.ErrSuperseded: func(s *site) { _ = s.restore(stream[:100]) },
	} {
		target, half := newEmbedded(t), len(stream)/2
		in := io.MultiReader(bytes.NewReader(stream[:half]), interlude(func() { meddle(target) }), bytes.NewReader(stream[half:]))
		if _, err := backup.Restore(t.Context(), target.store, in); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
