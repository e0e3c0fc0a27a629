package board

import "cmp"

// Effect is what an update does to an entry.
type Effect uint8

// The effects.
const (
	// Ignored leaves the entry as it is.
	Ignored Effect = iota
	// Noted changes nothing that a reader sees, but the entry must be stored:
	// it has a newer time for late submissions to reach.
	Noted
	// Changed gives the entry a new score or meta, or creates it.
	Changed
)

// Apply combines a checked update with the member's entry e, which is ignored
// unless it exists. An undated update takes the time arrival. On an error e is
// unchanged; errors come from totals, and from a newcomer who omits a field
// that does not add.
func (r *Rules) Apply(e *Entry, exists bool, u *Update, arrival int64) (Effect, error) {
	at := u.At
	if at == NoTime && !r.SortedSet {
		at = arrival
	}
	old := e
	if !exists {
		old = &Entry{At: NoTime, Newest: NoTime}
	}

	if cmp.Or(u.Operator, r.Operator) == Best {
		if exists && !r.Beats(&u.Score, &old.Score) {
			return Ignored, nil
		}
		*e = Entry{Score: u.Score, At: at, Newest: max(at, old.Newest), Meta: u.Meta}
		return Changed, nil
	}

	late := u.At != NoTime && u.At < old.Newest
	score, sets, err := r.combine(old, exists, u, late)
	if err != nil {
		return Ignored, err
	}
	next := Entry{Score: score, At: old.At, Newest: max(at, old.Newest), Meta: old.Meta}
	if u.Meta != nil && !late {
		next.Meta = u.Meta
	}
	var effect Effect
	switch {
	case !exists || score != old.Score:
		// A total is reached when the last of its parts is, in whatever order they arrive.
		if effect, next.At = Changed, at; late {
			next.At = max(at, old.At)
		}
	case string(next.Meta) != string(old.Meta):
		effect = Changed
	case sets && next.Newest != old.Newest:
		effect = Noted
	default:
		return Ignored, nil
	}
	*e = next
	return effect, nil
}

// combine applies each field's operator, and reports whether any of them is set.
func (r *Rules) combine(old *Entry, exists bool, u *Update, late bool) (score Score, sets bool, err error) {
	score = old.Score
	for i := range r.Criteria {
		f, v := &r.Criteria[i], u.Score[i]
		switch operator := r.operatorOf(f, u); {
		case operator == Add:
			if exists && v == 0 {
				continue
			}
			if score[i], err = f.Sum(score[i], v); err == nil {
				err = f.CheckBounds("the total", score[i])
			}
		case u.Given&(1<<i) == 0:
			if !exists {
				err = invalid("field %q is missing: it takes operator %s, so a member's first submission needs it", f.Name, operator)
			}
		case operator == Set:
			if sets = true; !late {
				score[i] = v
			}
		case !exists, operator == Min && v < score[i], operator == Max && v > score[i]:
			score[i] = v
		}
		if err != nil {
			return score, false, err
		}
	}
	return score, sets, nil
}

// Beats reports whether a is a better score than b.
func (r *Rules) Beats(a, b *Score) bool {
	for i := range r.Criteria {
		if a[i] != b[i] {
			return r.Criteria[i].beats(a[i], b[i])
		}
	}
	return false
}
