package seasons

import (
	"bytes"
	"cmp"
	"context"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/league"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Reseater returns the function that gives a member another division as b's period closes.
type Reseater func(tx store.Tx, archives *archive.Cache, b *catalog.Board, now int64) func(member []byte, division string)

// reseatsAtOnce is about how many members' places one transaction looks at.
const reseatsAtOnce = 3000

// promote moves the best and the worst of each archived cohort to their new divisions.
func (s *settling) promote(ctx context.Context) error {
	rules, err := s.seal.Compiled()
	for more := err == nil && rules.League != nil; more && err == nil; s.task.Rest() {
		err = s.update(ctx, func(tx store.Tx, b *catalog.Board, next *settlement) (unread error) {
			reseat, limit := s.reseater(tx, s.cache, b, s.task.Now()), reseatsAtOnce/rules.League.Cohort+1
			cohorts := s.seal.Archive.Partitions(tx, next.Reseated+"\x00", limit)
			for _, cohort := range cohorts {
				table := s.cache.Open(tx, s.seal.Archive, cohort)
				reseatCohort(rules, table, board.DivisionOf(cohort), reseat)
				next.Reseated, unread = cohort, cmp.Or(unread, table.Err())
			}
			if more = len(cohorts) == limit; !more {
				league.Forget(tx, b)
			}
			return unread
		})
	}
	return err
}

func reseatCohort(rules *board.Rules, table store.Table, division string, reseat func(member []byte, division string)) {
	var page store.Page
	table.Read(store.Span{Limit: store.MaxSpan}, store.EarlierRows, &page)
	var score []byte
	position, place := 0, 0
	for r := range row.All(page.Rows) {
		if position++; rules.Ranking == board.Ordinal || !bytes.Equal(r.Score(), score) {
			place, score = position, r.Score()
		}
		if next := rules.League.After(division, place, page.Total); next != division {
			reseat(r.Member(), next)
		}
	}
}

// earlierUnsettled reports whether a league has a period before p whose promotions are still to come.
func earlierUnsettled(r store.Reader, b *catalog.Board, start int64) bool {
	if b.League == nil {
		return false
	}
	for _, p := range append(b.LivePeriods(r), b.SealedPeriods(r, start, 0, 1)...) {
		if in := b.In(p); p.Start < start && !settled(r, &in) {
			return true
		}
	}
	return false
}

func settled(r store.Reader, b *catalog.Board) bool {
	seal := b.Seal(r, "")
	return seal != nil && seal.Settled
}
