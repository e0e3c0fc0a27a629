package ban

import (
	"fmt"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// LiftJob is the kind of job that ends a timed ban. Its payload is a Digest.
const LiftJob = "unban"

// The ids of these jobs sort by the ends of their bans.
func liftJobID(until int64, d Digest) string { return fmt.Sprintf("%s:%016x:%s", LiftJob, until, d) }

// Overdue reports whether a ban that ended before a moment is still to be lifted.
func Overdue(r store.Reader, moment int64) bool {
	first := jobs.First(r, LiftJob+":")
	return first != nil && first.ID < liftJobID(max(moment, 0), "")
}

// Impose stores b in place of any ban that its player has, whose start it keeps. It reports whether the ban is new.
func Impose(tx store.Tx, b *Ban) (fresh bool) {
	d := enrol(tx, []byte(b.Player))
	old := d.Ban(tx)
	if old != nil {
		b.Since = old.Since
		jobs.Cancel(tx, liftJobID(old.Until, d))
	}
	tx.Put(d.key(store.Bans), store.MustJSON(b))
	if b.Until != 0 {
		jobs.Add(tx, liftJobID(b.Until, d), "", b.Until, d)
	}
	return old == nil
}

// Hidden is an entry that a ban has taken off a board.
type Hidden struct {
	catalog.Owner
	Period    schedule.Period `json:"period"`
	Partition string          `json:"partition,omitempty"`
	// Rows is the entry's row, or on a rolling board its contributions.
	Rows  []byte `json:"rows"`
	Stamp int64  `json:"stamp"`
}

// Hide keeps an entry until d's ban is lifted.
func (d Digest) Hide(tx store.Tx, h *Hidden) {
	tx.Put(d.hiddenKey(h.Incarnation, h.Period).Part([]byte(h.Partition)), store.MustJSON(h))
}

func (d Digest) hiddenKey(incarnation uint64, p schedule.Period) store.Key {
	return d.key(store.HiddenEntries).Uint(incarnation).Part([]byte(p.ID))
}

// Forfeit removes a banned player's entry in a partition of b's period, or for "" in all, and reports whether there was one.
func Forfeit(tx store.Tx, b *catalog.Board, partition string, player []byte) bool {
	d := DigestOf(tx, player)
	prefix := d.hiddenKey(b.Incarnation, b.Period)
	if partition != "" {
		prefix = prefix.Part([]byte(partition))
	}
	return d != "" && len(take(tx, prefix)) > 0
}

func wipeKey(b *catalog.Board, partition string) store.Key {
	return b.Key(store.Wipes).Part([]byte(b.Period.ID)).Text(partition)
}

// NoteWipe keeps the entries that are hidden from a partition of b's period from coming back.
func NoteWipe(tx store.Tx, b *catalog.Board, partition string, now int64) {
	if !b.SortedSet && len(tx.Scan(store.HiddenEntries.Key(), store.HiddenEntries.Key().PrefixEnd(), 1)) > 0 {
		tx.Put(wipeKey(b, partition), store.MustJSON(tx.Stamp(now)))
	}
}

// ForgetWipe removes the note of a partition whose player is being erased. The erasure stands in for it.
func ForgetWipe(tx store.Tx, b *catalog.Board, player string) { tx.Delete(wipeKey(b, player)) }

// WipedSince reports whether the partition of an entry of b's period was wiped, or erased with its player, while the entry was hidden.
func WipedSince(r store.Reader, b *catalog.Board, h *Hidden) bool {
	if b.PlayerPartitions && DigestOf(r, []byte(h.Partition)).erasedSince(r, h.Stamp) {
		return true
	}
	wiped := store.GetJSON[int64](r, wipeKey(b, h.Partition))
	return wiped != nil && *wiped > h.Stamp
}

// Lift removes d's ban, which is b, and returns the entries that it hid.
func (d Digest) Lift(tx store.Tx, b *Ban) []*Hidden {
	tx.Delete(d.key(store.Bans))
	jobs.Cancel(tx, liftJobID(b.Until, d))
	jobs.Cancel(tx, d.EjectJobID(false))
	return take(tx, d.key(store.HiddenEntries))
}

// HiddenOf returns the entries that a player's ban hides.
func HiddenOf(r store.Reader, player []byte) []*Hidden {
	d := DigestOf(r, player)
	if d == "" {
		return nil
	}
	return store.ScanJSON[Hidden](r, d.key(store.HiddenEntries), d.key(store.HiddenEntries).PrefixEnd(), store.MaxSpan)
}

func take(tx store.Tx, prefix store.Key) (hidden []*Hidden) {
	for _, pair := range tx.Scan(prefix, prefix.PrefixEnd(), store.MaxSpan) {
		hidden = append(hidden, store.FromJSON[Hidden](pair.Value))
		tx.Delete(pair.Key)
	}
	return hidden
}
