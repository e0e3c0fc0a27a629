package segment

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// Set is a segment, or its intersection or union with others.
type Set struct {
	Name    string
	And, Or []string
}

// Combined reports whether s is more than one segment.
func (s Set) Combined() bool { return len(s.And)+len(s.Or) > 0 }

// Check refuses a Set that names a bad segment, or has no single meaning.
func (s Set) Check() error {
	names := slices.Concat([]string{s.Name}, s.And, s.Or)
	switch {
	case len(s.And) > 0 && len(s.Or) > 0:
		return problem.New(problem.Invalid, "give and or or, not both")
	case len(names) > limit.CombinedSegments:
		return problem.New(problem.Invalid, "%d segments are combined: the limit is %d", len(names), limit.CombinedSegments)
	}
	for _, name := range names {
		if err := board.CheckID("segment", name); err != nil {
			return err
		}
	}
	return nil
}

// Step returns the members of s at now that follow the given id, in order, as far as it
// gets by reading stride members of each segment. Next is the id to go on after, or nil at the end.
func (s Set) Step(r store.Reader, after []byte, stride int, now int64) (players [][]byte, next []byte) {
	scanned, tested := append([]string{s.Name}, s.Or...), []string(nil)
	if len(s.And) > 0 {
		names := append([]string{s.Name}, s.And...)
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(Size(r, a), Size(r, b)) })
		scanned, tested = names[:1], names[1:]
	}
	for _, name := range scanned {
		members := Scan(r, name, after, stride)
		if len(members) == stride && (next == nil || bytes.Compare(members[stride-1].ID, next) < 0) {
			next = members[stride-1].ID
		}
		for _, m := range members {
			if m.present(now) && inAll(r, tested, m.ID, now) {
				players = append(players, m.ID)
			}
		}
	}
	if len(scanned) > 1 {
		// Beyond next, some segment has not been read yet.
		players = slices.DeleteFunc(players, func(id []byte) bool { return next != nil && bytes.Compare(id, next) > 0 })
		slices.SortFunc(players, bytes.Compare)
		players = slices.CompactFunc(players, bytes.Equal)
	}
	return players, next
}

// inAll asks every segment, so that a remote store learns of all its reads in one run.
func inAll(r store.Reader, names []string, player []byte, now int64) bool {
	all := true
	for _, name := range names {
		all = Has(r, name, player, now) && all
	}
	return all
}
