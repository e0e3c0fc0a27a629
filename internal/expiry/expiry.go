// Package expiry indexes keys of the keyed state by the time at which they
// need attention, so that finding what has expired costs only what has.
package expiry

import "github.com/laurel/laurel/internal/store"

const timeLen = 8

func at(when int64) store.Key { return store.Expiries.Key().Uint(uint64(when)) }

// Move changes when a key is due. Times are Unix milliseconds, and 0 is never.
func Move(tx store.Tx, key store.Key, from, to int64) {
	if from == to {
		return
	}
	if from != 0 {
		tx.Delete(append(at(from), key...))
	}
	if to != 0 {
		tx.Put(append(at(to), key...), store.Present)
	}
}

// Due returns the first keys whose time is before now, in Unix milliseconds.
func Due(r store.Reader, now int64, limit int) []store.Key {
	pairs := r.Scan(at(0), at(now), limit)
	keys := make([]store.Key, len(pairs))
	for i, pair := range pairs {
		keys[i] = pair.Key[1+timeLen:]
	}
	return keys
}
