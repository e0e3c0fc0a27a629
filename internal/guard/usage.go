package guard

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/segment"
	"github.com/laurel/laurel/internal/store"
)

// Usage is what one member has used of a board's limits. It reuses its memory when it is loaded again.
//
// It is one row in a ranked table beside the board's own, because every
// submission reads and writes it, and tables are what a store keeps in memory.
// The row's score is the sweep that must next look at it, so those that are due
// lie at the top, and then a hash, which lets the tree order rows without reading their members.
type Usage struct {
	// times are those of the submissions that may be within the rate's span, oldest first.
	times    []int64
	attempts []attempts
	// alarmed is when a rejection was last announced, in Unix seconds, or 0.
	alarmed uint32
	// Pass is for the board's segment. It is kept only as long as something else is.
	Pass segment.Pass

	value, row []byte
}

// attempts counts submissions in the period with a start, which is 0 on a board without periods.
type attempts struct {
	period int64
	count  uint32
}

// A row's value is alarmed, the number of attempts with this bit if a Pass follows, the attempts and the times.
const hasPass = 1 << 15

// alarmPause is the least time between the announcements of one member's rejections.
const alarmPause = time.Minute

// UsageTable names the table of b's Usage rows.
func UsageTable(b *catalog.Board) store.TableRef {
	return store.TableRef{TableID: store.TableID{Board: b.Incarnation, Period: store.UsagePeriod}, Hot: b.Hot}
}

// Meters reports whether every submission to b counts in a Usage.
func Meters(b *catalog.Board) bool {
	return b.Guard != nil && (b.RateCount > 0 || b.Guard.MaxAttempts > 0)
}

// Load reads a member's usage, without the submissions that have left the rate's span at now. It reports whether there is any.
func (u *Usage) Load(table store.Table, b *catalog.Board, member []byte, now int64) bool {
	u.times, u.attempts, u.alarmed, u.Pass = u.times[:0], u.attempts[:0], 0, segment.Pass{}
	stored := table.Get(member)
	if stored == nil {
		return false
	}
	value := stored.Value()
	if alarmed := binary.BigEndian.Uint32(value); now < int64(alarmed)*int64(time.Second)+int64(alarmPause) {
		u.alarmed = alarmed
	}
	periods, value := binary.BigEndian.Uint16(value[4:]), value[6:]
	if periods&hasPass != 0 {
		u.Pass = segment.Pass{Edition: int64(binary.BigEndian.Uint64(value)), ExpiresAt: int64(binary.BigEndian.Uint64(value[8:]))}
		periods, value = periods&^hasPass, value[16:]
	}
	for ; periods > 0; periods, value = periods-1, value[12:] {
		u.attempts = append(u.attempts, attempts{int64(binary.BigEndian.Uint64(value)), binary.BigEndian.Uint32(value[8:])})
	}
	for ; len(value) > 0 && b.RateCount > 0; value = value[8:] {
		if at := int64(binary.BigEndian.Uint64(value)); at > now-int64(b.RateSpan) {
			u.times = append(u.times, at)
		}
	}
	return true
}

// Save stores the usage as a member's, or removes theirs if nothing is left of it.
func (u *Usage) Save(tx store.Tx, table store.TableTx, b *catalog.Board, member []byte, now int64) {
	if len(u.times)+len(u.attempts) == 0 && u.alarmed == 0 {
		table.Delete(member)
		return
	}
	if table.Len() == 0 {
		startSweeping(tx, b, now)
	}
	u.value = binary.BigEndian.AppendUint32(u.value[:0], u.alarmed)
	if periods := uint16(len(u.attempts)); u.Pass.Edition == 0 {
		u.value = binary.BigEndian.AppendUint16(u.value, periods)
	} else {
		u.value = binary.BigEndian.AppendUint16(u.value, periods|hasPass)
		u.value = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(u.value, uint64(u.Pass.Edition)), uint64(u.Pass.ExpiresAt))
	}
	for _, a := range u.attempts {
		u.value = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(u.value, uint64(a.period)), a.count)
	}
	for _, at := range u.times {
		u.value = binary.BigEndian.AppendUint64(u.value, uint64(at))
	}
	var score [8]byte
	binary.BigEndian.PutUint32(score[:], sweepAfter(u.needed(b, now)))
	binary.BigEndian.PutUint32(score[4:], uint32(xxh3.Hash(member)))
	u.row = row.Append(u.row[:0], score[:], nil, member, u.value)
	table.Put(u.row)
}

// needed returns a time from now on, before which the usage is not worth looking at for removal.
func (u *Usage) needed(b *catalog.Board, now int64) int64 {
	const week = int64(7 * 24 * time.Hour)
	until := now
	if n := len(u.times); n > 0 {
		until = u.times[n-1] + int64(b.RateSpan)
	}
	if len(u.attempts) == 0 {
		return until
	}
	deadline := b.Deadline(b.Period)
	if deadline == schedule.Never && b.Timeline != nil {
		deadline = now - now%week + week // it may be closed by hand at any time
	}
	return max(until, deadline)
}

// sweepAfter numbers the first sweep after a time.
func sweepAfter(t int64) uint32 {
	if t == schedule.Never {
		return math.MaxUint32
	}
	return uint32(t/int64(sweepEvery) + 1)
}

// Take counts one more submission to b's period, unless that would pass a limit.
func (u *Usage) Take(r store.Reader, b *catalog.Board, now int64) error {
	if most := b.Guard.MaxAttempts; most > 0 {
		used, err := u.attemptsIn(r, b, now)
		if err != nil {
			return err
		}
		if int(used.count) >= most {
			return problem.New(problem.NoAttempts, "this member has used up the %d attempts that board %q allows%s", most, b.ID, inPeriod(b))
		}
		used.count++
	}
	if b.RateCount == 0 {
		return nil
	}
	if n := len(u.times); n >= b.RateCount {
		wait := time.Duration(u.times[n-b.RateCount]-now) + b.RateSpan
		return &problem.Error{Code: problem.RateLimited, RetryAfter: wait, Detail: fmt.Sprintf(
			"board %q takes %s from each member: try again in %v", b.ID, b.Guard.Rate, (wait + time.Millisecond - 1).Truncate(time.Millisecond))}
	} else if n > 0 {
		now = max(now, u.times[n-1]) // another node's clock may be ahead
	}
	u.times = append(u.times, now)
	return nil
}

func inPeriod(b *catalog.Board) string {
	if b.Timeline == nil {
		return ""
	}
	return " in period " + b.Period.ID
}

func (u *Usage) attemptsIn(r store.Reader, b *catalog.Board, now int64) (*attempts, error) {
	var period int64
	if b.Timeline != nil {
		period = b.Period.Start
	}
	for i := range u.attempts {
		if u.attempts[i].period == period {
			return &u.attempts[i], nil
		}
	}
	if u.dropClosed(r, b, now); len(u.attempts) == limit.AttemptPeriods {
		return nil, problem.New(problem.TooLarge, "this member has attempts in %d periods that are still open, which is the limit: close some", limit.AttemptPeriods)
	}
	u.attempts = append(u.attempts, attempts{period: period})
	return &u.attempts[len(u.attempts)-1], nil
}

// dropClosed forgets the attempts in periods that no submission can reach any more.
func (u *Usage) dropClosed(r store.Reader, b *catalog.Board, now int64) {
	u.attempts = slices.DeleteFunc(u.attempts, func(a attempts) bool {
		if b.Timeline == nil {
			return b.Timed && b.Seal(r, "") != nil
		}
		p, _ := b.PeriodAt(a.period)
		in := b.In(p)
		return in.CheckReach(r, "", now, catalog.Late) != nil
	})
}

// Alarm notes a rejection, and reports whether it is the first for a while.
func (u *Usage) Alarm(now int64) bool {
	if u.alarmed != 0 {
		return false
	}
	u.alarmed = uint32(now / int64(time.Second))
	return true
}

// Used is a Usage for people.
type Used struct {
	Submissions []time.Time `json:"recent_submissions,omitempty"`
	// Attempts goes by period, whose name is empty on a board without any.
	Attempts   map[string]int `json:"attempts,omitempty"`
	RejectedAt time.Time      `json:"rejected_at,omitzero"`
}

// UsedBy returns what a member has used of b's limits, or nil.
func UsedBy(r store.Reader, b *catalog.Board, member []byte, now int64) *Used {
	var u Usage
	if !u.Load(r.Table(UsageTable(b)), b, member, now) {
		return nil
	}
	used := &Used{Attempts: map[string]int{}}
	for _, at := range u.times {
		used.Submissions = append(used.Submissions, time.Unix(0, at).UTC())
	}
	for _, a := range u.attempts {
		p, _ := b.PeriodAt(a.period)
		used.Attempts[b.PeriodName(p.ID)] = int(a.count)
	}
	if u.alarmed != 0 {
		used.RejectedAt = time.Unix(int64(u.alarmed), 0).UTC()
	}
	return used
}
