package catalog

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// A period is open until it has a Seal, or its deadline passes. It has a
// LivePeriod from its first entry until its archive is published. That record is
// resident, so the period in play is read and written without touching the disk.

// LivePeriod says that a period's entries are in live tables.
type LivePeriod struct {
	Start int64
	// Sealed is set once the period takes no more writes.
	Sealed bool
	// PartitionSeals counts the changes to the seals of single partitions.
	PartitionSeals uint32
}

// Enter points b at its present period.
func (b *Board) Enter(r store.Reader, now int64) {
	b.Period, _ = b.PeriodAt(b.Present(now))
	if b.tables = b.Period.ID; b.Window != nil {
		b.tables = b.State(r).Window.Shown.Name
	}
}

// In returns b pointed at a period.
func (b *Board) In(p schedule.Period) Board {
	other := *b
	if other.Period = p; b.Window == nil {
		other.tables = p.ID
	}
	return other
}

// AllTables names every table of b's period, for store.Store.Snapshot.
func (b *Board) AllTables() store.TableID {
	if b.Partitioned() {
		return b.Table(store.AllPartitions).TableID
	}
	return b.Table("").TableID // which a store finds without a search
}

// Rolled returns b pointed at one set of its window's tables.
func (b *Board) Rolled(tables WindowTables) Board {
	other := *b
	other.tables = tables.Name
	return other
}

func (b *Board) liveKey() store.Key { return b.appendLiveKey(nil) }

func (b *Board) appendLiveKey(dst store.Key) store.Key {
	return append(dst, byte(store.LivePeriods)).Uint(b.Incarnation).Text(b.Period.ID)
}

// liveKeys spares an allocation on every write to a board with periods or partitions.
var liveKeys = sync.Pool{New: func() any { return new(store.Key) }}

func decodeLive(record []byte) LivePeriod {
	return LivePeriod{
		Start:          int64(binary.BigEndian.Uint64(record)),
		PartitionSeals: binary.BigEndian.Uint32(record[8:]),
		Sealed:         record[12] != 0,
	}
}

// Live returns the record of b's period, if it has one.
func (b *Board) Live(r store.Reader) (live LivePeriod, ok bool) {
	key := liveKeys.Get().(*store.Key)
	defer liveKeys.Put(key)
	*key = b.appendLiveKey((*key)[:0])
	if record := r.Get(*key); record != nil {
		return decodeLive(record), true
	}
	return LivePeriod{Start: b.Period.Start}, false
}

// LiveIn is Live for another period.
func (b *Board) LiveIn(r store.Reader, p schedule.Period) (LivePeriod, bool) {
	other := b.In(p)
	return other.Live(r)
}

// SaveLive stores the record of b's period.
func (b *Board) SaveLive(tx store.Tx, live LivePeriod) {
	record := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(nil, uint64(live.Start)), live.PartitionSeals)
	if record = append(record, 0); live.Sealed {
		record[12] = 1
	}
	tx.Put(b.liveKey(), record)
}

// MarkLive records that b's period has entries.
func (b *Board) MarkLive(tx store.Tx) {
	if live, ok := b.Live(tx); !ok {
		b.SaveLive(tx, live)
	}
}

// DeleteLive records that b's period is now read from its archive.
func (b *Board) DeleteLive(tx store.Tx) { tx.Delete(b.liveKey()) }

// OpenStarts returns the starts of the periods that have had entries and are not sealed,
// oldest first. There may be thousands, and few callers need the Period of each.
func (b *Board) OpenStarts(r store.Reader) (starts []int64) {
	for _, pair := range b.livePairs(r) {
		if live := decodeLive(pair.Value); !live.Sealed {
			starts = append(starts, live.Start)
		}
	}
	slices.Sort(starts)
	return starts
}

// LivePeriods returns the periods whose entries are in live tables, sealed or not. A board that is not Timed has one.
func (b *Board) LivePeriods(r store.Reader) (periods []schedule.Period) {
	if !b.Timed {
		return []schedule.Period{b.Lifetime}
	}
	for _, pair := range b.livePairs(r) {
		p, _ := b.PeriodAt(decodeLive(pair.Value).Start)
		periods = append(periods, p)
	}
	return periods
}

// Sealed reports whether b's period has been sealed as a whole.
func (b *Board) Sealed(r store.Reader) bool {
	if !b.Timed {
		return false
	}
	live, isLive := b.Live(r)
	return live.Sealed || !isLive && (b.Period.End <= b.State(r).ForgottenUntil || b.Seal(r, "") != nil)
}

// PeriodsAt returns the period that holds each moment.
func (b *Board) PeriodsAt(moments []int64) []schedule.Period {
	periods := make([]schedule.Period, len(moments))
	for i, moment := range moments {
		periods[i], _ = b.PeriodAt(moment)
	}
	return periods
}

func (b *Board) livePairs(r store.Reader) []store.Pair {
	return r.Scan(b.Key(store.LivePeriods), b.Key(store.LivePeriods).PrefixEnd(), store.MaxSpan)
}

// Named returns the period with an id, if it is the present or previous one, has had entries or is sealed.
func (b *Board) Named(r store.Reader, id string) (schedule.Period, bool) {
	if previous, ok := b.Previous(); ok && id == previous.ID {
		return previous, true
	}
	if id == b.PeriodName(b.Period.ID) {
		return b.Period, true
	}
	named := b.In(schedule.Period{ID: id})
	if live, ok := named.Live(r); ok && !live.Sealed {
		return b.PeriodAt(live.Start)
	}
	if seal := named.Seal(r, ""); seal != nil {
		return seal.Period, true
	}
	return schedule.Period{}, false
}

// Previous returns the period before b's, if there is one.
func (b *Board) Previous() (schedule.Period, bool) {
	if b.Timeline == nil || b.Period.Start == schedule.Always {
		return schedule.Period{}, false
	}
	return b.Timeline.Before(b.Period)
}

// HoldsData reports whether b has entries, or has had any that it still shows.
func (b *Board) HoldsData(r store.Reader) bool {
	holds := len(b.Tables(r, 1)) > 0
	for _, space := range []store.Space{store.LivePeriods, store.Seals, store.Snapshots, store.Held} {
		holds = hasKeys(r, b.Key(space)) || holds
	}
	return holds
}

// JobID names a job of b's. Its parts are ids, of which only the last may hold a colon.
func (b *Board) JobID(kind string, parts ...string) string {
	id := fmt.Sprintf("%s:%x", kind, b.Incarnation)
	for _, part := range parts {
		id += ":" + part
	}
	return id
}
