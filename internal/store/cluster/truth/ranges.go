package truth

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/laurel/laurel/internal/row"
)

// A ladder's rungs are counted in key ranges on two levels, so the position of
// a key is a sum over a few hundred upper ranges, a few hundred lower ones and
// a few hundred rungs. The ranges of a level cover all keys, starting at the
// empty one, and each upper range starts where a lower one does.
const (
	lower = 0
	upper = 1
)

// shape bounds the ranges. Those that leave the bounds are split or merged.
type shape struct {
	minRungs, maxRungs int // in a lower range
	minUpperRungs      int
	maxLowers          int // in an upper range
}

var defaultShape = shape{minRungs: 64, maxRungs: 512, minUpperRungs: 8192, maxLowers: 256}

const maxLayouts = 4096

var (
	pastAllKeys = bytes.Repeat([]byte{0xFF}, row.MaxKeyLen+1)

	errDamagedRanges = errors.New("laurel_ranges is damaged: run laurel check --repair")
)

// rung is a write to a ladder, with what it adds to the number of rungs.
type rung struct {
	entry
	growth int
}

type keyRange struct {
	low []byte
	n   int
	// layout names the lower ranges that an upper one is cut into. It is drawn
	// anew when they change, so a cache by layout cannot go stale.
	layout uint64
}

// end returns the key at which ranges[i] stops, if the last one stops at limit.
func end(ranges []keyRange, i int, limit []byte) []byte {
	if i+1 < len(ranges) {
		return ranges[i+1].low
	}
	return limit
}

func (s *Session) readRanges(into *[]keyRange, ladder uint64, level int, from, to []byte) {
	s.query(func(f fields) { *into = append(*into, keyRange{bytes.Clone(f[0]), f.int(1), f.uint(2)}) },
		`SELECT low, n, layout FROM laurel_ranges WHERE owner=? AND level=? AND low>=? AND low<? ORDER BY low`, ladder, level, from, to)
}

// ranges returns those of a level from the one that starts at from. It returns
// none only if the session has failed.
func (s *Session) ranges(ladder uint64, level int, from, to []byte) (ranges []keyRange) {
	s.readRanges(&ranges, ladder, level, from, to)
	if s.Flush() != nil || !s.startAt(ranges, from) {
		return nil
	}
	return ranges
}

func (s *Session) startAt(ranges []keyRange, low []byte) bool {
	if len(ranges) == 0 || !bytes.Equal(ranges[0].low, low) {
		s.fail(errDamagedRanges)
	}
	return s.err == nil
}

func (s *Session) putRanges(ladder uint64, level int, ranges []keyRange, update string) {
	s.each(nil, `INSERT INTO laurel_ranges VALUES `, `,`, ` ON DUPLICATE KEY UPDATE `+update, len(ranges), func(i int) {
		s.add(`(?,?,?,?,?)`, ladder, level, ranges[i].low, ranges[i].n, ranges[i].layout)
	})
}

func (s *Session) createRanges(ladder uint64) {
	s.replaceRanges(ladder, lower, nil, []keyRange{{}})
	s.replaceRanges(ladder, upper, nil, []keyRange{{layout: rand.Uint64()}})
}

// writeRungs changes a ladder and its counts.
func (s *Session) writeRungs(ladder uint64, rungs []rung) {
	entries := make([]entry, len(rungs))
	for i, r := range rungs {
		entries[i] = r.entry
	}
	s.writeEntries(`laurel_rungs`, entries)
	if rungs = slices.DeleteFunc(rungs, func(r rung) bool { return r.growth == 0 }); len(rungs) == 0 {
		return
	}
	slices.SortFunc(rungs, func(a, b rung) int { return bytes.Compare(a.key, b.key) })

	uppers := s.ranges(ladder, upper, nil, pastAllKeys)
	if !s.learnLayouts(ladder, uppers, rungs) {
		return
	}
	var upperGrowth, lowerGrowth []keyRange
	for _, r := range rungs {
		u := &uppers[holding(uppers, r.key)]
		lowers := s.db.layouts[u.layout]
		u.n += r.growth
		upperGrowth = grow(upperGrowth, u.low, r.growth)
		lowerGrowth = grow(lowerGrowth, lowers[holding(lowers, r.key)].low, r.growth)
	}
	unchanged := func(r keyRange) bool { return r.n == 0 }
	lowerGrowth = slices.DeleteFunc(lowerGrowth, unchanged)
	s.putRanges(ladder, upper, slices.DeleteFunc(upperGrowth, unchanged), `n=n+VALUES(n)`)
	s.putRanges(ladder, lower, lowerGrowth, `n=n+VALUES(n)`)
	s.rebalance(ladder, uppers, lowerGrowth)
}

// holding returns the index of the range that key lies in.
func holding(ranges []keyRange, key []byte) int {
	return sort.Search(len(ranges), func(i int) bool { return bytes.Compare(ranges[i].low, key) > 0 }) - 1
}

func grow(ranges []keyRange, low []byte, by int) []keyRange {
	if len(ranges) == 0 || !bytes.Equal(ranges[len(ranges)-1].low, low) {
		ranges = append(ranges, keyRange{low: low})
	}
	ranges[len(ranges)-1].n += by
	return ranges
}

// learnLayouts caches where the lower ranges start, in each upper range that
// holds one of the rungs. The cached counts are not kept up.
func (s *Session) learnLayouts(ladder uint64, uppers []keyRange, rungs []rung) bool {
	if s.err != nil {
		return false
	}
	if len(s.db.layouts) > maxLayouts {
		clear(s.db.layouts)
	}
	fetched := make(map[int]*[]keyRange)
	for _, r := range rungs {
		if i := holding(uppers, r.key); fetched[i] == nil && s.db.layouts[uppers[i].layout] == nil {
			fetched[i] = new([]keyRange)
			s.readRanges(fetched[i], ladder, lower, uppers[i].low, end(uppers, i, pastAllKeys))
		}
	}
	s.fail(s.Flush())
	for i, lowers := range fetched {
		if s.startAt(*lowers, uppers[i].low) {
			s.db.layouts[uppers[i].layout] = *lowers
		}
	}
	return s.err == nil
}

// replaceRanges writes the difference between two lists of ranges.
func (s *Session) replaceRanges(ladder uint64, level int, old, ranges []keyRange) {
	stale := make(map[string]keyRange, len(old))
	for _, r := range old {
		stale[string(r.low)] = r
	}
	var changed []keyRange
	for _, r := range ranges {
		if was, ok := stale[string(r.low)]; !ok || was.n != r.n || was.layout != r.layout {
			changed = append(changed, r)
		}
		delete(stale, string(r.low))
	}
	s.amongRanges(nil, `DELETE`, ladder, level, slices.Collect(maps.Values(stale)))
	s.putRanges(ladder, level, changed, `n=VALUES(n), layout=VALUES(layout)`)
}

func (s *Session) amongRanges(visit func(fields), verb string, ladder uint64, level int, ranges []keyRange) {
	s.list(visit, verb+` FROM laurel_ranges WHERE `, `)`, len(ranges), func(i int, first bool) {
		if first {
			s.add(`owner=? AND level=? AND low IN (?`, ladder, level, ranges[i].low)
		} else {
			s.add(`,?`, ranges[i].low)
		}
	})
}
