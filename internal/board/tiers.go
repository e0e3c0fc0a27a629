package board

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/laurel/laurel/internal/limit"
)

// TierDefinition splits each table of a board into named bands.
type TierDefinition struct {
	By     TierBasis         `json:"by"`
	Levels []LevelDefinition `json:"levels"`
}

// LevelDefinition is one tier. From is the worst score, rank or percentage that
// reaches it. A level without one takes everybody who reaches no other.
type LevelDefinition struct {
	Name string      `json:"name"`
	From json.Number `json:"from,omitempty"`
}

// TierBasis is what a level's From measures.
type TierBasis string

// The bases.
const (
	ByScore   TierBasis = "score"
	ByRank    TierBasis = "rank"
	ByPercent TierBasis = "percent"
)

// Level is a checked LevelDefinition.
type Level struct {
	Name string
	// Open is set on a level without a From, which is the last.
	Open bool
	// Values, under ByScore, are the first fields within the level, and End is the key that follows them.
	Values Range
	End    []byte

	// from is a Value, a rank or millionths of the table.
	from int64
}

func (r *Rules) compileTiers() error {
	if r.Tiers == nil {
		return nil
	}
	tiers := *r.Tiers
	r.Tiers = &tiers
	if err := choose("tiers.by", &tiers.By, ByScore, ByRank, ByPercent); err != nil {
		return err
	}
	if n := len(tiers.Levels); n == 0 || n > limit.Tiers {
		return invalid("tiers.levels has %d items: give 1 to %d, such as {name: Gold, from: 100}", n, limit.Tiers)
	}
	for i, def := range tiers.Levels {
		level, err := r.compileLevel(def)
		if err != nil {
			return invalid("tiers.levels[%d]: %v", i, err)
		}
		r.Levels = append(r.Levels, level)
	}
	slices.SortFunc(r.Levels, r.compareLevels)
	if tiers.By == ByScore {
		r.divideValues()
	}
	return nil
}

func (r *Rules) compileLevel(def LevelDefinition) (level Level, err error) {
	level = Level{Name: def.Name, Open: def.From == ""}
	switch {
	case level.Open:
	case r.Tiers.By == ByScore:
		var v Value
		v, err = r.Criteria[0].Parse([]byte(def.From))
		level.from = int64(v)
	case r.Tiers.By == ByRank:
		if level.from, err = strconv.ParseInt(string(def.From), 10, 32); err != nil || level.from < 1 {
			err = invalid("from is %.40s: give the last rank that is in the tier, 1 to %d", def.From, math.MaxInt32)
		}
	default:
		level.from, err = parseShare("from", def.From)
	}
	if err = cmp.Or(CheckID("name", def.Name), err); err != nil {
		return level, err
	}
	for _, other := range r.Levels {
		switch {
		case other.Name == level.Name:
			return level, invalid("the name %q is used twice", level.Name)
		case r.compareLevels(other, level) == 0:
			return level, invalid("%q and %q would hold the same entries: give each its own from", other.Name, level.Name)
		}
	}
	return level, nil
}

// compareLevels sorts the better level first.
func (r *Rules) compareLevels(a, b Level) int {
	switch {
	case a.Open && b.Open:
		return 0
	case a.Open:
		return 1
	case b.Open:
		return -1
	case r.Tiers.By == ByScore && r.Criteria[0].descending:
		return cmp.Compare(b.from, a.from)
	}
	return cmp.Compare(a.from, b.from)
}

func (r *Rules) divideValues() {
	rest := Everything
	for i := range r.Levels {
		level := &r.Levels[i]
		level.Values = rest
		if level.Open {
			return
		}
		f, from := &r.Criteria[0], Value(level.from)
		if f.descending {
			level.Values.Min, rest.Max = from, from-1
		} else {
			level.Values.Max, rest.Min = from, from+1
		}
		if _, level.End = r.Keys(level.Values); level.End == nil {
			// Its from is the worst value there is, so it leaves nothing for the next.
			level.End, rest = f.keyAfter(from), nothing
		}
	}
}

// Level returns the index of the level with a name.
func (r *Rules) Level(name []byte) (int, error) {
	if i := slices.IndexFunc(r.Levels, func(l Level) bool { return l.Name == string(name) }); i >= 0 {
		return i, nil
	}
	names := make([]string, len(r.Levels))
	for i, level := range r.Levels {
		names[i] = level.Name
	}
	return 0, invalid("there is no tier %.80q: this board's tiers are %q", string(name), names)
}

// Reach returns the last rank within a level under ByRank, and under ByPercent
// the last place in a table of that size. The level is not open.
func (r *Rules) Reach(level, total int) int {
	if r.Tiers.By == ByRank {
		return int(r.Levels[level].from)
	}
	return placesIn(r.Levels[level].from, total)
}

// LevelOf returns the index of the level that an entry is in, or len(r.Levels).
// Rank, place and total are as for Prize.
func (r *Rules) LevelOf(first Value, rank, place, total int) int {
	if r.Tiers.By == ByRank {
		place = rank
	}
	for i := range r.Levels {
		switch level := &r.Levels[i]; {
		case r.Tiers.By == ByScore:
			if level.Values.Min <= first && first <= level.Values.Max {
				return i
			}
		case level.Open || place <= r.Reach(i, total):
			return i
		}
	}
	return len(r.Levels)
}
