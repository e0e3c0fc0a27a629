package seasons

import (
	"slices"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// A derived board has no deadline of its own. It follows its sources for as
// long as any of them can change, and is sealed when the last has settled.

func wake(tx store.Tx, b *catalog.Board, now int64) {
	jobs.Put(tx, b.JobID(ClockJob), b.ID, now, b.Owner())
}

func wakeFollowers(tx store.Tx, b *catalog.Board, now int64) {
	for _, id := range b.Followers {
		follower := catalog.Linked(tx, id)
		wake(tx, &follower, now)
	}
}

// stillFollowed reports whether a derived board may yet read b's period, which retention must then keep.
func stillFollowed(r store.Reader, b *catalog.Board, now int64) bool {
	return slices.ContainsFunc(b.Followers, func(id string) bool {
		linked := catalog.Linked(r, id)
		follower, found := linked.Beside(r, b.Period)
		_, isLive := follower.Live(r)
		return found && !follower.Sealed(r) && (isLive || follower.State(r).Filling || unsettledSource(r, &follower, b.Period, now) != "")
	})
}

// releaseSources has retention look again at what the sources of b, if any, have kept for it.
func releaseSources(tx store.Tx, b *catalog.Board, now int64) {
	if b.Source != nil {
		for _, id := range b.Source.Boards {
			source := catalog.Linked(tx, id)
			expireLater(tx, &source, now)
		}
	}
}

// unsettledSource returns the id of a source in which a period of b's is not yet final, or "".
func unsettledSource(r store.Reader, b *catalog.Board, p schedule.Period, now int64) string {
	for _, id := range b.Source.Boards {
		linked := catalog.Linked(r, id)
		source, found := linked.Beside(r, p)
		if !found || settled(r, &source) {
			continue
		}
		// A period from before the source was made, or one that retention has forgotten, has no seal.
		if source.Seal(r, "") != nil || now < p.End || source.CheckReach(r, "", now, catalog.Amending) == nil {
			return id
		}
	}
	return ""
}

// sealDerived seals the periods of b's whose sources have settled, and reports whether there may be more.
func sealDerived(tx store.Tx, b *catalog.Board, now int64) (more bool, err error) {
	if b.State(tx).Filling {
		return false, nil
	}
	waits := func(p schedule.Period) bool { return unsettledSource(tx, b, p, now) != "" }
	ready := slices.DeleteFunc(b.PeriodsAt(b.OpenStarts(tx)), waits)
	unclosed := b.State(tx).Unclosed
	for range sealsAtOnce {
		p, _ := b.PeriodAt(unclosed)
		if waits(p) {
			break
		}
		if ready, unclosed = append(ready, p), p.End; b.Timeline == nil || p.End == schedule.Never {
			break
		}
	}
	for _, p := range ready {
		in := b.In(p)
		if _, err := seal(tx, &in, "", now); err != nil {
			return false, err
		}
	}
	if b.Timeline != nil && unclosed != b.State(tx).Unclosed {
		b.UpdateState(tx, func(s *catalog.State) { s.Unclosed = unclosed })
	}
	return len(ready) >= sealsAtOnce, nil
}
