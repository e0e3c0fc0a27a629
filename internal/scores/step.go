package scores

import (
	"context"
	"strconv"

	"github.com/laurel/laurel/internal/archive"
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

// Stepper returns the handler of StepJob.
func Stepper(archives *archive.Cache) jobs.Handler {
	return catalog.Handler(2, func(ctx context.Context, task catalog.Task, saved *stepping) error {
		return step(ctx, task, saved, archives)
	})
}

const (
	smallStep = 5000
	stepChunk = 1000
)

// stepping is the job's payload.
type stepping struct {
	catalog.Owner
	progress
}

// progress is how far a large step has come: in building while the board has
// Next tables, and in tidying while it has Retired ones.
type progress struct {
	// Copied is the cursor of the accounts that are in the next tables.
	Copied []byte `json:"copied,omitempty"`
	// Cleared is the last partition whose retired table is gone.
	Cleared string `json:"cleared,omitempty"`
	// Aging is set once they all are, to the key from which reminders remain.
	Aging store.Key `json:"aging,omitempty"`
}

// StartRolling queues the steps of a rolling board. A phase that is under way starts over, which is harmless.
func StartRolling(tx store.Tx, b *catalog.Board, now int64) {
	if b.Window != nil {
		jobs.Put(tx, b.JobID(StepJob), b.ID, now, stepping{Owner: b.Owner()})
	}
}

// step makes one step. Then the job is queued anew, so that a board whose steps never end lets others have their turn.
func step(ctx context.Context, task catalog.Task, saved *stepping, archives *archive.Cache) error {
	for done := false; ; task.Rest() {
		var next progress
		now := task.Now()
		err := task.Update(ctx, func(tx store.Tx, b *catalog.Board) error {
			w, state, due := &Writer{Tx: tx, Board: *b, Now: now, Archives: archives}, b.State(tx).Window, now
			switch next, done = (progress{}), false; {
			case state.Next != nil:
				next.Copied = w.build(*state.Next, saved.Copied)
			case state.Retired != nil && saved.Aging == nil:
				next = w.clearRetired(*state.Retired, saved.Cleared)
			case state.Retired != nil:
				next.Aging = w.ageChunk(saved.Aging, state.Shown.Since)
				done = next.Aging == nil
			default:
				done, due = w.beginStep(state.Shown.Since), (window.Step(b.Rules, now)+1)*int64(b.WindowStep)
			}
			if done {
				task.Again(tx, due, stepping{Owner: saved.Owner})
			} else {
				task.Save(tx, stepping{saved.Owner, next})
			}
			return nil
		})
		if err != nil || done {
			return err
		}
		saved.progress = next
	}
}

// beginStep makes a small step, or starts a large one and reports that it is not done.
// No reminder is older than since, the first step that the tables count.
func (w *Writer) beginStep(since int64) (done bool) {
	oldest := window.Oldest(w.Board.Rules, w.Now)
	due := w.Tx.Scan(window.Reminders(&w.Board, since), window.Reminders(&w.Board, oldest), smallStep+1)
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

// clearRetired clears a chunk of the retired tables, and unlists the partitions that the step has emptied.
func (w *Writer) clearRetired(tables catalog.WindowTables, after string) progress {
	partitions := []string{""}
	if w.Board.Partitioned() {
		partitions = w.Board.ListPartitions(w.Tx, after, stepChunk)
	}
	for _, partition := range partitions {
		if w.retire(tables, partition); w.Tx.Table(w.Board.Table(partition)).Len() == 0 {
			w.emptied(partition)
		}
	}
	if len(partitions) == stepChunk {
		return progress{Cleared: partitions[stepChunk-1]}
	}
	return progress{Aging: window.Reminders(&w.Board, tables.Since)}
}

// retire clears a partition's retired table, unless that is done, and has its leader compared with the new table's.
func (w *Writer) retire(tables catalog.WindowTables, partition string) {
	retired := w.Board.Rolled(tables)
	if table := w.Tx.Edit(retired.Table(partition)); table.Len() > 0 {
		webhook.WillChange(w.Tx, &retired, partition, w.Now)
		table.Clear()
	}
}

// ageChunk ages a chunk of accounts and returns where the next starts, or ends the step and returns nil.
func (w *Writer) ageChunk(from store.Key, oldest int64) store.Key {
	due := w.Tx.Scan(from, window.Reminders(&w.Board, oldest), stepChunk)
	if w.ageAll(due, oldest); len(due) == stepChunk {
		return due[stepChunk-1].Key.Next()
	}
	w.Board.UpdateState(w.Tx, func(s *catalog.State) { s.Window.Retired = nil })
	return nil
}
