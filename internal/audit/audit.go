// Package audit keeps the log of administrative acts. An entry commits with its act.
package audit

import (
	"encoding/binary"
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
		tx.Put(mentions(e.Member).Uint(uint64(e.At)), store.Present)
	}
}

func entryKey(at int64) store.Key { return store.Audit.Key().Uint(uint64(math.MaxInt64 - at)) }

func mentions(player string) store.Key { return store.AuditMentions.Key().Part([]byte(player)) }

// Expire removes some of the entries that are older than a time, and reports whether more may remain.
func Expire(tx store.Tx, before int64) (more bool) {
	const step = 1_000
	old := store.ScanJSON[Entry](tx, entryKey(max(before, 0)).Next(), store.Audit.Key().PrefixEnd(), step)
	for _, e := range old {
		if tx.Delete(entryKey(e.At)); e.Member != "" {
			tx.Delete(mentions(e.Member).Uint(uint64(e.At)))
		}
	}
	return len(old) == step
}

// Export returns the acts that concern a player, oldest first.
func Export(r store.Reader, player string) []*Entry {
	prefix, entries := mentions(player), []*Entry{}
	for _, mention := range r.Scan(prefix, prefix.PrefixEnd(), store.MaxSpan) {
		at := binary.BigEndian.Uint64(mention.Key[len(prefix):])
		if e := store.GetJSON[Entry](r, entryKey(int64(at))); e != nil {
			entries = append(entries, e)
		}
	}
	return entries
}

// Erase takes a player's id, and the details that may describe them, out of the log. The acts stay.
func Erase(tx store.Tx, player string) {
	for _, e := range Export(tx, player) {
		e.Member, e.Detail = "", ""
		tx.Put(entryKey(e.At), store.MustJSON(e))
		tx.Delete(mentions(player).Uint(uint64(e.At)))
	}
}
