package board

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/laurel/laurel/internal/limit"
)

// LeagueDefinition seats members in cohorts of their division, and moves them between divisions at each closing.
type LeagueDefinition struct {
	// Divisions run from the lowest, where newcomers start, to the highest.
	Divisions []string `json:"divisions"`
	Cohort    int      `json:"cohort"`
	Promote   int      `json:"promote"`
	Demote    int      `json:"demote"`
}

const defaultCohort = 30

func compileLeague(def *Definition) error {
	if def.League == nil {
		return nil
	}
	l := *def.League
	l.Cohort = cmp.Or(l.Cohort, defaultCohort)
	def.League, def.Partitions = &l, cmp.Or(def.Partitions, Exclusive)
	switch n := len(l.Divisions); {
	case def.Period == nil:
		return invalid("league needs period: members change division when a period closes")
	case def.Partitions != Exclusive:
		return invalid("league makes each cohort an exclusive partition: leave partitions out")
	case def.Keep > 0:
		return invalid("league cannot go with keep, which drops entries that would be demoted")
	case n == 0 || n > limit.Divisions:
		return invalid("league: divisions has %d items: name 1 to %d, from the lowest to the highest", n, limit.Divisions)
	case l.Cohort < 2 || l.Cohort > limit.BatchRows:
		return invalid("league: cohort is %d: use 2 to %d", l.Cohort, limit.BatchRows)
	case l.Promote < 0 || l.Demote < 0 || l.Promote > l.Cohort || l.Demote > l.Cohort-l.Promote:
		return invalid("league: promote %d and demote %d do not fit in a cohort of %d", l.Promote, l.Demote, l.Cohort)
	}
	for i, name := range l.Divisions {
		err := CheckID("a division", name)
		if len(name) > limit.DivisionBytes || slices.Contains(l.Divisions[:i], name) {
			err = fmt.Errorf("division %.80q is named twice, or has more than %d bytes", name, limit.DivisionBytes)
		}
		if err != nil {
			return within("league: ", err)
		}
	}
	return nil
}

// CohortID names the partition of a division's nth cohort.
func CohortID(division string, n int) string { return division + "/" + strconv.Itoa(n) }

// DivisionOf returns the division in a CohortID.
func DivisionOf(cohort string) string { return cohort[:max(strings.LastIndexByte(cohort, '/'), 0)] }

// CohortNumber returns the n of a CohortID, or 0 for any other text.
func CohortNumber(cohort string) int {
	n, err := strconv.ParseInt(cohort[strings.LastIndexByte(cohort, '/')+1:], 10, 32)
	if err != nil || n < 1 || CohortID(DivisionOf(cohort), int(n)) != cohort {
		return 0
	}
	return int(n)
}

// After returns the division of a member who ended at a place among total. Those who
// share a rank share the best of their places, so a tie never costs anyone a division.
func (l *LeagueDefinition) After(division string, place, total int) string {
	i := slices.Index(l.Divisions, division)
	switch {
	case place <= l.Promote:
		i++
	case place > total-l.Demote:
		i--
	}
	return l.Divisions[max(0, min(i, len(l.Divisions)-1))]
}

// lostDivision names a division of l's that next lacks, or is empty.
func (l *LeagueDefinition) lostDivision(next *LeagueDefinition) string {
	if l == nil || next == nil {
		return ""
	}
	for _, name := range l.Divisions {
		if !slices.Contains(next.Divisions, name) {
			return fmt.Sprintf("division %q would be gone", name)
		}
	}
	return ""
}
