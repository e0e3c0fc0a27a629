package keyspace

import (
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/profile"
)

func (k *Keys) openHash(key []byte) (entry, profile.Fields, error) {
	k.opened = k.opened[:0]
	e, err := k.find(key)
	switch {
	case err != nil:
		return e, nil, err
	case e.board.Rules != nil:
		return e, nil, ErrWrongType
	}
	if err := board.CheckID("player", e.profile.Player); err != nil {
		return e, nil, err
	}
	fields, err := profile.Split(e.profile.Object)
	return e, fields, err
}

// Fields returns the profile of the player whom a key names.
func (k *Keys) Fields(key []byte) (profile.Fields, error) {
	_, fields, err := k.openHash(key)
	return fields, err
}

// SetFields takes names and values in turn, and counts the fields that are new.
func (k *Keys) SetFields(key []byte, pairs [][]byte) (added int, err error) {
	e, fields, err := k.openHash(key)
	before := len(fields)
	for i := 0; err == nil && i < len(pairs); i += 2 {
		err = fields.Set(pairs[i], pairs[i+1])
	}
	if err != nil {
		return 0, err
	}
	e.profile.Named, e.profile.KeyPrefix = true, e.prefix
	return len(fields) - before, k.saveFields(&e, fields)
}

// DeleteFields counts the fields that it removes. A profile goes with its last field.
func (k *Keys) DeleteFields(key []byte, names [][]byte) (removed int, err error) {
	e, fields, err := k.openHash(key)
	for _, name := range names {
		if i := fields.Index(name); i >= 0 {
			fields = slices.Delete(fields, i, i+1)
			removed++
		}
	}
	if err != nil || removed == 0 {
		return 0, err
	}
	return removed, k.saveFields(&e, fields)
}

func (k *Keys) saveFields(e *entry, fields profile.Fields) (err error) {
	if e.profile.Object, err = fields.Join(); err == nil {
		e.profile.Save(k.tx)
	}
	return err
}

// copyProfile gives the target's player the source's profile and expiry, and reports whether it did.
func (k *Keys) copyProfile(source, target *entry, replace bool) bool {
	if !replace && (target.exists() || target.profile.Object != nil) {
		return false
	}
	if target.board.Rules != nil {
		target.board.Delete(k.tx)
		k.findProfile(target)
	}
	p := &target.profile
	p.Object, p.ExpiresAt, p.Named, p.KeyPrefix = source.profile.Object, source.profile.ExpiresAt, true, target.prefix
	p.Save(k.tx)
	return true
}
