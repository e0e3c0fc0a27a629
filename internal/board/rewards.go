package board

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/laurel/laurel/internal/limit"
)

// RewardDefinition grants something to a range of ranks, or to a top percentage.
type RewardDefinition struct {
	// Ranks is a number, or text such as "4-10".
	Ranks   json.RawMessage `json:"ranks,omitempty"`
	Percent json.Number     `json:"percent,omitempty"`
	Grant   json.RawMessage `json:"grant"`
}

// prize is a checked RewardDefinition: ranks first to last, or else a share of the table.
type prize struct {
	first, last int
	millionths  int64
}

var rankRange = regexp.MustCompile(`^"?([1-9]\d{0,9})(?: ?- ?([1-9]\d{0,9}))?"?$`)

func (r *Rules) compileRewards() error {
	switch n := len(r.Rewards); {
	case n == 0:
		r.Rewards = nil
	case n > limit.RewardRules:
		return invalid("rewards has %d rules: the limit is %d", n, limit.RewardRules)
	case r.Subject == Others:
		return invalid("rewards go to players, or to the players of a group: they cannot go with subject other")
	case r.Keep > 0:
		return invalid("rewards cannot go with keep, which drops entries that could have won")
	case !r.Timed && !r.Partitioned():
		return invalid("rewards are issued when something closes: give the board a period, closes_at or partitions")
	}
	r.Rewards = slices.Clone(r.Rewards)
	for i := range r.Rewards {
		p, err := r.Rewards[i].compile()
		if err != nil {
			return invalid("rewards[%d]: %v", i, err)
		}
		r.prizes = append(r.prizes, p)
	}
	return nil
}

func (def *RewardDefinition) compile() (p prize, err error) {
	if len(def.Grant) > 0 {
		if def.Grant, err = compactJSON("grant", def.Grant, limit.GrantBytes); err != nil {
			return p, err
		}
	}
	switch {
	case def.Grant == nil:
		return p, fmt.Errorf("grant is missing: say what the winners get, such as {\"gems\": 100}")
	case (def.Ranks == nil) == (def.Percent == ""):
		return p, fmt.Errorf("give either ranks or percent")
	case def.Ranks != nil:
		if parts := rankRange.FindSubmatch(def.Ranks); parts != nil {
			p.first, _ = strconv.Atoi(string(parts[1]))
			if p.last = p.first; parts[2] != nil {
				p.last, _ = strconv.Atoi(string(parts[2]))
			}
		}
		if p.first == 0 || p.last < p.first {
			return p, fmt.Errorf("ranks is %.40s: write a rank, or a range such as 4-10", def.Ranks)
		}
		return p, nil
	}
	p.millionths, err = parseShare("percent", def.Percent)
	return p, err
}

// parseShare reads a percentage.
func parseShare(key string, percent json.Number) (millionths int64, err error) {
	d, _ := parseDecimal([]byte(percent), 4)
	share, fits := d.value()
	if !fits || d.excess > 0 || share <= 0 || share > 1e6 {
		return 0, fmt.Errorf("%s is %.40s: give more than 0 and up to 100, with at most 4 decimals", key, percent)
	}
	return int64(share), nil
}

// placesIn returns the places in a share of a table, rounded up.
func placesIn(millionths int64, total int) int { return int((int64(total)*millionths + 1e6 - 1) / 1e6) }

// Prize returns the index of the first reward rule that an entry matches, or
// -1. Its place is its rank counted in entries, not in distinct scores; those
// who share a rank share a place. More reports whether a later entry could match.
func (r *Rules) Prize(rank, place, total int) (rule int, more bool) {
	for i, p := range r.prizes {
		if p.first <= rank && rank <= p.last || place <= placesIn(p.millionths, total) {
			return i, true
		}
		more = more || rank < p.first
	}
	return -1, more
}
