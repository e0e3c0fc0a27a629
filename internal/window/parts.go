// Package window is the arithmetic of a rolling board. A member's entry is the
// sum, or the best, of what they contributed in each step that is still inside
// the window. Ranks are read from an ordinary table of those entries.
package window

import (
	"encoding/binary"
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/row"
)

// Parts is a member's contributions, oldest step first.
type Parts []part

type part struct {
	step int64
	board.Entry
}

// Step returns the number of the step that holds a moment. Steps count from 1970.
func Step(rules *board.Rules, moment int64) int64 { return max(moment, 0) / int64(rules.WindowStep) }

// Oldest returns the oldest step that is inside the window at now.
func Oldest(rules *board.Rules, now int64) int64 { return max(Step(rules, now)-rules.WindowSteps+1, 0) }

// Decode reads parts, which are stored as rows whose member is the step.
func Decode(rules *board.Rules, rows []byte) (parts Parts) {
	for r := range row.All(rows) {
		parts = append(parts, part{step: int64(binary.BigEndian.Uint64(r.Member()))})
		rules.Decode(r, &parts[len(parts)-1].Entry)
	}
	return parts
}

// AppendTo adds the bytes that Decode reads.
func (p Parts) AppendTo(dst []byte, rules *board.Rules) []byte {
	var step [8]byte
	for i := range p {
		dst = rules.AppendRow(dst, binary.BigEndian.AppendUint64(step[:0], uint64(p[i].step)), &p[i].Entry)
	}
	return dst
}

func (p Parts) find(step int64) (int, bool) {
	return slices.BinarySearchFunc(p, step, func(p part, step int64) int { return int(p.step - step) })
}

// Since returns the parts from a step on.
func (p Parts) Since(step int64) Parts {
	i, _ := p.find(step)
	return p[i:]
}

// With returns the parts after an update that is dated at. It refuses one after which a total would overflow.
func (p Parts) With(rules *board.Rules, u *board.Update, at int64) (_ Parts, err error) {
	step := Step(rules, at)
	i, exists := p.find(step)
	if !exists {
		p = slices.Insert(p, i, part{step, board.Entry{At: at, Newest: at}})
	}
	e := &p[i].Entry
	if rules.Operator == board.Best {
		if !exists || rules.Beats(&u.Score, &e.Score) {
			*e = board.Entry{Score: u.Score, At: at, Newest: at, Meta: u.Meta}
		}
		return p.undominated(rules), nil
	}

	if u.Score != (board.Score{}) {
		e.At = max(e.At, at)
		e.Newest = e.At
	}
	if u.Meta != nil {
		for older := range p[:i] {
			p[older].Meta = nil
		}
		e.Meta = u.Meta
	}
	if err := add(rules, &e.Score, &u.Score); err != nil {
		return nil, err
	}
	_, err = p.sum(rules)
	return p, err
}

// undominated drops the parts that a newer one beats, for they can never be the best again.
func (p Parts) undominated(rules *board.Rules) Parts {
	kept := len(p) - 1
	for i := kept - 1; i >= 0; i-- {
		if !rules.Beats(&p[kept].Score, &p[i].Score) {
			kept--
			p[kept] = p[i]
		}
	}
	return p[kept:]
}

// Entry returns the entry that the parts, of which there is at least one, amount to.
func (p Parts) Entry(rules *board.Rules) board.Entry {
	if rules.Operator == board.Best {
		return p[0].Entry
	}
	total, _ := p.sum(rules) // With has checked it
	return total
}

// sum adds from the newest part back, so that it meets every total that the member can still come to have.
func (p Parts) sum(rules *board.Rules) (total board.Entry, err error) {
	total.At = p[0].At
	for _, part := range slices.Backward(p) {
		if err := add(rules, &total.Score, &part.Score); err != nil {
			return total, err
		}
		if part.Score != (board.Score{}) {
			total.At = max(total.At, part.At)
		}
		if len(total.Meta) == 0 {
			total.Meta = part.Meta
		}
	}
	total.Newest = total.At
	return total, nil
}

func add(rules *board.Rules, total, score *board.Score) (err error) {
	for i := range rules.Criteria {
		if total[i], err = rules.Criteria[i].Sum(total[i], score[i]); err != nil {
			return err
		}
	}
	return nil
}
