package service

import (
	"cmp"
	"context"
	"errors"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

// Receipt is the answer to a submission. It reuses its memory when it is filled again.
type Receipt struct {
	// Listing holds the member's entry, or none if the member has been dropped or removed.
	standings.Listing
	Outcome scores.Outcome
	// PreviousRank is 0 if the member is new to the table.
	PreviousRank int

	writer       scores.Writer
	archives     *archive.Cache
	table        store.TableRef
	old, written []byte
	rejection    error
}

// Submit applies one submission and fills out with the member's standing.
func (s *Service) Submit(ctx context.Context, c Caller, boardID string, sub *board.Submission, out *Receipt) error {
	if err := c.RequireOn(access.Writer, boardID); err != nil {
		return err
	}
	return s.receive(ctx, boardID, out, func(w *scores.Writer) (scores.Result, error) { return w.Submit(sub) })
}

// receive changes one entry, and fills out with its standing.
func (s *Service) receive(ctx context.Context, boardID string, out *Receipt, change func(*scores.Writer) (scores.Result, error)) error {
	write := func(tx store.Tx) error {
		if err := s.bind(&out.writer, tx, boardID); err != nil {
			return err
		}
		result, err := change(&out.writer)
		out.Outcome, out.table = result.Outcome, out.writer.Board.Table(result.Partition)
		out.old, out.written = append(out.old[:0], result.Old...), append(out.written[:0], result.New...)
		if out.rejection = nil; err != nil && problem.CodeOf(err) == problem.Anomaly {
			out.rejection, err = err, nil // its announcement is to be committed
		}
		return err
	}
	out.archives = s.archives
	err := s.store.UpdateThenView(ctx, write, out.rank)
	countVerdicts(Verdict{Outcome: out.Outcome, Err: err})
	return err
}

func (out *Receipt) rank(r store.Reader) error {
	if out.rejection != nil {
		return out.rejection
	}
	b, table := &out.writer.Board, r.Table(out.table)
	finder := moment.Finder{Reader: r, Cache: out.archives}
	if len(out.written) > 0 && table.Len() == 0 {
		// Since the write, a closing or a window's step may have moved the table.
		now := *b
		now.Enter(r, out.writer.Now)
		m := finder.In(&now, b.Period)
		table = finder.Table(&m, out.table.Partition)
	}
	out.Reset(b.Rules, out.table.Partition)
	out.Period = b.PeriodName(b.Period.ID)
	out.PreviousRank = out.Change(table, orNil(out.old), orNil(out.written))
	return finder.Err()
}

func orNil(b []byte) row.Row {
	if len(b) == 0 {
		return nil
	}
	return b
}

// Verdict is what became of one row of a batch: an outcome, or else an error.
type Verdict struct {
	Outcome scores.Outcome
	Err     error
}

// SubmitBatch applies submissions in order and in one commit. A refused one does not stop the others.
func (s *Service) SubmitBatch(ctx context.Context, c Caller, boardID string, subs []board.Submission) ([]Verdict, error) {
	verdicts, err := s.batch(ctx, c, boardID, subs, nil)
	if err == nil {
		countVerdicts(verdicts...)
	}
	return verdicts, err
}

var errOnlyTried = errors.New("the batch was only tried")

// TryBatch gives the verdicts of SubmitBatch, and changes nothing.
func (s *Service) TryBatch(ctx context.Context, c Caller, boardID string, subs []board.Submission) ([]Verdict, error) {
	verdicts, err := s.batch(ctx, c, boardID, subs, errOnlyTried)
	if errors.Is(err, errOnlyTried) {
		err = nil
	}
	return verdicts, err
}

// batch ends its transaction with undo.
func (s *Service) batch(ctx context.Context, c Caller, boardID string, subs []board.Submission, undo error) ([]Verdict, error) {
	if err := checkRows("scores", len(subs)); err != nil {
		return nil, err
	}
	verdicts := make([]Verdict, len(subs))
	err := s.edit(ctx, c, access.Writer, boardID, func(w *scores.Writer) error {
		submitAll(w, subs, func(i int, v Verdict) { verdicts[i] = v })
		return undo
	})
	return verdicts, err
}

func submitAll(w *scores.Writer, subs []board.Submission, report func(int, Verdict)) {
	warmed := 0
	for i := range subs {
		if i == warmed {
			warmed += w.Warm(subs[i:])
		}
		result, err := w.Submit(&subs[i])
		report(i, Verdict{Outcome: result.Outcome, Err: err})
	}
}

// Remove deletes a member's entry, even one that a ban hides. On an exclusive board the address needs no partition.
func (s *Service) Remove(ctx context.Context, c Caller, at Address, id []byte) error {
	return s.edit(ctx, c, access.Writer, at.Board, func(w *scores.Writer) error {
		if err := cmp.Or(board.CheckID("member", id), turnTo(w.Tx, &w.Board, at.Period)); err != nil {
			return err
		}
		member := w.Board.Member(nil, id)
		partition, found, err := w.Board.Locate(w.Tx, member, at.Partition)
		if err = cmp.Or(w.CheckOpen(partition), err); err != nil {
			return err
		}
		if (!found || !w.Remove(partition, member)) && !ban.Forfeit(w.Tx, &w.Board, partition, id) {
			return notRanked(at, id)
		}
		return nil
	})
}
