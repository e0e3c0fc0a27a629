// Package review lets an admin settle the scores that guards have held or flagged.
package review

import (
	"math"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/guard"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/store"
)

// List returns up to pageSize of the queued scores of one board, or for nil of all those that are visible: by
// the boards' age, each one's oldest first. If there are more, next is the cursor to continue from.
func List(r store.Reader, only *catalog.Board, visible func(boardID string) bool, cursor string, pageSize int) (reports []guard.Report, next string, err error) {
	after, ok := guard.ParseID(cursor)
	if !ok && cursor != "" {
		return nil, "", problem.ErrBadCursor
	}
	for {
		queued := guard.Queued(r, only, after, pageSize+1)
		for _, a := range queued {
			b, err := catalog.Lookup(r, a.Owner.ID)
			switch after = a; {
			case err != nil:
				return nil, "", err
			case b.Rules == nil || b.Incarnation != a.Incarnation || !visible(b.ID):
				after.Serial = math.MaxUint64 // passes the rest of that board's queue
			case len(reports) == pageSize:
				return reports, reports[pageSize-1].ID, nil
			default:
				reports = append(reports, a.Report(&b))
			}
		}
		if len(queued) <= pageSize {
			return reports, "", nil
		}
	}
}

// Settle approves or discards a queued score of w's board. The outcome is that of a held score which is approved.
func Settle(w *scores.Writer, a *guard.Anomaly, approve bool) (outcome scores.Outcome, err error) {
	switch held := a.Reaction == board.Hold; {
	case held && approve:
		var result scores.Result
		result, err = w.Approve(a)
		outcome = result.Outcome
	case !held && !approve:
		err = w.Revert(a)
	}
	if err == nil {
		release(w.Tx, &w.Board, a, w.Now)
	}
	return outcome, err
}

func release(tx store.Tx, b *catalog.Board, a *guard.Anomaly, now int64) {
	a.Dequeue(tx, b)
	in := a.In(b)
	seasons.Resume(tx, &in, a.Partition, now)
}

// Record is what a board's guards have stored about a player.
type Record struct {
	Usage   *guard.Used    `json:"usage,omitempty"`
	Reviews []guard.Report `json:"reviews,omitempty"`
}

// Export returns what b's guards have stored about a player, or nil.
func Export(r store.Reader, b *catalog.Board, player []byte, now int64) *Record {
	member := b.Member(nil, player)
	record := &Record{Usage: guard.UsedBy(r, b, member, now)}
	for _, a := range guard.QueuedOf(r, b, member) {
		record.Reviews = append(record.Reviews, a.Report(b))
	}
	if record.Usage == nil && record.Reviews == nil {
		return nil
	}
	return record
}

// Erase removes what Export returns. A period that only the player's scores kept in review goes on closing.
func Erase(tx store.Tx, b *catalog.Board, player []byte, now int64) {
	member := b.Member(nil, player)
	if usage := guard.UsageTable(b); tx.Table(usage).Get(member) != nil {
		tx.Edit(usage).Delete(member)
	}
	for _, a := range guard.QueuedOf(tx, b, member) {
		release(tx, b, a, now)
	}
}
