package moment

import (
	"strings"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/snapshots"
)

// Baseline returns the moment that m's entries are compared with, if there is one. The board
// points at its present period. Compare is none, previous, snapshot (the newest),
// snapshot:ID, period:ID, a bare id of either, or empty for the default.
func (f *Finder) Baseline(b *catalog.Board, m *Moment, compare string) (base Moment, ok bool, err error) {
	kind, id, qualified := strings.Cut(compare, ":")
	switch {
	case compare == None, compare == "" && (m.Snapshot || b.Timeline == nil && b.Snapshots == nil):
		return base, false, nil
	case compare == "":
		if last := &b.State(f.Reader).LastSnapshot; m.Archive.Serial == 0 && last.Archive.Serial != 0 && last.Period.ID == m.Board.Period.ID {
			return atLandmark(b, last), true, nil
		}
		fallthrough
	case compare == Previous:
		base, ok = f.before(b, m)
		return base, ok, nil
	case compare == "snapshot":
		last := &b.State(f.Reader).LastSnapshot
		return atLandmark(b, last), last.Archive.Serial != 0, nil
	case qualified && kind == "period":
		base, err = f.Find(b, id, "")
	case qualified && kind == "snapshot" && id != "":
		base, err = f.Find(b, "", id)
	case board.CheckID("compare", compare) == nil && snapshots.Get(f.Reader, b, compare) != nil:
		base, err = f.Find(b, "", compare)
	default:
		if base, err = f.Find(b, compare, ""); err != nil {
			err = problem.New(problem.Invalid, "compare is %.80q: use none, previous, snapshot, or the id of a period or snapshot", compare)
		}
	}
	return base, err == nil, err
}

// before returns the period that ended where m's starts, if it has standings.
func (f *Finder) before(b *catalog.Board, m *Moment) (Moment, bool) {
	last, later := &b.State(f.Reader).LastPeriod, b.In(m.Board.Period)
	if last.Archive.Serial != 0 && last.Period.End == later.Period.Start {
		return atLandmark(b, last), true
	}
	if p, ok := later.Previous(); ok {
		if _, live := b.LiveIn(f.Reader, p); live {
			return f.In(b, p), true
		}
	}
	// No period after the landmark has an archive, so reads of the present need not ask the disk.
	if last.Archive.Serial == 0 || last.Period.Start < later.Period.Start {
		return Moment{}, false
	}
	sealed := b.SealedPeriods(f.Reader, later.Period.Start, 0, 1)
	if len(sealed) == 0 || sealed[0].End != later.Period.Start {
		return Moment{}, false
	}
	return f.In(b, sealed[0]), true
}

func atLandmark(b *catalog.Board, l *catalog.Landmark) Moment {
	return Moment{Board: b.In(l.Period), Archive: l.Archive, Partial: l.Partial, Empty: l.Empty}
}
