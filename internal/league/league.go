// Package league remembers each member's division, and fills the cohorts of a period one after another.
package league

import (
	"encoding/binary"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/store"
)

func divisionKey(b *catalog.Board, member []byte) store.Key {
	return append(append(b.Key(store.Seats), 'm'), member...)
}

func seatedKey(b *catalog.Board, division string) store.Key {
	return append(b.Key(store.Seats), 'c').Part([]byte(b.Period.ID)).Text(division)
}

// Division returns the division of a member, as board.Rules.Member returns it.
func Division(r store.Reader, b *catalog.Board, member []byte) string {
	if division := r.Get(divisionKey(b, member)); division != nil {
		return string(division)
	}
	return b.League.Divisions[0]
}

// SetDivision puts a member in a division.
func SetDivision(tx store.Tx, b *catalog.Board, member []byte, division string) {
	tx.Put(divisionKey(b, member), []byte(division))
}

// Seated reports whether a division is stored for a member.
func Seated(r store.Reader, b *catalog.Board, member []byte) bool {
	return r.Get(divisionKey(b, member)) != nil
}

// Erase forgets a member's division.
func Erase(tx store.Tx, b *catalog.Board, member []byte) { tx.Delete(divisionKey(b, member)) }

// filling returns the number of the cohort that takes a division's next member, and how many it has taken.
// Seats are not given twice, so an entry that comes back after a ban finds room.
func filling(r store.Reader, b *catalog.Board, division string) (cohort, seated int) {
	record := r.Get(seatedKey(b, division))
	if record == nil {
		return 1, 0
	}
	cohort, seated = int(binary.BigEndian.Uint32(record)), int(binary.BigEndian.Uint32(record[4:]))
	if seated >= b.League.Cohort {
		return cohort + 1, 0
	}
	return cohort, seated
}

// Vacancy returns the cohort that a division's next member joins in b's period.
func Vacancy(r store.Reader, b *catalog.Board, division string) string {
	cohort, _ := filling(r, b, division)
	return board.CohortID(division, cohort)
}

// Seat counts a member who has entered a cohort. An import may name any, in any division.
func Seat(tx store.Tx, b *catalog.Board, member []byte, cohortID string) {
	division, n := board.DivisionOf(cohortID), board.CohortNumber(cohortID)
	// Even the lowest is stored, since a new definition may put another below it.
	if division != string(tx.Get(divisionKey(b, member))) {
		SetDivision(tx, b, member, division)
	}
	cohort, seated := filling(tx, b, division)
	if n > cohort {
		cohort, seated = n, 0
	}
	if n == cohort {
		tx.Put(seatedKey(b, division), binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(cohort)), uint32(seated+1)))
	}
}

// Forget drops the counts of b's period, which has closed.
func Forget(tx store.Tx, b *catalog.Board) {
	for _, division := range b.League.Divisions {
		tx.Delete(seatedKey(b, division))
	}
}
