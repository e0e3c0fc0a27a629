package segment

import (
	"bytes"
	"encoding/binary"

	"github.com/laurel/laurel/internal/store"
)

// earliestKey holds a time that no expiry is before, and is absent only if there
// is none. So asking whether any is due costs one look-up, and no scan has to pass
// over what the store still holds of all the expiries that were ever deleted.
var earliestKey = store.SegmentExpiries.Key()

func expiryAt(when int64) store.Key { return store.SegmentExpiries.Key().Uint(uint64(when)) }

func expiryKey(name string, m Member) store.Key {
	return append(expiryAt(m.ExpiresAt).Part([]byte(name)), m.ID...)
}

func parseExpiry(key store.Key) (name string, m Member) {
	segment, player, _ := bytes.Cut(key[1+8:], []byte{0})
	return string(segment), Member{ID: player, ExpiresAt: int64(binary.BigEndian.Uint64(key[1:]))}
}

func schedule(tx store.Tx, name string, m Member) {
	if m.ExpiresAt == 0 {
		return
	}
	tx.Put(expiryKey(name, m), store.Present)
	if earliest := decode(tx.Get(earliestKey)); earliest == 0 || m.ExpiresAt < earliest {
		tx.Put(earliestKey, encode(m.ExpiresAt))
	}
}

func unschedule(tx store.Tx, name string, m Member) {
	if m.ExpiresAt != 0 {
		tx.Delete(expiryKey(name, m))
	}
}

// MayBeDue returns false only if no stored member has expired at now.
func MayBeDue(r store.Reader, now int64) bool {
	earliest := decode(r.Get(earliestKey))
	return earliest != 0 && earliest <= now
}

// Expire removes up to limit members who have expired, of any segments.
func (e Editor) Expire(limit int) {
	if !MayBeDue(e.Tx, e.Now) {
		return
	}
	for i, pair := range e.Tx.Scan(expiryAt(decode(e.Tx.Get(earliestKey))), earliestKey.PrefixEnd(), limit+1) {
		name, m := parseExpiry(pair.Key)
		if i == limit || m.present(e.Now) {
			e.Tx.Put(earliestKey, encode(m.ExpiresAt))
			return
		}
		e.remove(name, m)
	}
	e.Tx.Delete(earliestKey)
}
