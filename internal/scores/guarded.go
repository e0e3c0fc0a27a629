package scores

import (
	"bytes"
	"fmt"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/guard"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/segment"
	"github.com/laurel/laurel/internal/store"
)

// Held is the outcome of a suspicious score that waits for review.
const Held Outcome = "held"

// Guarded reports whether w's updates must pass guards. What an admin amends need not.
func (w *Writer) Guarded() bool { return w.Board.Guard != nil && w.Reach != catalog.Amending }

// applyGuarded is apply for an update that must pass the board's guards, if there are any.
func (w *Writer) applyGuarded(partition string, member []byte, u *board.Update, arrival int64) (Result, error) {
	if !w.Guarded() {
		return w.apply(partition, member, u, arrival)
	}
	suspect, err := w.vet(partition, member, u, arrival)
	if err != nil {
		return Result{}, err
	}
	var result Result
	if suspect != nil && suspect.Reaction == board.Hold {
		result.Partition, result.Old = w.current(partition, member)
		result.Outcome, result.New = Held, result.Old
	} else if result, err = w.apply(partition, member, u, arrival); err != nil {
		return Result{}, err
	}
	if b := &w.Board; guard.Meters(b) {
		w.usage.Save(w.Tx, w.usageTable(), b, member, w.Now)
	}
	if suspect != nil && (result.Outcome == Held || result.Outcome == Applied) {
		if result.Outcome == Applied {
			suspect.After = result.New
		}
		suspect.Enqueue(w.Tx, &w.Board)
		suspect.Announce(w.Tx, &w.Board, w.Now)
	}
	return result, nil
}

// Vet returns the error with which the guards of a Guarded writer would refuse an update, and uses up nothing.
func (w *Writer) Vet(partition string, member []byte, u *board.Update) error {
	_, err := w.vet(partition, member, u, w.Tx.Stamp(w.Now))
	return err
}

// vet leaves w.usage with the update counted, for the caller to save. It returns an anomaly that is to be held or flagged.
func (w *Writer) vet(partition string, member []byte, u *board.Update, arrival int64) (*guard.Anomaly, error) {
	b := &w.Board
	if b.Guard.Signed {
		if err := guard.CheckFresh(b.ID, u, w.Now); err != nil {
			return nil, err
		}
	}
	// All is read before anything is refused, so that a remote store fetches it at once.
	_, old := w.current(partition, member)
	now := w.Now
	if w.Reach == catalog.Late { // a backlog arrives at once, through no fault of its players
		now = min(now, u.Time(now))
	}
	if w.usage.Pass = (segment.Pass{}); guard.Meters(b) {
		w.usage.Load(w.usageTable(), b, member, now)
	}
	if err := w.checkPlayer(member, old != nil, u); err != nil {
		return nil, err
	}
	if name := b.Guard.Segment; name != "" {
		var id [row.MaxMemberLen]byte
		if !w.usage.Pass.Admits(w.Tx, name, row.AppendID(id[:0], member), w.Now) {
			return nil, problem.New(problem.Forbidden, "board %q is only for the members of segment %q", b.ID, name)
		}
	}
	if guard.Meters(b) {
		if err := w.usage.Take(w.Tx, b, now); err != nil {
			return nil, err
		}
	}
	reason, err := w.suspicion(old, u, arrival)
	if reason == "" {
		return nil, err
	}
	suspect := &guard.Anomaly{
		Owner: b.Owner(), Serial: uint64(arrival), Reaction: b.Guard.OnAnomaly, Reason: reason,
		Period: b.Period.Start, Partition: partition, Member: member, Update: *u, Before: bytes.Clone(old),
	}
	suspect.Update.At = u.Time(arrival)
	switch suspect.Reaction {
	case board.Reject:
		return nil, w.reject(suspect)
	case board.Hold:
		return suspect, guard.CheckRoom(w.Tx, b, member)
	}
	return suspect, nil
}

func (w *Writer) usageTable() store.TableTx { return w.Tx.Edit(guard.UsageTable(&w.Board)) }

// suspicion says how an update would take the row old past max_jump, or is empty.
func (w *Writer) suspicion(old row.Row, u *board.Update, arrival int64) (string, error) {
	b := &w.Board
	if b.Guard.MaxJump == "" {
		return "", nil
	}
	var entry board.Entry
	if old != nil {
		b.Decode(old, &entry)
	}
	before := entry.Score[0]
	if _, err := b.Apply(&entry, old != nil, u, arrival); err != nil || !b.Jumps(u, old != nil, before, entry.Score[0]) {
		return "", err
	}
	f := &b.Criteria[0]
	return fmt.Sprintf("%s from %s to %s is past max_jump %s", f.Name, f.Format(before), f.Format(entry.Score[0]), b.Guard.MaxJump), nil
}

// reject is the one refusal that writes: its announcement, which the caller should commit.
func (w *Writer) reject(suspect *guard.Anomaly) error {
	b, table := &w.Board, w.usageTable()
	if w.usage.Load(table, b, suspect.Member, w.Now); w.usage.Alarm(w.Now) {
		w.usage.Save(w.Tx, table, b, suspect.Member, w.Now)
		suspect.Announce(w.Tx, b, w.Now)
	}
	return problem.New(problem.Anomaly, "the score is refused as suspicious: %s", suspect.Reason)
}

func (w *Writer) warmGuards(members [][]byte) {
	if guard.Meters(&w.Board) {
		w.usageTable().Warm(members, false)
	}
}
