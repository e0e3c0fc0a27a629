package service

import (
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/events"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/snapshots"
	"github.com/laurel/laurel/internal/store"
)

// define gives w.Board, which need not exist, new rules.
func define(w *scores.Writer, rules *board.Rules, opts PutOptions) error {
	b := &w.Board
	if err := b.CheckIdle(); err != nil {
		return err
	}
	if !b.Exists(w.Now) {
		return create(w, rules)
	}
	b.Enter(w.Tx, w.Now)
	if b.HoldsData(w.Tx) {
		if err := b.CheckChange(rules, opts.Force); err != nil {
			return err
		}
	} else if b.Reinterpretation(rules) != "" || b.PeriodSpec() != rules.PeriodSpec() {
		return create(w, rules) // with nothing to keep, a new schedule starts at once
	}
	return change(w, rules, opts)
}

func snapshotSpec(rules *board.Rules) schedule.Spec {
	if rules.Snapshots == nil {
		return schedule.Spec{}
	}
	return rules.Snapshots.Spec
}

func create(w *scores.Writer, rules *board.Rules) error {
	b := &w.Board
	if b.Rules != nil {
		drop(w)
	}
	if rules.Period != nil && rules.Source == nil {
		eras, err := schedule.Begin(rules.Period.Spec, w.Now)
		if err != nil {
			return problem.New(problem.Invalid, "period: %v", err)
		}
		if rules, err = rules.WithEras(eras); err != nil {
			return err
		}
	}
	*b = catalog.New(w.Tx, b.ID, rules, w.Now)
	tx := jobs.Unused(w.Tx) // its jobs are named after the new incarnation
	seasons.Begin(tx, b, w.Now)
	seasons.Reschedule(tx, b, w.Now)
	snapshots.Schedule(tx, b, w.Now)
	scores.StartRolling(tx, b, w.Now)
	if err := events.Index(w.Tx, b.ID, nil, rules); err != nil {
		return err
	}
	return b.Save(w.Tx)
}

func change(w *scores.Writer, rules *board.Rules, opts PutOptions) (err error) {
	b, was := &w.Board, w.Board.Rules
	if was.Period == nil && was.Lifetime != rules.Lifetime && b.Seal(w.Tx, "") != nil {
		return problem.New(problem.Conflict, "board %q has closed, so opens_at and closes_at are final: define another board", b.ID)
	}
	if was.Period != nil && was.Source != nil {
		if p, _ := rules.PeriodAt(rules.Present(w.Now)); p.ID != b.Period.ID && p.Start == b.Period.Start {
			return problem.New(problem.Conflict, "the first source numbers its periods otherwise than board %q does: name another first", b.ID)
		}
	} else if was.Period != nil {
		if rules, err = continueSchedule(w, rules); err != nil {
			return err
		}
	}
	b.Rules, b.ExpiresAt = rules, 0
	b.Enter(w.Tx, w.Now)

	if err := events.Index(w.Tx, b.ID, was, rules); err != nil {
		return err
	}
	if was.TightensKeep(rules) && !opts.DryRun {
		w.Trim()
	}
	if !was.Timed && rules.Timed && len(b.Tables(w.Tx, 1)) > 0 {
		b.MarkLive(w.Tx)
	}
	seasons.Reschedule(w.Tx, b, w.Now)
	if snapshotSpec(was) != snapshotSpec(rules) || was.Lifetime != rules.Lifetime || was.PeriodSpec() != rules.PeriodSpec() {
		snapshots.Schedule(w.Tx, b, w.Now)
	}
	if was.SnapshotsKept != rules.SnapshotsKept {
		snapshots.Prune(w.Tx, b)
	}
	if was.WindowSteps != rules.WindowSteps {
		scores.StartRolling(w.Tx, b, w.Now)
	}
	return b.Save(w.Tx)
}

// continueSchedule returns rules with the board's past schedules, and their own from the next period on.
func continueSchedule(w *scores.Writer, rules *board.Rules) (*board.Rules, error) {
	eras, err := changedEras(w.Tx, &w.Board, rules.Period.Spec, w.Now)
	if err != nil {
		return nil, err
	}
	return rules.WithEras(eras)
}

func changedEras(r store.Reader, b *catalog.Board, spec schedule.Spec, now int64) ([]schedule.Era, error) {
	// A score dated a little ahead may have opened the next period already.
	latest := slices.Max(append(b.OpenStarts(r), b.Present(now)))
	eras, err := b.Timeline.Change(spec, latest, func(id string) bool {
		_, used := b.Named(r, id)
		return used
	})
	if err != nil {
		return nil, problem.New(problem.Invalid, "period: %v", err)
	}
	return eras, nil
}

// drop deletes w.Board. Its jobs end by themselves when they fall due; those that may wait long are cancelled.
func drop(w *scores.Writer) {
	for _, kind := range []string{seasons.ClockJob, snapshots.ScheduleJob, scores.StepJob} {
		jobs.Cancel(w.Tx, w.Board.JobID(kind))
	}
	events.Unindex(w.Tx, w.Board.ID, w.Board.Rules)
	w.Board.Delete(w.Tx)
}
