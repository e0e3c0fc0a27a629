package ranktree

import (
	"bytes"
	"encoding/binary"

	"github.com/laurel/laurel/internal/row"
)

// distinctScores returns the table's scores. The first call collects them, and
// writes keep them up to date from then on.
func (t *indexed) distinctScores() *scoreSet {
	t.countScores.Do(func() { t.scores.Store(scoresOf(&t.tree)) })
	return t.scores.Load()
}

// scoreSet holds a tally for each distinct score of a table: a row whose whole
// key is the score and whose value is the number of rows that have it. It is
// never forked, so tallies change in place.
type scoreSet struct{ tree }

const tallyBytes = 4

type tallySpace [row.HeaderLen + row.MaxScoreLen + tallyBytes]byte

// tally returns a row that counts score once.
func (s *tallySpace) tally(score []byte) row.Row {
	return row.Append(s[:0], nil, nil, score, []byte{1, 0, 0, 0})
}

func (s *scoreSet) count(tally ref) uint32 {
	return binary.LittleEndian.Uint32(s.rows.row(tally).Value())
}

func (s *scoreSet) setCount(tally ref, count uint32) {
	binary.LittleEndian.PutUint32(s.rows.row(tally).Value(), count)
}

func scoresOf(table *tree) *scoreSet {
	s := new(scoreSet)
	l := newLoader(&s.tree)
	var space tallySpace
	var last ref
	for r := range table.all() {
		if last != 0 && bytes.Equal(s.rows.key(last), r.Score()) {
			s.setCount(last, s.count(last)+1)
		} else {
			last = l.add(space.tally(r.Score()))
		}
	}
	l.finish()
	return s
}

// find leads way to score, and returns its tally or 0.
func (s *scoreSet) find(way *path, p *probe, score []byte) ref {
	p.set(score)
	s.seek(way, p)
	if i, found := way.leaf.search(&s.rows.memory, p); found {
		return way.leaf.refs[i]
	}
	return 0
}

func (s *scoreSet) add(score []byte) {
	var way path
	var p probe
	if tally := s.find(&way, &p, score); tally != 0 {
		s.setCount(tally, s.count(tally)+1)
		return
	}
	var space tallySpace
	s.insert(&way, &p, s.rows.add(space.tally(score)))
}

func (s *scoreSet) remove(score []byte) {
	var way path
	var p probe
	tally := s.find(&way, &p, score)
	if count := s.count(tally); count > 1 {
		s.setCount(tally, count-1)
		return
	}
	s.tree.remove(&way, tally)
	s.rows.retire(tally)
	s.rows.recycle(tally)
}
