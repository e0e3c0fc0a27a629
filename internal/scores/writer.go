// Package scores changes entries. Every door and feature writes through a
// Writer, which is what keeps a board's indexes and limits true.
package scores

import (
	"time"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/guard"
	"github.com/laurel/laurel/internal/history"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Outcome says what became of a submission.
type Outcome string

// The outcomes.
const (
	Applied   Outcome = "applied"
	Unchanged Outcome = "unchanged"
	Duplicate Outcome = "duplicate"
	Dropped   Outcome = "dropped"
)

// Result describes an accepted submission. Its rows are valid until the Writer's next call.
type Result struct {
	Outcome   Outcome
	Partition string
	// Old is the member's row in Partition before the submission and New after it. Either may be nil.
	Old, New row.Row
}

// Writer changes one board within a transaction. A method that returns an
// error has changed nothing, so the transaction may go on.
type Writer struct {
	Tx    store.Tx
	Board catalog.Board
	// Now is the server's time in Unix nanoseconds.
	Now int64
	// RequestTTL is how long request ids are remembered.
	RequestTTL time.Duration
	// Reach says how far into a period's closing it may write.
	Reach catalog.Reach
	// Passive marks an import: its rows are no sign of their members' activity, and may name a league's cohorts.
	Passive bool
	// Archives reads what has closed of the sources of a derived board.
	Archives *archive.Cache

	memberSpace [row.MaxMemberLen]byte
	rowSpace    []byte
	usage       guard.Usage

	// follower writes the derived boards, and fault is why one of them could not follow exactly.
	follower *Writer
	fault    error
	// absent is a player who is being erased. While hiding one who is banned, a sorted set outlasts its last member.
	absent []byte
	hiding bool
}

// Submit applies a submission once, however often its request id is repeated.
func (w *Writer) Submit(s *board.Submission) (Result, error) {
	if w.Board.Source != nil {
		return Result{}, w.CheckOpen("")
	}
	var update board.Update
	if err := w.Board.Parse(s, w.Now, &update); err != nil {
		return Result{}, err
	}
	if err := w.enter(update.At); err != nil {
		return Result{}, err
	}
	member := w.Board.Member(w.memberSpace[:0], s.Member)
	partition, err := w.locate(member, s.Partition)
	if err == nil && w.Board.Signed() {
		err = guard.Verify(w.Tx, w.Board.ID, s, &update, w.Now)
	}
	if err != nil {
		return Result{}, err
	}
	if s.RequestID == nil {
		return w.Apply(partition, member, &update)
	}

	request := w.newRequest(s, &update)
	switch repeated, err := request.Seen(w); {
	case err != nil:
		return Result{}, err
	case repeated:
		partition, current := w.current(partition, member)
		return Result{Outcome: Duplicate, Partition: partition, Old: current, New: current}, nil
	}
	result, err := w.Apply(partition, member, &update)
	if err == nil {
		request.Remember(w)
	}
	return result, err
}

// enter points the board at the period of a submission that is dated at.
func (w *Writer) enter(at int64) error {
	if !w.Board.Timed {
		return nil
	}
	if at == board.NoTime {
		w.Board.Enter(w.Tx, w.Now)
		return nil
	}
	p, within := w.Board.PeriodAt(at)
	switch w.Board = w.Board.In(p); {
	case within:
		return nil
	case at < p.Start:
		return w.Board.NotBegun()
	}
	return problem.New(problem.PeriodClosed, "board %q takes no scores from after %s", w.Board.ID, w.Board.ClosesAt)
}

// CheckOpen refuses a change to a partition of the board's period that is beyond w's reach.
func (w *Writer) CheckOpen(partition string) error {
	if w.Board.Source != nil {
		return problem.New(problem.Conflict, "board %q is derived, so it is read-only: change %q or its other sources", w.Board.ID, w.Board.Source.Boards[0])
	}
	return w.Board.CheckReach(w.Tx, partition, w.Now, w.Reach)
}

// Apply applies a checked update to a member, as board.Rules.Member returns it,
// in a checked partition of the period that the board points at.
func (w *Writer) Apply(partition string, member []byte, update *board.Update) (Result, error) {
	if w.Board.Timed && update.At == board.NoTime && w.Board.Present(w.Now) < w.Board.Period.Start {
		return Result{}, w.Board.NotBegun()
	}
	if err := w.CheckOpen(partition); err != nil {
		return Result{}, err
	}
	if w.Board.PlayerPartitions {
		if err := ban.Check(w.Tx, []byte(partition), update.Time(ban.Undated)); err != nil {
			return Result{}, err
		}
	}
	arrival := w.Tx.Stamp(w.Now)
	result, err := w.applyGuarded(partition, member, update, arrival)
	if err == nil {
		w.noteActivity(member, update.Time(w.Now))
	}
	if err == nil && w.Board.History > 0 {
		history.Record(w.Tx, &w.Board, partition, member, update, update.Time(arrival), string(result.Outcome))
	}
	return result, err
}

func (w *Writer) apply(partition string, member []byte, update *board.Update, arrival int64) (Result, error) {
	var entry board.Entry
	from, old := w.current(partition, member)
	if err := w.checkPlayer(member, old != nil, update); err != nil {
		return Result{}, err
	}
	if old != nil && w.Board.League != nil {
		partition = from // only a closing moves an entry between cohorts
	}
	if old != nil {
		w.Board.Decode(old, &entry)
	}
	effect, err := w.Board.Apply(&entry, old != nil, update, arrival)
	if err != nil {
		return Result{}, err
	}
	if w.Board.Window != nil {
		return w.contribute(from, partition, member, old, update, update.Time(arrival))
	}
	was := old
	if from != partition {
		w.Remove(from, member)
		old, effect = nil, board.Changed
	}
	result := Result{Outcome: Unchanged, Partition: partition, Old: old, New: old}
	if effect == board.Ignored {
		return result, nil
	}

	w.rowSpace = w.Board.AppendRow(w.rowSpace[:0], member, &entry)
	table := w.Tx.Edit(w.Board.Table(partition))
	if old == nil && !w.makeRoom(partition, table, w.rowSpace) {
		return Result{Outcome: Dropped, Partition: partition}, nil
	}
	w.fault = nil
	if w.put(partition, table, old, w.rowSpace); w.fault != nil {
		return Result{}, w.takeBack(partition, w.rowSpace, from, was)
	}
	if result.New = w.rowSpace; effect == board.Changed {
		result.Outcome = Applied
	}
	return result, nil
}

// current returns the row that a submission to partition builds on, and where it stands.
// An entry in a closed partition stays there, and its member starts afresh.
func (w *Writer) current(partition string, member []byte) (string, row.Row) {
	r := w.Tx.Table(w.Board.Table(partition)).Get(member)
	if r != nil || w.Board.Partitions != board.Exclusive {
		return partition, r
	}
	if other := w.Board.Placement(w.Tx, member); other != "" && w.CheckOpen(other) == nil {
		if r = w.Tx.Table(w.Board.Table(other)).Get(member); r != nil {
			return other, r
		}
	}
	return partition, nil
}

// Warm readies the entries of the next submissions that share a partition, so
// that their cache misses overlap, and returns how many those are.
func (w *Writer) Warm(next []board.Submission) int {
	const stride = 64
	members := make([][]byte, 0, stride)
	var reversed []byte
	for i := range next[:min(stride, len(next))] {
		if next[i].Partition != next[0].Partition {
			break
		}
		member := next[i].Member[:min(len(next[i].Member), limit.IDBytes)]
		if start := len(reversed); w.Board.Ties == board.IDDescending {
			reversed = w.Board.Member(reversed, member)
			member = reversed[start:]
		}
		members = append(members, member)
	}
	if len(members) > 1 && w.Board.CheckPartition(next[0].Partition) == nil {
		w.Tx.Table(w.Board.Table(next[0].Partition)).Warm(members, false)
		w.warmGuards(members)
	}
	return len(members)
}
