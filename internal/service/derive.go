package service

import (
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
		case source.PeriodSpec() == first.PeriodSpec() && source.Period.Start != first.Period.Start && source.Timeline != nil:
			return nil, problem.New(problem.Conflict, "source: the present periods of %q and %q began at different times: wait until they agree", first.ID, id)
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

// defineLinked is define for a board that may have sources or followers, and keeps them in step.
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
		if b.Incarnation != was.Incarnation || !reflect.DeepEqual(b.Source, was.Source) {
			scores.StartFilling(w.Tx, b, w.Now)
		}
	}
	for _, id := range w.Board.Followers {
		if err := rederive(w, id, opts); err != nil {
			return problem.New(problem.Conflict, "board %q is derived from %q and could not follow this change, so change or delete it first (%v)", id, w.Board.ID, err)
		}
	}
	return nil
}

// rederive has a follower inherit from its sources anew.
func rederive(source *scores.Writer, id string, opts PutOptions) error {
	w := &scores.Writer{Tx: source.Tx, Now: source.Now, Archives: source.Archives, Board: catalog.Linked(source.Tx, id)}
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
