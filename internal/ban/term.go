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
func Impose(tx store.Tx, b *Ban) (d Digest, fresh bool) {
	d = enrol(tx, []byte(b.Player))
	old := d.Ban(tx)
	if old != nil {
		b.Since = old.Since
		jobs.Cancel(tx, liftJobID(old.Until, d))
	}
	tx.Put(d.key(store.Bans), store.MustJSON(b))
	if b.Until != 0 {
		jobs.Add(tx, liftJobID(b.Until, d), "", b.Until, d)
	}
	return d, old == nil
}

// Hidden is an entry that a ban has taken off a board.
type Hidden struct {
	catalog.Owner
	Period    schedule.Period `json:"period"`
	Partition string          `json:"partition,omitempty"`
	// Rows is the entry's row, or on a rolling board its contributions.
	Rows []byte `json:"rows"`
}

// Hide keeps an entry until d's ban is lifted.
func (d Digest) Hide(tx store.Tx, h *Hidden) {
	tx.Put(d.key(store.HiddenEntries).Uint(h.Incarnation).Part([]byte(h.Period.ID)).Text(h.Partition), store.MustJSON(h))
}

// Lift removes d's ban, which is b, and returns the entries that it hid.
func (d Digest) Lift(tx store.Tx, b *Ban) []*Hidden {
	tx.Delete(d.key(store.Bans))
	jobs.Cancel(tx, liftJobID(b.Until, d))
	return d.takeHidden(tx)
}

func (d Digest) takeHidden(tx store.Tx) (hidden []*Hidden) {
	prefix := d.key(store.HiddenEntries)
	for _, pair := range tx.Scan(prefix, prefix.PrefixEnd(), store.MaxSpan) {
		hidden = append(hidden, store.FromJSON[Hidden](pair.Value))
		tx.Delete(pair.Key)
	}
	return hidden
}
