package scores

import (
	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/league"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// locate returns the partition that a member's submission goes to, given the one that it names.
func (w *Writer) locate(member []byte, named string) (string, error) {
	if w.Board.League == nil {
		partition, found, err := w.Board.Locate(w.Tx, member, named)
		if !found {
			err = w.Board.CheckPartition("")
		}
		return partition, err
	}
	cohort := w.cohort(member)
	if named != "" && named != cohort {
		return "", problem.New(problem.Invalid, "board %q is a league, which chooses each member's cohort: leave partition out", w.Board.ID)
	}
	return cohort, nil
}

// cohort returns the partition that a member of a league has, or would be given.
func (w *Writer) cohort(member []byte) string {
	placed, division := w.Board.Placement(w.Tx, member), league.Division(w.Tx, &w.Board, member)
	if board.DivisionOf(placed) == division {
		return placed
	}
	return league.Vacancy(w.Tx, &w.Board, division)
}

// Reseat puts a member in another division as b's period closes. If they have
// scored in a later period already, that entry moves to a cohort of the new division.
func Reseat(tx store.Tx, archives *archive.Cache, b *catalog.Board, now int64) func(member []byte, division string) {
	w, later := &Writer{Tx: tx, Now: now, Archives: archives, Reach: catalog.Amending}, b.LivePeriods(tx)
	return func(member []byte, division string) {
		league.SetDivision(tx, b, member, division)
		for _, p := range later {
			if p.Start <= b.Period.Start {
				continue
			}
			w.Board = b.In(p)
			from := w.Board.Placement(tx, member)
			if from == "" || board.DivisionOf(from) == division || w.CheckOpen(from) != nil {
				continue
			}
			if stored := tx.Table(w.Board.Table(from)).Get(member); stored != nil {
				to := league.Vacancy(tx, &w.Board, division)
				w.Remove(from, member)
				w.put(to, tx.Edit(w.Board.Table(to)), nil, stored)
			}
		}
	}
}
