package scores

import (
	"slices"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/league"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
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
	switch {
	case named == "" || named == cohort:
		return cohort, nil
	case !w.Passive:
		return "", problem.New(problem.Invalid, "board %q is a league, which chooses each member's cohort: leave partition out", w.Board.ID)
	}
	return named, w.checkImportedCohort(member, named)
}

// checkImportedCohort lets an import name cohorts, so that a league's export reads back as it was.
func (w *Writer) checkImportedCohort(member []byte, named string) error {
	l := w.Board.League
	if board.CohortNumber(named) == 0 || !slices.Contains(l.Divisions, board.DivisionOf(named)) {
		return problem.New(problem.Invalid, "partition is %.80q: name a cohort of league %q, such as %q, or leave it out", named, w.Board.ID, board.CohortID(l.Divisions[0], 1))
	}
	switch from, old := w.current(named, member); {
	case from != named:
		return problem.New(problem.Conflict, "%q is in cohort %q already: remove that entry, or leave partition out", row.AppendID(nil, member), from)
	case old == nil && w.Tx.Table(w.Board.Table(named)).Len() >= limit.BatchRows:
		return problem.New(problem.TooLarge, "cohort %q has %d members, which is the limit", named, limit.BatchRows)
	}
	return nil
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
