package board

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/schedule"
)

// GuardDefinition says what a submission must pass.
type GuardDefinition struct {
	Signed      bool      `json:"signed,omitempty"`
	Segment     string    `json:"segment,omitempty"`
	Rate        string    `json:"rate,omitempty"`
	MaxAttempts int       `json:"max_attempts,omitempty"`
	MaxJump     looseText `json:"max_jump,omitempty"`
	OnAnomaly   Reaction  `json:"on_anomaly,omitempty"`
}

// Reaction is what becomes of a score that passes max_jump.
type Reaction string

// The reactions.
const (
	Hold   Reaction = "hold"
	Flag   Reaction = "flag"
	Reject Reaction = "reject"
)

// looseText takes a JSON number as its characters.
type looseText string

func (t *looseText) UnmarshalJSON(text []byte) error {
	if text[0] == '-' || text[0]-'0' <= 9 {
		*t = looseText(text)
		return nil
	}
	return (*looseID)(t).UnmarshalJSON(text)
}

// Guarding is a GuardDefinition's numbers, ready for use. Each is 0 if it is not set.
type Guarding struct {
	// A member may make RateCount submissions in any RateSpan.
	RateCount int
	RateSpan  time.Duration

	jumpAmount Value
	jumpFactor uint64 // in thousandths
}

const factorUnit = 1000

var factorField = Field{FieldDefinition: FieldDefinition{Decimals: 3}}

func (r *Rules) compileGuard() error { return within("guard: ", r.compileLimits()) }

func (r *Rules) compileLimits() error {
	if r.Guard == nil || *r.Guard == (GuardDefinition{}) {
		r.Guard = nil
		return nil
	}
	def := *r.Guard
	r.Guard = &def
	switch {
	case def.MaxAttempts < 0 || def.MaxAttempts > math.MaxInt32:
		return fmt.Errorf("max_attempts is %d: give a number of submissions, or leave it out for any", def.MaxAttempts)
	case def.MaxAttempts > 0 && r.Window != nil:
		return errors.New("max_attempts counts by period, and a rolling board has none: use rate")
	case def.Signed && len(r.Feed) > 0:
		return errors.New("signed cannot go with feed, since events carry no signature: leave one of them out")
	case def.Segment != "" && !r.OfPlayers():
		return errors.New("segment lists players, and this board's members are not players")
	case def.Segment != "":
		if err := CheckID("segment", def.Segment); err != nil {
			return err
		}
	}
	return cmp.Or(r.compileRate(), r.compileJump())
}

func (r *Rules) compileRate() (err error) {
	if r.Guard.Rate == "" {
		return nil
	}
	count, span, _ := strings.Cut(r.Guard.Rate, "/")
	if r.RateCount, err = strconv.Atoi(count); err != nil || r.RateCount < 1 || r.RateCount > limit.RateCount || span == "" {
		return fmt.Errorf("rate is %.40q: write 1 to %d submissions and a span, like 1/s or 3/10m", r.Guard.Rate, limit.RateCount)
	}
	if span[0]-'0' > 9 {
		span = "1" + span
	}
	r.RateSpan, err = schedule.ParseDuration("the span of rate", span, time.Millisecond)
	return err
}

func (r *Rules) compileJump() (err error) {
	text := string(r.Guard.MaxJump)
	if text == "" {
		if r.Guard.OnAnomaly != "" {
			return errors.New("on_anomaly needs max_jump, which says what an anomaly is")
		}
		return nil
	}
	if digits, isFactor := strings.CutSuffix(text, "x"); isFactor {
		factor, err := factorField.Parse([]byte(digits))
		if err != nil || factor <= factorUnit {
			return fmt.Errorf("max_jump is %.40q: a factor is above 1 and has up to 3 decimals, like 10x or 1.5x", text)
		}
		r.jumpFactor = uint64(factor)
	} else if r.jumpAmount, err = r.Criteria[0].Parse([]byte(text)); err != nil || r.jumpAmount <= 0 {
		return fmt.Errorf("max_jump is %.40q: give a factor like 10x, or an amount above 0 that field %q can hold", text, r.Fields[0].Name)
	}
	return choose("on_anomaly", &r.Guard.OnAnomaly, Hold, Flag, Reject)
}

// Signed reports whether the board takes only submissions with a signature.
func (r *Rules) Signed() bool { return r.Guard != nil && r.Guard.Signed }

// Jumps reports whether u, in taking the first field from old to next, improves it by more than max_jump.
// A newcomer has nothing to be compared with, except that a total starts at zero.
func (r *Rules) Jumps(u *Update, exists bool, old, next Value) bool {
	f := &r.Criteria[0]
	switch {
	case !f.beats(next, old):
		return false
	case r.jumpAmount > 0:
		return (exists || r.operatorOf(f, u) == Add) && f.apartByMore(old, next, r.jumpAmount)
	case !exists || r.jumpFactor == 0:
		return false
	case old == 0:
		one, _ := f.Parse([]byte("1")) // every field holds it
		return f.outweighs(next, one, r.jumpFactor)
	case f.beats(old, 0):
		return f.outweighs(next, old, r.jumpFactor)
	}
	// The score improves towards zero, which no factor reaches.
	return !f.beats(0, next) || f.outweighs(old, next, r.jumpFactor)
}

func (f *Field) apartByMore(a, b, amount Value) bool {
	if f.float {
		return math.Abs(a.Float()-b.Float()) > amount.Float()
	}
	return uint64(max(a, b)-min(a, b)) > uint64(amount)
}

// outweighs reports whether a, without its sign, is more than factor times b without its own.
func (f *Field) outweighs(a, b Value, factor uint64) bool {
	if f.float {
		return math.Abs(a.Float()/b.Float()) > float64(factor)/factorUnit
	}
	aHigh, aLow := bits.Mul64(uint64(max(a, -a)), factorUnit)
	bHigh, bLow := bits.Mul64(uint64(max(b, -b)), factor)
	return aHigh > bHigh || aHigh == bHigh && aLow > bLow
}
