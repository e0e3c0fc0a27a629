package scores

import (
	"bytes"
	"context"
	"strconv"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/webhook"
	"github.com/laurel/laurel/internal/window"
)

// A rolling board's step becomes visible in one commit. One that touches few
// members is that commit. For a larger one, which would hold up readers, new
// tables are built aside in chunks while writers keep both sets current; one
// commit swaps them in, and further chunks tidy up.

// StepJob is the kind of job that moves a board's window.
const StepJob = "window"

// Stepper handles StepJob.
var Stepper = catalog.Handler(2, step)

const (
	smallStep = 5000
	stepChunk = 1000
)

// stepping is the job's payload: how far the present phase of a large step has come.
type stepping struct {
	catalog.Owner
	Cursor []byte `json:"cursor,omitempty"`
}

// StartRolling queues the steps of a rolling board. A phase that is under way starts over, which is harmless.
func StartRolling(tx store.Tx, b *catalog.Board, now int64) {
	if b.Window != nil {
		jobs.Put(tx, b.JobID(StepJob), b.ID, now, stepping{Owner: b.Owner()})
	}
}

func step(ctx context.Context, task catalog.Task, saved *stepping) error {
	for done := false; !done; {
		next := *saved
		err := task.Update(ctx, func(tx store.Tx, b *catalog.Board) error {
			w, state := &Writer{Tx: tx, Board: *b, Now: task.Now()}, b.State(tx).Window
			switch done, next.Cursor = false, nil; {
			case state.Next != nil:
				next.Cursor = w.build(*state.Next, saved.Cursor)
			case state.Retired != nil:
				next.Cursor = w.tidy(state, saved.Cursor)
			default:
				done = w.beginStep(state)
			}
			if task.Save(tx, next); done {
				task.Again(tx, (window.Step(b.Rules, w.Now)+1)*int64(b.WindowStep), next)
			}
			return nil
		})
		if err != nil {
			return err
		}
		*saved = next
	}
	return nil
}

// beginStep makes a small step, or starts a large one and reports that it is not done.
func (w *Writer) beginStep(state catalog.WindowState) (done bool) {
	oldest := max(window.Oldest(w.Board.Rules, w.Now), state.Shown.Since)
	due := window.Due(w.Tx, &w.Board, nil, oldest, smallStep+1)
	if len(due) > smallStep {
		next := &catalog.WindowTables{Name: "window-" + strconv.FormatInt(oldest, 10), Since: oldest}
		w.Board.UpdateState(w.Tx, func(s *catalog.State) { s.Window.Next = next })
		return false
	}
	if w.ageAll(due, oldest); len(due) > 0 {
		w.Board.UpdateState(w.Tx, func(s *catalog.State) { s.Window.Shown.Since = oldest })
	}
	return true
}

func (w *Writer) ageAll(due []store.Pair, oldest int64) {
	for _, reminder := range due {
		if account, ok := window.Reminded(w.Tx, &w.Board, reminder.Key); ok {
			w.age(&account, oldest)
		}
		w.Tx.Delete(reminder.Key)
	}
}

// build copies a chunk of accounts into the next tables, and swaps those in after the last.
func (w *Writer) build(next catalog.WindowTables, cursor []byte) []byte {
	accounts, cursor := window.Accounts(w.Tx, &w.Board, cursor, stepChunk)
	for i := range accounts {
		if account := &accounts[i]; w.Tx.Table(w.Board.Table(account.Partition)).Get(account.Member) != nil {
			w.prepare(account, next)
		}
	}
	if len(accounts) == stepChunk {
		return cursor
	}
	w.Board.UpdateState(w.Tx, func(s *catalog.State) {
		retired := s.Window.Shown
		s.Window = catalog.WindowState{Shown: next, Retired: &retired}
	})
	return nil
}

// The first byte of tidy's cursor says which of its two passes is under way.
const (
	clearingTables = iota
	agingAccounts
)

// tidy clears a chunk of the retired tables, and when those are gone ages a chunk of accounts.
func (w *Writer) tidy(state catalog.WindowState, cursor []byte) []byte {
	if len(cursor) == 0 {
		cursor = []byte{clearingTables}
	}
	if cursor[0] == clearingTables {
		retired, partitions := w.Board.Rolled(*state.Retired), []string{""}
		if w.Board.Partitioned() {
			partitions = w.Board.ListPartitions(w.Tx, string(cursor[1:]), stepChunk)
		}
		for _, partition := range partitions {
			webhook.WillChange(w.Tx, &retired, partition, w.Now)
			w.Tx.Edit(retired.Table(partition)).Clear()
		}
		if len(partitions) == stepChunk {
			return append([]byte{clearingTables}, partitions[stepChunk-1]...)
		}
		return []byte{agingAccounts}
	}

	var after store.Key
	if len(cursor) > 1 {
		after = bytes.Clone(cursor[1:])
	}
	due := window.Due(w.Tx, &w.Board, after, state.Shown.Since, stepChunk)
	if w.ageAll(due, state.Shown.Since); len(due) == stepChunk {
		return append([]byte{agingAccounts}, due[stepChunk-1].Key...)
	}
	w.Board.UpdateState(w.Tx, func(s *catalog.State) { s.Window.Retired = nil })
	return nil
}
