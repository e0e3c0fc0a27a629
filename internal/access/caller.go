package access

import (
	"context"
	"slices"

	"github.com/laurel/laurel/internal/problem"
)

// Caller is who makes a request. The zero Caller has shown no key.
type Caller struct {
	role Role
	// grant is nil only for the zero Caller. A token has the grant that issued it.
	grant *grant
	// player is whose token the caller holds, and expiresAt when that ends.
	player    string
	expiresAt int64
}

// rootName names the server's own admin key.
const rootName = "admin"

// Root is the holder of that key.
var Root = Caller{role: Admin, grant: lastingGrant(rootName)}

// System returns a writer that is a part of the server.
func System(name string) Caller { return Caller{role: Writer, grant: lastingGrant(name)} }

// Describe returns the caller's key, or for a token one that is named after its player.
func (c Caller) Describe() Key {
	if c.role == Player {
		return Key{Name: c.player, Role: Player, ExpiresAt: c.expiresAt}
	}
	key := *c.grant.key
	key.Role = c.role
	if until := c.grant.until.Load(); until != never {
		key.ExpiresAt = until
	}
	return key
}

// OnEnd calls end when the caller's key expires or is revoked, unless stop is called first.
func (c Caller) OnEnd(end func()) (stop func() bool) {
	if !c.grant.stored() {
		return func() bool { return true }
	}
	return context.AfterFunc(c.grant.ctx, end)
}

// Metered reports whether the caller holds a key that has a rate.
func (c Caller) Metered() bool { return c.role >= Reader && c.grant.limiter != nil }

// Role returns how far the caller is trusted.
func (c Caller) Role() Role { return c.role }

// Anonymous reports whether the caller has shown neither a key nor a token.
func (c Caller) Anonymous() bool { return c.role == Anonymous }

// Name names the caller's key in the audit log.
func (c Caller) Name() string { return c.grant.key.Name }

// Confined reports whether the caller's key is only for some boards.
func (c Caller) Confined() bool { return c.grant != nil && len(c.grant.key.Boards) > 0 }

// MaySee reports whether a board is among those that the caller's key is for.
func (c Caller) MaySee(boardID string) bool {
	return !c.Confined() || slices.ContainsFunc(c.grant.key.Boards, func(pattern string) bool { return matches(pattern, boardID) })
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
