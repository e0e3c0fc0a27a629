package standings

import (
	"bytes"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// nextRank returns the rank of r, at a position, from the rank and score of the row before it.
func nextRank(by store.Counting, rank, position int, score []byte, r row.Row) int {
	switch {
	case by != store.EarlierRows && bytes.Equal(r.Score(), score):
		return rank
	case by == store.BetterScores:
		return rank + 1
	default:
		return position + 1
	}
}

// WhatIf returns the rank that a newcomer would get with the given numbers, one for each field.
func WhatIf(rules *board.Rules, table store.Table, numbers [][]byte) (rank int, err error) {
	if len(numbers) != len(rules.Criteria) {
		return 0, problem.New(problem.Invalid, "score is given %d times: give it once for each of the board's %d fields, in order",
			len(numbers), len(rules.Criteria))
	}
	var score board.Score
	for i, number := range numbers {
		if score[i], err = rules.Criteria[i].Parse(number); err != nil {
			return 0, err
		}
	}
	if rules.Ranking == board.Dense {
		return table.ScoresBefore(rules.Arrival(&score)) + 1, nil
	}
	return table.Before(rules.Arrival(&score)) + 1, nil
}

// Change lists the row that a write left, and returns the rank of the row that
// it replaced, or 0 if that is nil. Each is ranked as if it were the member's
// row now, so the answer describes this write even if another has followed it.
func (l *Listing) Change(table store.Table, old, written row.Row) (previousRank int) {
	l.Total = table.Len()
	if written == nil {
		return 0
	}
	by := counting(l.Rules)
	current, alone := table.Get(written.Member()), true
	if by == store.BetterScores {
		alone = l.scoreIsUnshared(table, written.Member(), current)
	}
	if current == nil {
		l.Total++
	}
	rank := func(r row.Row) int {
		ahead, passed := 0, false
		switch by {
		case store.EarlierRows:
			ahead, passed = table.Before(r.Key()), current != nil && bytes.Compare(current.Key(), r.Key()) < 0
		case store.BetterRows:
			ahead, passed = table.Before(r.Score()), current != nil && bytes.Compare(current.Score(), r.Score()) < 0
		case store.BetterScores:
			ahead, passed = table.ScoresBefore(r.Score()), current != nil && bytes.Compare(current.Score(), r.Score()) < 0
		}
		if passed && alone {
			return ahead // the member's present row is not ahead of itself
		}
		return ahead + 1
	}

	l.page.Rows = append(l.page.Rows[:0], written...)
	l.Entries = append(l.Entries, Entry{Rank: rank(written), Row: l.page.Rows})
	l.assignTiers(table)
	if e := &l.Entries[0]; e.TierRank > 0 && alone && l.inBetterTier(current, e) {
		e.TierRank = int32(max(1, e.Rank-l.bases[e.level]+1)) // the tier's edge counts that row, and the rank does not
	}
	switch {
	case old == nil:
		return 0
	case bytes.Equal(old.Key(), written.Key()):
		return l.Entries[0].Rank
	default:
		return rank(old)
	}
}

func (l *Listing) inBetterTier(r row.Row, than *Entry) bool {
	return r != nil && l.Rules.Tiers.By == board.ByScore && l.Rules.LevelOf(l.Rules.FirstValue(r), 0, 0, 0) < int(than.level)
}

func (l *Listing) scoreIsUnshared(table store.Table, member []byte, current row.Row) bool {
	table.Read(store.Span{Anchor: store.AtMember, At: member, Offset: -1, Limit: 3}, store.EarlierRows, &l.page)
	holders := 0
	for r := range row.All(l.page.Rows) {
		if current != nil && bytes.Equal(r.Score(), current.Score()) {
			holders++
		}
	}
	return holders <= 1
}
