package catalog

import (
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// A board is held for as long as its record names a Successor. HeldUntil only
// tells Reclaim when to presume the builder dead, so no result depends on the
// nodes' clocks agreeing.

// CheckIdle refuses a change to a board that is about to be replaced, which would be lost.
func (b *Board) CheckIdle() error {
	if b.Successor == 0 {
		return nil
	}
	return problem.New(problem.Unavailable, "board %q is being replaced by a command on the Redis port: try again shortly", b.ID)
}

// Release gives up b's successor, with the rows that it has so far.
func (b *Board) Release(tx store.Tx) error {
	tx.DropBoard(b.Successor)
	b.Successor, b.HeldUntil = 0, 0
	return b.Save(tx)
}

// due is when Reclaim has work to do on b, or 0.
func (b *Board) due() int64 {
	if b.Successor != 0 {
		return b.HeldUntil
	}
	return b.ExpiresAt
}

// Reclaim removes what has outlived its time of a board that the expiry index lists as due.
func Reclaim(tx store.Tx, id string) error {
	b, err := Lookup(tx, id)
	switch {
	case b.Rules == nil:
		return err
	case b.Successor != 0:
		return b.Release(tx)
	}
	b.Delete(tx)
	return nil
}
