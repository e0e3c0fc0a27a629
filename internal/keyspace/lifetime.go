package keyspace

import (
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/sortedset"
)

// What Expiry returns in place of a time.
const (
	NoExpiry = -1
	NoKey    = -2
)

var errNoSuchKey = invalid("no such key")

// claim is find for a command that removes, replaces or expires the key, which a defined board refuses.
func (k *Keys) claim(key []byte) (entry, error) {
	k.opened = k.opened[:0]
	e, err := k.find(key)
	if err == nil && e.defined() {
		err = invalid("%q belongs to the defined board %q, which cannot be deleted, renamed, replaced or expired on this port: "+
			"remove members with ZREMRANGEBYRANK, or delete the board over HTTP", key, e.board.ID)
	}
	return e, err
}

// exists is for an entry that claim returned.
func (e *entry) exists() bool { return e.hash || e.board.Rules != nil }

func (e *entry) expiresAt() int64 {
	if e.hash {
		return e.profile.ExpiresAt
	}
	return e.board.ExpiresAt
}

func (k *Keys) remove(e *entry) {
	if e.hash {
		e.profile.Delete(k.tx)
	} else if e.board.Rules != nil {
		e.board.Delete(k.tx)
	}
}

// Delete removes keys, and counts those that existed.
func (k *Keys) Delete(keys [][]byte) (removed int, err error) {
	for _, key := range keys[1:] { // all are checked before the first is removed
		if _, err := k.claim(key); err != nil {
			return 0, err
		}
	}
	for _, key := range keys {
		e, err := k.claim(key)
		if err != nil {
			return 0, err
		}
		if e.exists() {
			k.remove(&e)
			removed++
		}
	}
	return removed, nil
}

// Rename moves the value at a key, with its expiry. Without replace it leaves an existing target be.
func (k *Keys) Rename(from, to []byte, replace bool) (moved bool, err error) {
	source, err := k.claim(from)
	if err != nil {
		return false, err
	}
	target, err := k.claim(to)
	switch {
	case err != nil:
		return false, err
	case !source.exists():
		return false, errNoSuchKey
	case string(from) == string(to):
		return false, nil
	case source.hash:
		moved = k.copyProfile(&source, &target, replace)
		if moved && source.profile.Player != target.profile.Player {
			k.remove(&source)
		}
		return moved, nil
	case target.exists() && !replace:
		return false, nil
	}
	k.remove(&target)
	for _, e := range ban.Ejections(k.tx, source.board.ID) {
		// The new name may be one that it has passed. An erasure may take the set with its last member.
		k.set.Writer.Eject(e, &source.board)
		if source.board, err = catalog.Lookup(k.tx, source.board.ID); source.board.Rules == nil {
			return true, err
		}
	}
	return true, source.board.Rename(k.tx, string(to))
}

// Expiry returns when a key expires, in Unix milliseconds, or NoExpiry or NoKey.
func (k *Keys) Expiry(key []byte) (int64, error) {
	e, err := k.find(key)
	switch {
	case k.typeOf(&e) == None:
		return NoKey, err
	case e.expiresAt() == 0:
		return NoExpiry, err
	}
	return e.expiresAt(), err
}

// Expire sets when a key expires, in Unix milliseconds, and reports whether it
// did. The conditions are on the present expiry; having none is the greatest.
func (k *Keys) Expire(key []byte, at int64, when sortedset.Conditions) (bool, error) {
	e, err := k.claim(key)
	if err != nil || !e.exists() {
		return false, err
	}
	switch old := e.expiresAt(); {
	case when.IfAbsent && old != 0, when.IfPresent && old == 0:
		return false, nil
	case when.IfGreater && (old == 0 || at <= old), when.IfLess && old != 0 && at >= old:
		return false, nil
	case at <= k.Now():
		k.remove(&e)
		return true, nil
	case at == old:
		return true, nil // many clients repeat EXPIREAT with every write
	}
	return true, k.setExpiry(&e, at)
}

// Persist removes a key's expiry, and reports whether it had one.
func (k *Keys) Persist(key []byte) (bool, error) {
	k.opened = k.opened[:0]
	e, err := k.find(key)
	if err != nil || e.expiresAt() == 0 {
		return false, err
	}
	return true, k.setExpiry(&e, 0)
}

func (k *Keys) setExpiry(e *entry, at int64) error {
	if e.hash {
		e.profile.ExpiresAt = at
		e.profile.Save(k.tx)
		return nil
	}
	e.board.ExpiresAt = at
	return e.board.Save(k.tx)
}
