// Package audit keeps the log of administrative acts. An entry commits with its act.
package audit

import (
	"math"

	"github.com/laurel/laurel/internal/store"
)

// Entry says who did what, and when.
type Entry struct {
	// At is in Unix nanoseconds. No two entries have the same.
	At     int64  `json:"at"`
	Actor  string `json:"actor"`
	Action string `json:"action"`
	Target string `json:"target,omitempty"`
	// Member is the player whom the act concerns. No other field may name one.
	Member string `json:"member,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// Add logs an act, at e.At or just after.
func Add(tx store.Tx, e Entry) {
	e.At = tx.Stamp(e.At)
	tx.Put(entryKey(e.At), store.MustJSON(e))
	if e.Member != "" {
		tx.Put(mentions(e.Member).Uint(uint64(e.At)), []byte{1})
	}
}

func entryKey(at int64) store.Key { return store.Audit.Key().Uint(uint64(math.MaxInt64 - at)) }

func mentions(player string) store.Key { return store.AuditMentions.Key().Part([]byte(player)) }
