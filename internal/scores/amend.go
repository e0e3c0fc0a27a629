package scores

import (
	"bytes"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/guard"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
)

// amending lifts the guards until its result is called. Writers are reused, so that must not outlast the act.
func (w *Writer) amending() (end func()) {
	reach := w.Reach
	w.Reach = catalog.Amending
	return func() { w.Reach = reach }
}

// Correct sets a member's score in the period that the board points at, whatever the operator and guards say.
// Unlike a submission it may have changed something when it fails, so the transaction must end.
func (w *Writer) Correct(s *board.Submission) (Result, error) {
	b := &w.Board
	defer w.amending()()
	// These two limit a submission's operator, but not a correction's.
	rules, setting := *b.Rules, *s
	rules.Keep, rules.Window, setting.Operator = 0, nil, board.Set
	var u board.Update
	if err := rules.Parse(&setting, w.Now, &u); err != nil {
		return Result{}, err
	}
	member := b.Member(nil, s.Member)
	partition, err := w.locate(member, s.Partition)
	if err != nil {
		return Result{}, err
	}

	from, old := w.current(partition, member)
	old = bytes.Clone(old)
	switch {
	case b.Window != nil:
		u.Operator = ""
		w.Remove(from, member)
	case old != nil:
		var entry board.Entry
		b.Decode(old, &entry)
		u.At = entry.Newest
	case w.Now >= b.Period.End:
		u.At = b.Period.End - 1
	}
	result, err := w.Apply(partition, member, &u)
	if from == partition {
		result.Old = old
	}
	return result, err
}

// Approve applies a held score with its original time.
func (w *Writer) Approve(a *guard.Anomaly) (Result, error) {
	defer w.amending()()
	w.Board = a.In(&w.Board)
	partition := a.Partition
	if w.Board.League != nil {
		partition = w.cohort(a.Member) // the one that it names may have filled up, or be of a former division
	}
	return w.Apply(partition, a.Member, &a.Update)
}

// Revert gives a member the entry that they had before a flagged score. If it fails, the transaction must end.
func (w *Writer) Revert(a *guard.Anomaly) error {
	defer w.amending()()
	w.Board = a.In(&w.Board)
	if err := w.CheckOpen(a.Partition); err != nil {
		return err
	}
	table := w.Tx.Edit(w.Board.Table(a.Partition))
	w.fault = nil
	switch present := table.Get(a.Member); {
	case w.Board.Window != nil || !bytes.Equal(present, a.After):
		return problem.New(problem.Conflict, "this score cannot be told apart from the rest of the entry of %q any more: "+
			"correct the entry, then approve to clear the flag", row.AppendID(nil, a.Member))
	case a.Before == nil:
		w.Remove(a.Partition, a.Member)
	default:
		w.put(a.Partition, table, present, a.Before)
	}
	return w.fault
}
