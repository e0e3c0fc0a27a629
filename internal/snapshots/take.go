package snapshots

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// The kinds of job: one takes a snapshot, and the other calls for them on a board's schedule.
const (
	TakeJob     = "snapshot"
	ScheduleJob = "snapshots"
)

// The handlers of TakeJob and ScheduleJob.
var (
	Taker     = catalog.Handler(2, take)
	Scheduler = catalog.Handler(1, tick)
)

type order struct {
	catalog.Owner
	Snapshot string `json:"snapshot"`
	// Draft is the archive that the latest attempt was writing.
	Draft archive.ID `json:"draft,omitzero"`
}

// Order queues the taking of a snapshot, and returns its id and that of the job. An empty id is given a number.
func Order(tx store.Tx, b *catalog.Board, id string, now int64) (snapshotID, jobID string, err error) {
	taken := func() bool { return Get(tx, b, id) != nil || jobs.Exists(tx, b.JobID(TakeJob, id)) }
	if id == "" {
		b.UpdateState(tx, func(s *catalog.State) {
			for ; id == "" || taken(); id = strconv.Itoa(s.SnapshotsTaken) {
				s.SnapshotsTaken++
			}
		})
	}
	switch err := board.CheckID("snapshot", id); {
	case err != nil:
		return "", "", err
	case b.CheckFilled(tx) != nil:
		return "", "", b.CheckFilled(tx)
	case b.SortedSet:
		return "", "", problem.New(problem.Conflict, "board %q is a plain sorted set: define it first, or COPY it", b.ID)
	case taken():
		return "", "", problem.New(problem.Conflict, "board %q has a snapshot %q already: choose another id, or delete it", b.ID, id)
	}
	jobs.Put(tx, b.JobID(TakeJob, id), b.ID, now, order{Owner: b.Owner(), Snapshot: id})
	return id, b.JobID(TakeJob, id), nil
}

// Schedule queues the board's next scheduled snapshot, in place of any that is queued.
func Schedule(tx store.Tx, b *catalog.Board, now int64) {
	due := int64(schedule.Never)
	if over := b.Timeline == nil && now >= b.Lifetime.End; b.SnapshotSchedule != nil && !over {
		due = b.SnapshotSchedule.Next(now, int64(b.Incarnation))
	}
	if jobs.Cancel(tx, b.JobID(ScheduleJob)); due != schedule.Never {
		jobs.Put(tx, b.JobID(ScheduleJob), b.ID, due, b.Owner())
	}
}

// tick orders one snapshot, however many were missed while no node ran: they would all be alike.
func tick(ctx context.Context, task catalog.Task, _ *catalog.Owner) error {
	now := task.Now()
	return task.Update(ctx, func(tx store.Tx, b *catalog.Board) error {
		if b.CheckFilled(tx) != nil {
			task.Again(tx, now+int64(time.Second), b.Owner())
			return nil
		}
		if b.SnapshotSchedule != nil && b.CheckOpen(tx, "", now) == nil {
			// The only refusal is that the id is taken, and then the moment has its snapshot.
			_, _, _ = Order(tx, b, b.SnapshotSchedule.Label(now), now)
		}
		Schedule(tx, b, now)
		return nil
	})
}

var (
	errMoved    = errors.New("the board's tables were replaced as the snapshot began")
	errArchived = errors.New("the period has been archived, and has no live tables to copy")
)

func take(ctx context.Context, task catalog.Task, o *order) (err error) {
	for err = errMoved; errors.Is(err, errMoved); {
		err = takeOnce(ctx, task, o)
	}
	if !errors.Is(err, errArchived) {
		return err
	}
	return task.Update(ctx, func(tx store.Tx, b *catalog.Board) error {
		o.dropDraft(tx, b)
		task.Finish(tx)
		return nil
	})
}

func (o *order) dropDraft(tx store.Tx, b *catalog.Board) {
	if o.Draft.Serial != 0 {
		discard(tx, b, o.Draft)
	}
}

// takeOnce relies on this: tables that are the live ones before and after the store's snapshot were so in it.
func takeOnce(ctx context.Context, task catalog.Task, o *order) error {
	var tables store.TableID
	var exclusive bool
	err := task.View(ctx, func(_ store.Reader, b *catalog.Board) error {
		tables, exclusive = b.AllTables(), b.Partitions == board.Exclusive
		return nil
	})
	if err != nil {
		return err
	}
	source, err := task.Store().Snapshot(ctx, tables)
	if err != nil {
		return err
	}
	defer source.Close()

	s := &Snapshot{ID: o.Snapshot}
	err = task.Update(ctx, func(tx store.Tx, b *catalog.Board) (err error) {
		if b.AllTables() != tables {
			return errMoved
		}
		if seal := b.Seal(tx, ""); seal != nil && seal.Archive.Serial != 0 {
			return errArchived
		}
		o.dropDraft(tx, b)
		s.Frozen, err = b.Freeze(catalog.SnapshotShelf, task.Now())
		s.Archive.Serial = uint64(tx.Stamp(task.Now()))
		task.Save(tx, order{o.Owner, o.Snapshot, s.Archive})
		return err
	})
	if err != nil {
		return err
	}
	if s.Total, err = write(ctx, task, source, s.Archive, exclusive); err != nil {
		return err
	}
	return task.Update(ctx, func(tx store.Tx, b *catalog.Board) error {
		add(tx, b, s)
		task.Finish(tx)
		return nil
	})
}
