package service

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/guard"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/review"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/store"
)

// Reviews returns up to pageSize of the held and flagged scores of a board, or
// for "" of all the caller's boards, and the next cursor if there are more.
func (s *Service) Reviews(ctx context.Context, c Caller, boardID, cursor string, pageSize int) (reports []guard.Report, next string, err error) {
	if err := cmp.Or(c.Reaches(access.Admin), checkPageSize(pageSize)); err != nil {
		return nil, "", err
	}
	list := func(r store.Reader, only *catalog.Board) (err error) {
		reports, next, err = review.List(r, only, c.MaySee, cursor, pageSize)
		return err
	}
	if boardID != "" {
		err = s.inspect(ctx, c, access.Admin, boardID, list)
	} else {
		err = s.store.View(ctx, func(r store.Reader) error { return list(r, nil) })
	}
	return reports, next, err
}

// Settlement is a review that has been approved or discarded.
type Settlement struct {
	guard.Report
	// Outcome is what became of a held score that was approved.
	Outcome scores.Outcome `json:"outcome,omitempty"`
}

// SettleReview approves a held or flagged score, or else discards it.
func (s *Service) SettleReview(ctx context.Context, c Caller, id string, approve bool) (settled Settlement, err error) {
	if err := c.Reaches(access.Admin); err != nil {
		return settled, err
	}
	action, state := "review.discard", "discarded"
	if approve {
		action, state = "review.approve", "approved"
	}
	gone := problem.New(problem.NotFound, "there is no review %.80q: it may have been settled", id)
	err = s.store.Update(ctx, func(tx store.Tx) error {
		a := guard.Find(tx, id)
		if a == nil || !c.MaySee(a.Owner.ID) {
			return gone
		}
		var w scores.Writer
		err := s.bind(&w, tx, a.Owner.ID)
		if problem.CodeOf(err) == problem.NoBoard || err == nil && w.Board.Incarnation != a.Incarnation {
			return gone
		} else if err != nil {
			return err
		}
		settled.Report = a.Report(&w.Board)
		s.auditTable(&w, c, action, a.In(&w.Board).Period.ID, a.Partition, settled.Member, fmt.Sprintf("%s: %s", settled.State, a.Reason))
		settled.State = state
		settled.Outcome, err = review.Settle(&w, a, approve)
		return err
	})
	return settled, err
}

// Correct sets a member's score at an address, past the board's operator and guards, and fills out with their standing.
func (s *Service) Correct(ctx context.Context, c Caller, at Address, sub board.Submission, reason string, out *Receipt) error {
	if err := c.RequireOn(access.Admin, at.Board); err != nil {
		return err
	}
	if err := checkReason(reason); err != nil {
		return err
	}
	sub.Partition = at.Partition
	return s.receive(ctx, at.Board, out, func(w *scores.Writer) (result scores.Result, err error) {
		if err := turnTo(w.Tx, &w.Board, at.Period); err != nil {
			return result, err
		}
		if result, err = w.Correct(&sub); err != nil {
			return result, err
		}
		detail := fmt.Sprintf("from %s to %s", scoreNote(w.Board.Rules, result.Old), scoreNote(w.Board.Rules, result.New))
		if reason != "" {
			detail += ": " + reason
		}
		s.auditTable(w, c, "score.correct", w.Board.Period.ID, result.Partition, string(sub.Member), detail)
		return result, nil
	})
}

func scoreNote(rules *board.Rules, r row.Row) string {
	if r == nil {
		return "none"
	}
	var entry board.Entry
	rules.Decode(r, &entry)
	var text []byte
	for i := range rules.Criteria {
		text = rules.Criteria[i].Append(append(text, '/'), entry.Score[i])
	}
	return string(text[1:])
}

// Secret returns the secret that signs a board's scores, and makes one if it has none.
func (s *Service) Secret(ctx context.Context, c Caller, boardID string) (secret string, err error) {
	err = s.edit(ctx, c, access.Admin, boardID, func(w *scores.Writer) error {
		if secret = guard.Secret(w.Tx, boardID); secret == "" {
			secret = guard.NewSecret()
			guard.SetSecret(w.Tx, boardID, secret, 0, w.Now)
		}
		s.audit(w.Tx, c, "secret.read", boardID, "")
		return nil
	})
	return secret, err
}

// SetSecret replaces a board's secret, with a random one for "", and returns it. The old one stays good for overlap.
func (s *Service) SetSecret(ctx context.Context, c Caller, boardID, secret string, overlap time.Duration) (string, error) {
	secret = cmp.Or(secret, guard.NewSecret())
	return secret, s.edit(ctx, c, access.Admin, boardID, func(w *scores.Writer) error {
		guard.SetSecret(w.Tx, boardID, secret, overlap, w.Now)
		s.audit(w.Tx, c, "secret.set", boardID, "overlap "+overlap.String())
		return guard.CheckSecret(secret)
	})
}
