package truth

import (
	"bytes"
	"math/rand/v2"
)

// rebalance splits and merges ranges where one of the touched lower ranges has
// left its bounds. Merging matters when scores rise: the ranges that they leave
// would otherwise pile up.
func (s *Session) rebalance(ladder uint64, uppers, touched []keyRange) {
	bounds := s.db.shape
	if len(uppers) == 1 && len(s.db.layouts[uppers[0].layout]) == 1 {
		bounds.minRungs = 0
	}
	unfit := make([]bool, len(uppers))
	s.amongRanges(func(f fields) {
		if n := f.int(1); n >= bounds.minRungs && n <= bounds.maxRungs {
			return
		}
		i := holding(uppers, f[0])
		unfit[i] = true
		if uppers[i].n < bounds.minUpperRungs {
			unfit[min(max(i-1, 1-i), len(uppers)-1)] = true // a neighbour to merge with
		}
	}, `SELECT low, n`, ladder, lower, touched)
	s.fail(s.Flush())

	for from := 0; from < len(uppers); from++ {
		to := from
		for to < len(uppers) && unfit[to] {
			to++
		}
		if to > from {
			s.recut(ladder, uppers[from:to], end(uppers, to-1, pastAllKeys))
			from = to
		}
	}
}

// recut lays out anew some neighbouring upper ranges, which stop at limit.
func (s *Session) recut(ladder uint64, uppers []keyRange, limit []byte) {
	bounds := s.db.shape
	old := s.ranges(ladder, lower, uppers[0].low, limit)
	var merged []keyRange
	for _, r := range old {
		if last := len(merged) - 1; last >= 0 && min(r.n, merged[last].n) < bounds.minRungs {
			merged[last].n += r.n
		} else {
			merged = append(merged, r)
		}
	}
	var lowers []keyRange
	for i, r := range merged {
		if r.n <= bounds.maxRungs {
			lowers = append(lowers, r)
		} else {
			lowers = append(lowers, s.split(ladder, r, end(merged, i, limit))...)
		}
	}

	groups := make([]keyRange, (len(lowers)+bounds.maxLowers-1)/bounds.maxLowers)
	for g := range groups {
		group := lowers[g*len(lowers)/len(groups) : (g+1)*len(lowers)/len(groups)]
		groups[g] = keyRange{low: group[0].low, layout: rand.Uint64()}
		for _, r := range group {
			groups[g].n += r.n
		}
		s.db.layouts[groups[g].layout] = group
	}
	for _, u := range uppers {
		delete(s.db.layouts, u.layout)
	}
	s.replaceRanges(ladder, lower, old, lowers)
	s.replaceRanges(ladder, upper, uppers, groups)
}

// split cuts a lower range into equal ones that are about half full.
func (s *Session) split(ladder uint64, r keyRange, limit []byte) []keyRange {
	count := r.n / (s.db.shape.maxRungs / 2)
	size := (r.n + count - 1) / count
	pieces := []keyRange{{low: r.low}}
	s.query(func(f fields) {
		if pieces[len(pieces)-1].n == size {
			pieces = append(pieces, keyRange{low: bytes.Clone(f[0])})
		}
		pieces[len(pieces)-1].n++
	}, `SELECT k FROM laurel_rungs WHERE owner=? AND k>=? AND k<? ORDER BY k`, ladder, r.low, limit)
	s.fail(s.Flush())
	return pieces
}
