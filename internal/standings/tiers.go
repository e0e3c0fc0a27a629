package standings

import (
	"bytes"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// A tier is a run of consecutive rows, and never parts entries that share a
// rank. So all that a read needs is the edges where the tiers end.
//
// A remote store pays for a read whose arguments come from another. Most edges
// need none. Where a position does depend on the table, it is rounded down to a
// multiple of stride, so that the same read is asked for again while the table
// changes a little.
const stride = 16

// edge is the place just past a tier.
type edge struct {
	position int
	// ahead is the count ahead of the row there. It may be anything beyond the last rank if there is no such row.
	ahead int
}

// TierName returns the name of e's tier, or "".
func (l *Listing) TierName(e Entry) string {
	if e.TierRank == 0 {
		return ""
	}
	return l.Rules.Levels[e.level].Name
}

// assignTiers gives the entries their tiers. It is a wrapper that inlines, so other boards pay one comparison.
func (l *Listing) assignTiers(table store.Table) {
	if l.Rules.Tiers != nil {
		l.assignLevels(table)
	}
}

func (l *Listing) assignLevels(table store.Table) {
	rules := l.Rules
	// Dense ranks do not tell the places that percentages count, so the edges have to.
	byEdges := rules.Tiers.By == board.ByPercent && rules.Ranking == board.Dense
	needed := len(rules.Levels)
	if !byEdges {
		needed--
		worst := 0
		for i := range l.Entries {
			e := &l.Entries[i]
			e.level = int32(rules.LevelOf(rules.FirstValue(e.Row), e.Rank, e.Rank, l.Total))
			worst = max(worst, int(e.level))
		}
		if rules.Hot > 0 {
			// A second step costs less than an edge among the cold rows.
			needed = min(needed, worst)
		}
	}

	l.bases = append(l.bases[:0], 0)
	for level := range needed {
		l.bases = append(l.bases, l.rankAtEnd(table, level))
	}
	for i := range l.Entries {
		e := &l.Entries[i]
		for byEdges && int(e.level) < needed && e.Rank > l.bases[e.level+1] {
			e.level++
		}
		if int(e.level) < len(rules.Levels) {
			e.TierRank = int32(max(1, e.Rank-l.bases[e.level]))
		}
	}
}

// rankAtEnd returns the count ahead of the first row after a level.
func (l *Listing) rankAtEnd(table store.Table, level int) int {
	if rules := l.Rules; rules.Tiers.By == board.ByRank && rules.Ranking == board.Dense && !rules.Levels[level].Open {
		return rules.Reach(level, l.Total)
	}
	return l.end(table, level).ahead
}

// end finds the edge after a level, in a table of l.Total rows.
func (l *Listing) end(table store.Table, level int) edge {
	rules := l.Rules
	switch {
	case level < 0:
		return edge{}
	case rules.Levels[level].Open:
		return edge{l.Total, store.MaxSpan}
	case rules.Tiers.By == board.ByScore:
		return l.edgeAt(table, rules.Levels[level].End)
	}
	reach := rules.Reach(level, l.Total)
	switch {
	case rules.Ranking == board.Ordinal || reach == 0 || reach >= l.Total:
		return edge{min(reach, l.Total), reach}
	case rules.Ranking == board.Dense && rules.Tiers.By == board.ByRank:
		return edge{l.afterScores(table, reach), reach}
	}
	return l.afterTies(table, reach-1)
}

func (l *Listing) edgeAt(table store.Table, key []byte) edge {
	// A span, not a count, because a cluster's nodes cache those.
	if l.Rules.Ranking != board.Dense {
		table.Read(store.Span{Low: key}, store.EarlierRows, &l.probe)
		return edge{l.probe.Low, l.probe.Low}
	}
	if table.Read(store.Span{Low: key, Limit: 1}, store.BetterScores, &l.probe); l.probe.Count == 0 {
		return edge{l.probe.Low, store.MaxSpan}
	}
	return edge{l.probe.Low, l.probe.Ahead}
}

// afterTies finds the edge after the row at a position and all that share its rank.
func (l *Listing) afterTies(table store.Table, last int) edge {
	by := counting(l.Rules)
	table.Read(store.Span{Offset: last - last%stride, Limit: 2 * stride}, by, &l.probe)
	position, rank := l.probe.First, l.probe.Ahead+1
	var score []byte
	for r := range row.All(l.probe.Rows) {
		if score != nil {
			if rank = nextRank(by, rank, position, score, r); position > last && !bytes.Equal(score, r.Score()) {
				return edge{position, rank - 1}
			}
		}
		position, score = position+1, r.Score()
	}
	if score == nil || position >= l.Total {
		return edge{l.Total, store.MaxSpan}
	}
	// So many share this score that it will still be here when a remote store takes its second step.
	return l.edgeAt(table, store.Key(score).PrefixEnd())
}

// afterScores returns the position of the first row that has n distinct scores
// ahead of it. Tables cannot seek to that, so it narrows down a grid of
// positions, of which a remote store reads a whole level in one step.
func (l *Listing) afterScores(table store.Table, n int) int {
	const fanOut = 64
	step := 1
	for step*fanOut < l.Total {
		step *= fanOut
	}
	last := 0 // the last position known to be ahead of the edge
	for ; step > 0; step /= fanOut {
		for p, end := last+step, min(last+step*fanOut, l.Total); p < end; p += step {
			// An empty answer is one that a remote store has yet to fetch.
			if table.Read(store.Span{Offset: p, Limit: 1}, store.BetterScores, &l.probe); l.probe.Count == 0 {
				continue
			}
			if l.probe.Ahead >= n {
				break
			}
			last = p
		}
	}
	return last + 1
}

// TierTotal is the number of entries in a tier.
type TierTotal struct {
	Name  string
	Total int
}

// TierTotals counts the entries of each tier, best first.
func (l *Listing) TierTotals(table store.Table) []TierTotal {
	l.Total = table.Len()
	totals, start := make([]TierTotal, len(l.Rules.Levels)), 0
	for level := range totals {
		end := l.end(table, level).position
		totals[level], start = TierTotal{Name: l.Rules.Levels[level].Name, Total: end - start}, end
	}
	return totals
}

// readTier is read for a span without bounds that is to stay within a tier.
func (l *Listing) readTier(table store.Table, span store.Span, name []byte) error {
	if l.Rules.Tiers == nil {
		return problem.New(problem.Invalid, "these standings have no tiers: leave tier out")
	}
	level, err := l.Rules.Level(name)
	if err != nil {
		return err
	}
	if l.Rules.Tiers.By == board.ByScore {
		span.Low, span.High = l.Rules.Keys(l.Rules.Levels[level].Values)
		l.read(table, span)
		return nil
	}

	l.Total = table.Len()
	low, high := l.end(table, level-1).position, l.end(table, level).position
	from := low + span.Offset
	if span.Anchor == store.AtKey {
		// The tier may have moved away from the cursor.
		from = min(max(table.Before(span.At), low), high) + span.Offset
	}
	from, to := max(from, low), min(from+span.Limit, high)
	if from < to {
		l.read(table, store.Span{Offset: from - from%stride, Limit: span.Limit + stride})
		l.clip(from, to)
	}
	l.page.Low, l.page.High = low, high
	return nil
}

// clip drops the entries outside the positions from <= p < to.
func (l *Listing) clip(from, to int) {
	end := min(max(to-l.page.First, 0), len(l.Entries))
	start := min(max(from-l.page.First, 0), end)
	skipped, kept := 0, 0
	for i, e := range l.Entries[:end] {
		if i < start {
			skipped += len(e.Row)
		} else {
			kept += len(e.Row)
		}
	}
	l.Entries = append(l.Entries[:0], l.Entries[start:end]...)
	l.page.Rows, l.page.First = l.page.Rows[skipped:skipped+kept], l.page.First+start
}
