// Package access decides who a caller is and what they may do: roles, keys,
// player tokens and request limits.
package access

// Role is how far a caller is trusted. Each may do all that those before it may.
type Role uint8

// The roles. Keys have one of the last three.
const (
	// Anonymous reads the standings of public boards.
	Anonymous Role = iota
	// Player is a game client with a token, which reads standings and what is its own.
	Player
	// Reader reads boards and players.
	Reader
	// Writer is a game server, which submits scores and keeps players' data.
	Writer
	// Admin defines, closes and deletes boards, and runs the server.
	Admin
)

var roleNames = [...]string{"anonymous", "player", "reader", "writer", "admin"}

func (r Role) String() string { return roleNames[r] }

var errRole = invalid("role must be reader, writer or admin")

// ParseRole reads the role of a key.
func ParseRole(name string) (Role, error) {
	for role := Reader; role <= Admin; role++ {
		if name == role.String() {
			return role, nil
		}
	}
	return Anonymous, errRole
}
