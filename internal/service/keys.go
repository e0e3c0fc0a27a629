package service

import (
	"cmp"
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/keyspace"
	"github.com/laurel/laurel/internal/store"
)

// KeySession is one client's access to boards and profiles as Redis keys. It
// is not for concurrent use.
type KeySession struct {
	// Keys may be used within the function that the session runs.
	Keys keyspace.Keys
	Bulk keyspace.Bulk
	// ReadOnly, unless nil, is the refusal of a command that writes. Keys then has no transaction to write in.
	ReadOnly error

	budget int
	// Made once, so that a run allocates nothing.
	read  func(store.Reader) error
	write func(store.Tx) error
}

// OpenKeys returns a session whose View and Update call run, perhaps several
// times. Prefixes are cut from a key to leave a player's id.
func (s *Service) OpenKeys(c Caller, prefixes []string, run func() error) (*KeySession, error) {
	if err := c.Require(access.Reader); err != nil {
		return nil, err
	}
	k := &KeySession{
		Keys: keyspace.Keys{Caller: c, Prefixes: prefixes, Archives: s.archives},
		Bulk: keyspace.Bulk{Caller: c, Store: s.store, Prefixes: prefixes, Archives: s.archives, Now: s.now},

		ReadOnly: c.Require(access.Writer),
	}
	runOn := func(r store.Reader, tx store.Tx) (err error) {
		k.Keys.Begin(r, tx, s.now(), k.budget)
		defer func() { err = cmp.Or(k.Keys.End(), err) }()
		return run()
	}
	k.read = func(r store.Reader) error { return runOn(r, nil) }
	k.write = func(tx store.Tx) error { return runOn(tx, tx) }
	if k.ReadOnly != nil {
		k.write = func(tx store.Tx) error { return k.read(tx) }
	}
	return k, nil
}

// View runs commands that only read. They may scan budget rows and keys.
func (k *KeySession) View(ctx context.Context, budget int) error {
	k.budget = budget
	return k.Bulk.Store.View(ctx, k.read)
}

// Update runs commands in one transaction. They may copy, combine or scan budget rows and keys.
func (k *KeySession) Update(ctx context.Context, budget int) error {
	k.budget = budget
	return k.Bulk.Store.Update(ctx, k.write)
}

// Reclaim frees the sorted sets and profiles that have expired.
func (s *Service) Reclaim(ctx context.Context) error { return keyspace.Reclaim(ctx, s.store, s.now()) }
