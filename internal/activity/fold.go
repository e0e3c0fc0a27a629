package activity

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/laurel/laurel/internal/store"
)

// ledger says how far folding has come.
type ledger struct {
	// Folded is the stamp of the last notes taken. Scans start after it, clear of the deleted ones.
	Folded int64 `json:"folded"`
	// Players is the next free number. Numbers are never used again.
	Players uint32 `json:"players"`
}

var ledgerKey = store.Settings.Key().Text("activity-ledger")

func ledgerOf(r store.Reader) ledger {
	if l := store.GetJSON[ledger](r, ledgerKey); l != nil {
		return *l
	}
	return ledger{}
}

func (l ledger) waiting(r store.Reader, records int) []store.Pair {
	return r.Scan(store.OutboxKey(l.Folded+1), store.Outbox.Key().PrefixEnd(), records)
}

func numberKey(player []byte) store.Key { return append(store.PlayerNumbers.Key(), player...) }

func numberOf(r store.Reader, player []byte) (number uint32, found bool) {
	if value := r.Get(numberKey(player)); value != nil {
		return binary.BigEndian.Uint32(value), true
	}
	return 0, false
}

// stepNotes is about how many notes one transaction folds, while other writes wait.
const stepNotes = 1024

// Fold takes all the notes that were committed before the call out of the outbox, and
// rests between its steps. It writes nothing if there are none. Any number may run at once.
func Fold(ctx context.Context, st store.Store, rest time.Duration) error {
	var more bool
	err := st.View(ctx, func(r store.Reader) error {
		more = len(ledgerOf(r).waiting(r, 1)) > 0
		return nil
	})
	// Without an end that is fixed at the start, busy writers could keep it going for ever.
	var end int64
	for records := 16; more && err == nil; {
		var s step
		err = st.Update(ctx, func(tx store.Tx) error {
			s = fold(tx, records)
			return nil
		})
		if end == 0 {
			end = s.stamp
		}
		if more = !s.drained && s.Folded < end; more {
			// A record holds one note or hundreds, so the next step goes by this one.
			records = min(s.records*stepNotes/max(s.notes, 1)+1, stepNotes)
			time.Sleep(rest)
		}
	}
	return err
}

// step is what one transaction of Fold did.
type step struct {
	ledger
	records, notes int
	drained        bool
	// stamp is later than that of every record in the outbox.
	stamp int64
}

func fold(tx store.Tx, records int) step {
	s := step{ledger: ledgerOf(tx), stamp: tx.Stamp(0)}
	waiting := s.waiting(tx, records)
	active := map[Day][]uint32{}
	for ; s.records < len(waiting) && s.notes < stepNotes; s.records++ {
		record := waiting[s.records]
		for tag, player := range store.Notes(record.Value) {
			if s.notes++; tag&erasure != 0 {
				tx.Delete(numberKey(player))
				continue
			}
			day := FromOrdinal(uint32(tag))
			active[day] = append(active[day], s.enrol(tx, player))
		}
		tx.Delete(record.Key)
		s.Folded = int64(binary.BigEndian.Uint64(record.Key[1:]))
	}
	for day, numbers := range active {
		mark(tx, day, numbers)
	}
	tx.Put(ledgerKey, store.MustJSON(s.ledger))
	s.drained = s.records == len(waiting) && len(waiting) < records
	return s
}

// enrol returns a player's number, and gives them the next if they have none.
func (l *ledger) enrol(tx store.Tx, player []byte) uint32 {
	number, found := numberOf(tx, player)
	if !found {
		number = l.Players
		l.Players++
		tx.Put(numberKey(player), binary.BigEndian.AppendUint32(nil, number))
	}
	return number
}
