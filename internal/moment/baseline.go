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
	case compare == "none", compare == "" && (m.Snapshot || b.Timeline == nil && b.Snapshots == nil):
		return base, false, nil
	case compare == "":
		if last := &b.State(f.Reader).LastSnapshot; m.Archive.Serial == 0 && last.Archive.Serial != 0 && last.Period.ID == m.Board.Period.ID {
			return atLandmark(b, last), true, nil
		}
		fallthrough
	case compare == Previous:
		return f.before(b, m)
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

func (f *Finder) before(b *catalog.Board, m *Moment) (Moment, bool, error) {
	last := &b.State(f.Reader).LastPeriod
	if last.Archive.Serial != 0 && last.Period.End == m.Board.Period.Start {
		return atLandmark(b, last), true, nil
	}
	later := b.In(m.Board.Period)
	p, ok := later.Previous()
	if !ok {
		return Moment{}, false, nil
	}
	// With nothing archived yet, only a live period can be the baseline, and the disk need not be asked.
	if _, live := b.LiveIn(f.Reader, p); !live && last.Archive.Serial == 0 {
		return Moment{}, false, nil
	}
	return f.In(b, p), true, nil
}

func atLandmark(b *catalog.Board, l *catalog.Landmark) Moment {
	return Moment{Board: b.In(l.Period), Archive: l.Archive, Partial: l.Partial}
}
