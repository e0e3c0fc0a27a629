package service

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/scores"
)

// compileDerived returns the rules of a definition with a checked source, for w.Board.
func compileDerived(w *scores.Writer, def board.Definition) (*board.Rules, error) {
	sources, err := sourcesOf(w, def.Source)
	if err != nil {
		return nil, err
	}
	return board.Derive(def, sources)
}

func sourcesOf(w *scores.Writer, def *board.SourceDefinition) (sources []*board.Rules, err error) {
	var first catalog.Board
	for i, id := range def.Boards {
		if restsOn(w, id, w.Board.ID, map[string]bool{}) {
			return nil, problem.New(problem.Invalid, "source: board %q is or comes from %q, which would make a cycle", id, w.Board.ID)
		}
		source, err := catalog.Require(w.Tx, id, w.Now)
		if i == 0 {
			first = source
		}
		switch {
		case err != nil:
			return nil, problem.New(problem.Invalid, "source: %v", err)
		case len(source.Followers) >= limit.Followers && !slices.Contains(source.Followers, w.Board.ID):
			return nil, problem.New(problem.TooLarge, "source: %d boards are derived from %q, which is the limit", limit.Followers, id)
		case source.PeriodSpec() == first.PeriodSpec() && source.Timeline != nil &&
			(source.Period.Start != first.Period.Start || source.Period.End != first.Period.End):
			return nil, problem.New(problem.Conflict, "source: the present periods of %q and %q cover different times: wait until they agree", first.ID, id)
		}
		sources = append(sources, source.Rules)
	}
	return sources, nil
}

// restsOn reports whether a board is the one named target, or is derived from it at any remove.
func restsOn(w *scores.Writer, id, target string, seen map[string]bool) bool {
	if id == target || seen[id] {
		return id == target
	}
	seen[id] = true
	b, _ := catalog.Lookup(w.Tx, id)
	return b.Rules != nil && b.Source != nil && slices.ContainsFunc(b.Source.Boards, func(source string) bool { return restsOn(w, source, target, seen) })
}

// definer makes the changes of one commit, and has the boards that are derived from those inherit anew.
// It takes each board after all its sources, so sources that must agree can change together.
type definer struct {
	w     *scores.Writer
	opts  PutOptions
	given map[string]*BoardChange
	// waiting holds the boards that are still to be taken, each with the change that answers for it.
	waiting map[string]*BoardChange
	// fills are the jobs that may be filling the derived boards that were taken.
	fills []string
}

// run leaves each change with its result or its Err.
func (d *definer) run(changes []*BoardChange) {
	d.waiting, d.fills = maps.Clone(d.given), nil
	ids := make([]string, len(changes))
	for i, change := range changes {
		ids[i], change.Err = change.given.ID, nil
	}
	for i := 0; i < len(ids); i++ {
		if b, _ := catalog.Lookup(d.w.Tx, ids[i]); b.Rules != nil {
			for _, follower := range b.Followers {
				if d.waiting[follower] == nil {
					ids, d.waiting[follower] = append(ids, follower), d.waiting[b.ID]
				}
			}
		}
	}
	for _, id := range ids {
		d.take(id)
	}
}

func (d *definer) take(id string) {
	change := d.waiting[id]
	if change == nil {
		return
	}
	delete(d.waiting, id)
	if d.given[id] != nil {
		d.takeSources(change.given.Source)
		change.Err = cmp.Or(change.make(d.w, d.opts), change.Err)
	} else {
		d.takeSources(catalog.Linked(d.w.Tx, id).Source)
		d.w.Board = catalog.Linked(d.w.Tx, id)
		if err := rederive(d.w, d.opts); err != nil && change.Err == nil {
			change.Err = problem.New(problem.Conflict, "board %q is derived from %q and could not follow this change: "+
				"change all its sources in one file, or change or delete it first (%v)", id, change.given.ID, err)
		}
	}
	if b := &d.w.Board; change.Err == nil && b.Source != nil {
		d.fills = append(d.fills, b.JobID(scores.FillJob))
	}
}

func (d *definer) takeSources(source *board.SourceDefinition) {
	if source != nil {
		for _, id := range source.Boards {
			d.take(id)
		}
	}
}

// defineLinked is define for a board that may have sources or followers, and keeps the links to them.
func defineLinked(w *scores.Writer, rules *board.Rules, opts PutOptions) error {
	was := w.Board
	if was.Rules != nil {
		rules = rules.WithFollowers(was.Followers)
		if was.Source != nil {
			if err := was.Follow(w.Tx, false); err != nil {
				return err
			}
		}
	}
	if err := define(w, rules, opts); err != nil {
		return err
	}
	if b := &w.Board; b.Source != nil {
		if err := b.Follow(w.Tx, true); err != nil {
			return err
		}
		// Groups count as of the board's end, so they depend on that too.
		if b.Incarnation != was.Incarnation || !reflect.DeepEqual(b.Source, was.Source) || b.Source.By == board.Groups && b.Lifetime != was.Lifetime {
			scores.StartFilling(w.Tx, b, w.Now)
		}
	}
	return nil
}

// rederive has w's board inherit from its sources anew.
func rederive(w *scores.Writer, opts PutOptions) error {
	sources, err := sourcesOf(w, w.Board.Source)
	if err != nil {
		return err
	}
	rules, err := w.Board.Rederive(sources)
	if err != nil {
		return err
	}
	return defineLinked(w, rules, opts)
}

// unlink lets go of the sources of a board that is to be deleted, unless it is a source itself.
func unlink(w *scores.Writer) error {
	switch b := &w.Board; {
	case len(b.Followers) > 0:
		return problem.New(problem.Conflict, "board %q is a source of %q: delete that first, or take this one out of its source", b.ID, b.Followers[0])
	case b.Source != nil:
		return b.Follow(w.Tx, false)
	}
	return nil
}
