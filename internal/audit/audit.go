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
	// Member is the player whom the act concerns, and Owner the one whose partition Detail names. No other may be named.
	Member string `json:"member,omitempty"`
	Owner  string `json:"owner,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// mentionKeys lead to e from the players whom it names.
func (e *Entry) mentionKeys() (keys []store.Key) {
	for _, player := range []string{e.Member, e.Owner} {
		if player != "" {
			keys = append(keys, mentions(player).Uint(uint64(e.At)))
		}
	}
	return keys
}

// Add logs an act, at e.At or just after.
func Add(tx store.Tx, e Entry) {
	e.At = tx.Stamp(e.At)
	tx.Put(entryKey(e.At), store.MustJSON(e))
	for _, key := range e.mentionKeys() {
		tx.Put(key, store.Present)
	}
}

func entryKey(at int64) store.Key { return store.Audit.Key().Uint(uint64(math.MaxInt64 - at)) }

func mentions(player string) store.Key { return store.AuditMentions.Key().Part([]byte(player)) }

// Expire removes some of the entries that are older than a time, and reports whether more may remain.
func Expire(tx store.Tx, before int64) (more bool) {
	const step = 1_000
	old := store.ScanJSON[Entry](tx, entryKey(max(before, 0)).Next(), store.Audit.Key().PrefixEnd(), step)
	for _, e := range old {
		tx.Delete(entryKey(e.At))
		for _, key := range e.mentionKeys() {
			tx.Delete(key)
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
		if e.Detail = ""; e.Member == player {
			e.Member = ""
		}
		if e.Owner == player {
			e.Owner = ""
		}
		tx.Put(entryKey(e.At), store.MustJSON(e))
		tx.Delete(mentions(player).Uint(uint64(e.At)))
	}
}
