package catalog

import (
	"context"
	"errors"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/store"
)

var errBoardGone = errors.New("the board has been deleted")

// Task is an attempt at a job that works for one board, and ends quietly if that is deleted.
type Task struct {
	*jobs.Attempt
	owner Owner
}

// Handler returns the handler of a kind of job whose payload, a P, embeds an Owner.
func Handler[P any](workers int, run func(context.Context, Task, *P) error) jobs.Handler {
	return jobs.Handler{Workers: workers, Run: func(ctx context.Context, a *jobs.Attempt) error {
		err := run(ctx, Task{a, *store.FromJSON[Owner](a.Payload)}, store.FromJSON[P](a.Payload))
		if !errors.Is(err, errBoardGone) {
			return err
		}
		return a.Update(ctx, func(tx store.Tx) error {
			a.Finish(tx)
			return nil
		})
	}}
}

// View runs read on the board, pointed at its present period.
func (t Task) View(ctx context.Context, read func(store.Reader, *Board) error) error {
	return t.Store().View(ctx, func(r store.Reader) error {
		return t.onBoard(r, func(b *Board) error { return read(r, b) })
	})
}

// Update runs write on the board, pointed at its present period, under the job's lease.
func (t Task) Update(ctx context.Context, write func(store.Tx, *Board) error) error {
	return t.Attempt.Update(ctx, func(tx store.Tx) error {
		return t.onBoard(tx, func(b *Board) error { return write(tx, b) })
	})
}

func (t Task) onBoard(r store.Reader, use func(*Board) error) error {
	b, err := Lookup(r, t.owner.ID)
	if err != nil {
		return err
	}
	if b.Rules == nil || b.Incarnation != t.owner.Incarnation {
		return errBoardGone
	}
	b.Enter(r, t.Now())
	return use(&b)
}

// NewArchive returns a writer that stores an archive under the job's lease.
func (t Task) NewArchive(ctx context.Context, id archive.ID) *archive.Writer {
	begun := false
	return archive.NewWriter(id, func(pairs []store.Pair) error {
		if begun {
			t.Rest()
		}
		begun = true
		return t.Update(ctx, func(tx store.Tx, _ *Board) error {
			for _, p := range pairs {
				tx.Put(p.Key, p.Value)
			}
			return nil
		})
	})
}

// Owner is how a job remembers its board.
type Owner struct {
	ID          string `json:"board"`
	Incarnation uint64 `json:"incarnation"`
}

// Owner returns the lasting name of b.
func (b *Board) Owner() Owner { return Owner{ID: b.ID, Incarnation: b.Incarnation} }
