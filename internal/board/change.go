package board

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/laurel/laurel/internal/problem"
)

// CheckChange says whether a board that holds entries may go from the rules r to next.
func (r *Rules) CheckChange(next *Rules, force bool) error {
	if change := r.Reinterpretation(next); change != "" {
		return problem.New(problem.Conflict,
			"%s, which would reinterpret the stored entries: export them, and import them into a new board", change)
	}
	if change := r.hazard(next); change != "" && !force {
		return problem.New(problem.Conflict, "%s: if that is intended, repeat the change with force", change)
	}
	return nil
}

// Reinterpretation names a change under which stored rows would mean something else, or is empty.
func (r *Rules) Reinterpretation(next *Rules) string {
	if len(next.Fields) < len(r.Fields) {
		return fmt.Sprintf("fields would shrink from %s to %s", r.fieldNames(), next.fieldNames())
	}
	for i, was := range r.Fields {
		if at := slices.IndexFunc(next.Fields, func(f FieldDefinition) bool { return f.Name == was.Name }); at >= 0 && at != i {
			return fmt.Sprintf("field %q would move from place %d to %d", was.Name, i+1, at+1)
		}
		now, of := next.Fields[i], fmt.Sprintf(" of field %q", was.Name)
		if change := cmp.Or(
			differs("order"+of, was.Order, now.Order),
			differs("type"+of, was.Type, now.Type),
			differs("decimals"+of, was.Decimals, now.Decimals),
		); change != "" {
			return change
		}
	}
	if r.Window != nil && next.Window != nil && r.Operator != next.Operator {
		return differs("operator of a window", r.Operator, next.Operator)
	}
	return cmp.Or(
		differs("subject", cmp.Or(r.Subject, Players), cmp.Or(next.Subject, Players)),
		differs("source", r.Source.kind(), next.Source.kind()),
		differs("league", presence(r.League), presence(next.League)),
		r.League.lostDivision(next.League),
		differs("ties", r.Ties, next.Ties),
		differs("partitions", r.Partitions, next.Partitions),
		differs("period", presence(r.Period), presence(next.Period)),
		differs("window", presence(r.Window), presence(next.Window)),
		differs("window.step", r.WindowStep, next.WindowStep),
	)
}

func presence[T any](part *T) string {
	if part == nil {
		return "absent"
	}
	return "present"
}

// hazard names a change that drops entries or alters what a submission means.
func (r *Rules) hazard(next *Rules) string {
	switch {
	case r.TightensKeep(next):
		return fmt.Sprintf("keep %d would drop every entry below that rank", next.Keep)
	case tighter(r.PeriodsKept, next.PeriodsKept):
		return fmt.Sprintf("period.retain %d would remove older periods", next.PeriodsKept)
	case tighter(r.SnapshotsKept, next.SnapshotsKept):
		return fmt.Sprintf("snapshots.retain %d would remove older snapshots", next.SnapshotsKept)
	case next.History < r.History:
		return fmt.Sprintf("history %d would drop older submissions", next.History)
	case next.WindowSteps < r.WindowSteps:
		return fmt.Sprintf("window.length %s would drop older contributions", next.Window.Length)
	}
	change := differs("operator", r.Operator, next.Operator)
	for i, was := range r.Fields {
		now := next.Fields[i]
		change = cmp.Or(change,
			differs(fmt.Sprintf("the name of field %d", i+1), was.Name, now.Name),
			differs(fmt.Sprintf("operator of field %q", was.Name), cmp.Or(was.Operator, r.Operator), cmp.Or(now.Operator, next.Operator)))
	}
	return change
}

// TightensKeep reports whether next holds fewer rows than r.
func (r *Rules) TightensKeep(next *Rules) bool { return tighter(r.Keep, next.Keep) }

// tighter compares two limits, of which 0 is none.
func tighter(was, now int) bool { return now > 0 && (was == 0 || now < was) }

func differs[T comparable](what string, was, now T) string {
	if was == now {
		return ""
	}
	return fmt.Sprintf("%s would change from %v to %v", what, was, now)
}
