package catalog

import (
	"bytes"
	"encoding/json"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// Frozen is an archive with the rules under which it was made, which later changes to the board do not touch.
type Frozen struct {
	Period schedule.Period `json:"period"`
	// Archive has no Serial until it is complete.
	Archive archive.ID      `json:"archive"`
	Total   int             `json:"total"`
	At      int64           `json:"at"`
	Rules   json.RawMessage `json:"rules"`
}

// Freeze describes an archive of b's period that is yet to be written.
func (b *Board) Freeze(shelf uint64, now int64) (Frozen, error) {
	rules := *b.Rules
	rules.Eras, rules.Followers = nil, nil
	text, err := rules.Stored()
	return Frozen{Period: b.Period, Archive: archive.ID{Board: b.Incarnation, Shelf: shelf}, At: now, Rules: text}, err
}

// Compiled returns the frozen rules.
func (f *Frozen) Compiled() (*board.Rules, error) { return compiled.Of(f.Rules) }

// Seal records that a period, or one partition of it, takes no more writes.
type Seal struct {
	Frozen
	Partition string `json:"partition,omitempty"`
	// Partial says that some of the period's partitions have seals of their own.
	Partial bool `json:"partial,omitempty"`
	// Blank says that nothing was ever written to the period.
	Blank bool `json:"blank,omitempty"`
	// InReview is set while held scores keep it from being archived and paid.
	InReview bool `json:"in_review,omitempty"`
	// Settled is set once the rewards are issued and the live tables are gone.
	Settled bool `json:"settled,omitempty"`
}

func (b *Board) sealKey(partition string) store.Key {
	return b.Key(store.Seals).Part([]byte(b.Period.ID)).Text(partition)
}

func (b *Board) sealedKey(start int64) store.Key {
	return b.Key(store.SealedPeriods).Uint(uint64(start) ^ schedule.Never)
}

// Seal returns the seal of a partition of b's period, or for "" that of the period. It may be nil.
func (b *Board) Seal(r store.Reader, partition string) *Seal {
	return store.GetJSON[Seal](r, b.sealKey(partition))
}

// PartitionSeals returns the seals of the single partitions of b's period.
func (b *Board) PartitionSeals(r store.Reader) []*Seal {
	return store.ScanJSON[Seal](r, b.sealKey("").Next(), b.sealKey("").PrefixEnd(), store.MaxSpan)
}

// Seals returns the first seals of all b's periods after a cursor, which starts as nil, and the next cursor if there may be more.
func (b *Board) Seals(r store.Reader, cursor []byte, limit int) (seals []*Seal, next []byte) {
	prefix := b.Key(store.Seals)
	for _, pair := range r.Scan(append(append(b.Key(store.Seals), cursor...), 0), prefix.PrefixEnd(), limit) {
		if seals = append(seals, store.FromJSON[Seal](pair.Value)); len(seals) == limit {
			next = bytes.Clone(pair.Key[len(prefix):])
		}
	}
	return seals, next
}

// SaveSeal stores a seal of b's period.
func (b *Board) SaveSeal(tx store.Tx, seal *Seal) {
	tx.Put(b.sealKey(seal.Partition), store.MustJSON(seal))
	if seal.Partition == "" {
		tx.Put(b.sealedKey(seal.Period.Start), store.MustJSON(seal.Period))
	}
}

// SealedPeriods returns the sealed periods that start before a moment, newest first: up to limit, after skipping some.
func (b *Board) SealedPeriods(r store.Reader, before int64, skip, limit int) (periods []schedule.Period) {
	pairs := r.Scan(b.sealedKey(before).Next(), b.Key(store.SealedPeriods).PrefixEnd(), skip+limit)
	for _, pair := range pairs[min(skip, len(pairs)):] {
		periods = append(periods, *store.FromJSON[schedule.Period](pair.Value))
	}
	return periods
}

// ForgetPeriod removes all that is stored about b's period, which is settled.
func (b *Board) ForgetPeriod(tx store.Tx) {
	// Each discarded range costs the store some work, and short periods can be blank by the thousand.
	if seal := b.Seal(tx, ""); seal != nil && !seal.Blank {
		archive.ID{Board: b.Incarnation, Shelf: b.Shelf()}.DiscardShelf(tx)
		if b.Partitioned() {
			tx.Discard(b.sealKey("").Next(), b.sealKey("").PrefixEnd())
			discard(tx, b.periodKey(store.Partitions))
			discard(tx, b.periodKey(store.Placements))
		}
	}
	tx.Delete(b.sealKey(""))
	tx.Delete(b.sealedKey(b.Period.Start))
	b.UpdateState(tx, func(s *State) {
		s.ForgottenUntil, s.Removals = max(s.ForgottenUntil, b.Period.End), s.Removals+1
		if s.LastPeriod.Period.ID == b.Period.ID {
			s.LastPeriod = Landmark{}
		}
	})
}

// Shelf is where the archives of b's period and its partitions lie.
func (b *Board) Shelf() uint64 { return uint64(b.Period.Start) }

// The shelves of snapshots, and of their directories. No period starts a few nanoseconds into 1970.
const (
	SnapshotShelf  = 1
	DirectoryShelf = 2
)
