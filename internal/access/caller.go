package access

import (
	"slices"

	"github.com/laurel/laurel/internal/problem"
)

// Caller is who makes a request. The zero Caller has shown no key.
type Caller struct {
	role Role
	// key is shared, and nil only for the zero Caller. A token has the key that issued it.
	key *Key
	// player is whose token the caller holds.
	player string
}

// Root is the holder of the server's own admin key.
var Root = Caller{role: Admin, key: &Key{Name: "admin"}}

// System returns a writer that is a part of the server.
func System(name string) Caller { return Caller{role: Writer, key: &Key{Name: name}} }

// Role returns how far the caller is trusted.
func (c Caller) Role() Role { return c.role }

// Anonymous reports whether the caller has shown neither a key nor a token.
func (c Caller) Anonymous() bool { return c.role == Anonymous }

// Name names the caller's key in the audit log.
func (c Caller) Name() string { return c.key.Name }

// Confined reports whether the caller's key is only for some boards.
func (c Caller) Confined() bool { return c.key != nil && len(c.key.Boards) > 0 }

// MaySee reports whether a board is among those that the caller's key is for.
func (c Caller) MaySee(boardID string) bool {
	return !c.Confined() || slices.ContainsFunc(c.key.Boards, func(pattern string) bool { return matches(pattern, boardID) })
}

// ErrNoKey refuses a caller who has shown nothing.
var ErrNoKey = problem.New(problem.Unauthenticated, "this request needs a key")

// Reaches checks the role alone, for a door that refuses early.
func (c Caller) Reaches(role Role) error {
	switch {
	case c.role >= role:
		return nil
	case c.role == Anonymous:
		return ErrNoKey
	case c.role == Player:
		return problem.New(problem.Forbidden, "a player token cannot do this: it needs a key with the role %s", role)
	}
	return problem.New(problem.Forbidden, "this needs a key with the role %s, and this key's is %s", role, c.role)
}

// Require allows what is not about one board. An admin of some boards is not an admin of the server.
func (c Caller) Require(role Role) error {
	if err := c.Reaches(role); err != nil || role < Admin || !c.Confined() {
		return err
	}
	return problem.New(problem.Forbidden, "this concerns the whole server, so it needs an admin key that is not limited to some boards")
}

// RequireOn allows what is about one board.
func (c Caller) RequireOn(role Role, boardID string) error {
	if err := c.Reaches(role); err != nil || c.MaySee(boardID) {
		return err
	}
	return problem.New(problem.Forbidden, "board %.255q is not among the boards that this key is for", boardID)
}

// RequireFor is Require for what a player's own token may do as well.
func (c Caller) RequireFor(role Role, player string) error {
	switch {
	case c.role != Player:
		return c.Require(role)
	case c.player != player:
		return problem.New(problem.Forbidden, "this token is another player's")
	}
	return nil
}
