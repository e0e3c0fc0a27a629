package guard

import (
	"fmt"
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// A held or flagged score is stored under its board and serial, and listed in
// its member's docket. A held one also has a key that keeps its period in review.

// docket lists a member's scores that wait for review on a board, oldest first.
type docket struct {
	Held    []uint64 `json:"held,omitempty"`
	Flagged []uint64 `json:"flagged,omitempty"`
}

func reviewKey(incarnation, serial uint64) store.Key {
	return store.Reviews.Key().Uint(incarnation).Uint(serial)
}

func docketKey(b *catalog.Board, member []byte) store.Key {
	return b.Key(store.MemberReviews).Part(member)
}

func docketOf(r store.Reader, b *catalog.Board, member []byte) *docket {
	if d := store.GetJSON[docket](r, docketKey(b, member)); d != nil {
		return d
	}
	return new(docket)
}

func (a *Anomaly) heldKey(b *catalog.Board) store.Key {
	in := a.In(b)
	return in.HeldKey(a.Partition).Uint(a.Serial)
}

// CheckRoom refuses to hold another of a member's scores once the most are held.
func CheckRoom(r store.Reader, b *catalog.Board, member []byte) error {
	if len(docketOf(r, b, member).Held) >= limit.Reviews {
		return problem.New(problem.Anomaly, "the score is suspicious, and this member has %d held already, which is the limit: an admin must review them", limit.Reviews)
	}
	return nil
}

// Enqueue stores a held or flagged score of b's period for review. A member's oldest flag gives way if they have the most.
func (a *Anomaly) Enqueue(tx store.Tx, b *catalog.Board) {
	d := docketOf(tx, b, a.Member)
	if a.Reaction == board.Hold {
		d.Held = append(d.Held, a.Serial)
		if tx.Put(a.heldKey(b), store.Present); b.Timed {
			b.MarkLive(tx) // so that the period comes to be reviewed even if it has no entry
		}
	} else if d.Flagged = append(d.Flagged, a.Serial); len(d.Flagged) > limit.Reviews {
		tx.Delete(reviewKey(b.Incarnation, d.Flagged[0]))
		d.Flagged = d.Flagged[1:]
	}
	tx.Put(reviewKey(b.Incarnation, a.Serial), store.MustJSON(a))
	tx.Put(docketKey(b, a.Member), store.MustJSON(d))
}

// Dequeue undoes Enqueue. The caller then lets the closing of a's period go on.
func (a *Anomaly) Dequeue(tx store.Tx, b *catalog.Board) {
	tx.Delete(reviewKey(b.Incarnation, a.Serial))
	if a.Reaction == board.Hold {
		tx.Delete(a.heldKey(b))
	}
	d, this := docketOf(tx, b, a.Member), func(serial uint64) bool { return serial == a.Serial }
	if d.Held, d.Flagged = slices.DeleteFunc(d.Held, this), slices.DeleteFunc(d.Flagged, this); len(d.Held)+len(d.Flagged) > 0 {
		tx.Put(docketKey(b, a.Member), store.MustJSON(d))
	} else {
		tx.Delete(docketKey(b, a.Member))
	}
}

// ParseID returns an anomaly that has nothing but an id.
func ParseID(id string) (named *Anomaly, ok bool) {
	named = new(Anomaly)
	_, err := fmt.Sscanf(id, idFormat, &named.Incarnation, &named.Serial)
	return named, err == nil && named.ID() == id
}

// Find returns the queued anomaly with an id, or nil. Its board may have been deleted.
func Find(r store.Reader, id string) *Anomaly {
	named, ok := ParseID(id)
	if !ok {
		return nil
	}
	return store.GetJSON[Anomaly](r, reviewKey(named.Incarnation, named.Serial))
}

// Queued returns the first anomalies after another in b's queue, oldest first. For a
// nil b it goes through all queues, and so may meet those of boards that have been deleted.
func Queued(r store.Reader, b *catalog.Board, after *Anomaly, most int) []*Anomaly {
	if b == nil {
		return store.ScanJSON[Anomaly](r, reviewKey(after.Incarnation, after.Serial).Next(), store.Reviews.Key().PrefixEnd(), most)
	}
	return store.ScanJSON[Anomaly](r, reviewKey(b.Incarnation, after.Serial).Next(), b.Key(store.Reviews).PrefixEnd(), most)
}

// QueuedOf returns a member's anomalies in b's queue.
func QueuedOf(r store.Reader, b *catalog.Board, member []byte) (all []*Anomaly) {
	d := docketOf(r, b, member)
	for _, serial := range append(d.Held, d.Flagged...) {
		if a := store.GetJSON[Anomaly](r, reviewKey(b.Incarnation, serial)); a != nil {
			all = append(all, a)
		}
	}
	return all
}
