package board

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/laurel/laurel/internal/problem"
)

// CheckChange says whether a board that holds entries may go from the rules r to next.
func (r *Rules) CheckChange(next *Rules, force bool) error {
	if change := r.reinterpretation(next); change != "" {
		return problem.New(problem.Conflict,
			"%s, which would reinterpret the stored entries: export them, and import them into a new board", change)
	}
	if change := r.hazard(next); change != "" && !force {
		return problem.New(problem.Conflict, "%s: if that is intended, repeat the change with force", change)
	}
	return nil
}

// reinterpretation names a change under which stored rows would mean something else.
func (r *Rules) reinterpretation(next *Rules) string {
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
	return cmp.Or(differs("ties", r.Ties, next.Ties), differs("partitions", r.Partitions, next.Partitions))
}

// hazard names a change that drops entries or alters what a submission means.
func (r *Rules) hazard(next *Rules) string {
	if r.TightensKeep(next) {
		return fmt.Sprintf("keep %d would drop every entry below that rank", next.Keep)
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
func (r *Rules) TightensKeep(next *Rules) bool {
	return next.Keep > 0 && (r.Keep == 0 || next.Keep < r.Keep)
}

func differs[T comparable](what string, was, now T) string {
	if was == now {
		return ""
	}
	return fmt.Sprintf("%s would change from %v to %v", what, was, now)
}
