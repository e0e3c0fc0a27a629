package client

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"iter"
	"net/http"
	"net/url"
	"time"
)

// WithRootCAs trusts these authorities, in place of the system's, to vouch for
// the server. It replaces an earlier [WithHTTPClient].
func WithRootCAs(roots *x509.CertPool) Option {
	return func(c *Client) {
		own, transport := *sharedHTTP, sharedHTTP.Transport.(*http.Transport).Clone()
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
		own.Transport, c.http = transport, &own
	}
}

// Role says what a key may do. Each includes those before it.
type Role string

// The roles. Player is that of a token, and no key can have it.
const (
	RolePlayer Role = "player"
	RoleReader Role = "reader"
	RoleWriter Role = "writer"
	RoleAdmin  Role = "admin"
)

// KeySpec describes a key to create.
type KeySpec struct {
	// Name is unique, and stands for the key in the audit log.
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Boards limits the key to ids that fit these patterns, in which * stands for any text. Nil means all.
	Boards    []string  `json:"boards,omitzero"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	// Rate, unless 0, is how many requests a second each node takes.
	Rate int `json:"rate,omitempty"`
}

// Key is a key that a server knows.
type Key struct {
	ID string `json:"id"`
	KeySpec
	CreatedAt time.Time `json:"created_at"`
	// OverlapUntil is when the text before the last rotation ends.
	OverlapUntil time.Time `json:"overlap_until,omitzero"`
	// Text is what to give to [New]. Only [Client.CreateKey] and [Client.RotateKey] return it.
	Text string `json:"key,omitempty"`
}

// Keys returns every key, oldest first.
func (c *Client) Keys(ctx context.Context) ([]Key, error) {
	reply, err := call[struct{ Keys []Key }](ctx, c, request{method: http.MethodGet, path: v1("keys")})
	return reply.Keys, err
}

// CreateKey makes a key. The server keeps only a hash of its text.
func (c *Client) CreateKey(ctx context.Context, spec KeySpec) (Key, error) {
	body, err := json.Marshal(spec)
	if err != nil {
		return Key{}, err
	}
	return call[Key](ctx, c, request{method: http.MethodPost, path: v1("keys"), body: body, repeat: ifUnheard})
}

// RotateKey gives a key a new text. The old one holds for overlap more.
func (c *Client) RotateKey(ctx context.Context, idOrName string, overlap time.Duration) (Key, error) {
	return call[Key](ctx, c, request{method: http.MethodPost, path: v1("keys", idOrName, "rotate"), body: durationBody("overlap", overlap), repeat: ifUnheard})
}

// RevokeKey ends a key with its tokens and connections, on every node within a second.
func (c *Client) RevokeKey(ctx context.Context, idOrName string) error {
	return c.remove(ctx, request{method: http.MethodDelete, path: v1("keys", idOrName)})
}

// durationBody leaves a zero duration to the server's default.
func durationBody(name string, d time.Duration) []byte {
	if d == 0 {
		return nil
	}
	return []byte(`{"` + name + `":"` + d.String() + `"}`)
}

// Identity is who a server takes a client to be.
type Identity struct {
	// ID is empty for the server's own admin key, and for a token, which has Member in place of Name.
	ID     string `json:"id,omitempty"`
	Member string `json:"member,omitempty"`
	KeySpec
}

// WhoAmI describes the client's key or token.
func (c *Client) WhoAmI(ctx context.Context) (Identity, error) {
	return call[Identity](ctx, c, request{method: http.MethodGet, path: v1("whoami")})
}

// Token lets a game client read standings and what is one player's own. It is used like a key.
type Token struct {
	Text      string    `json:"token"`
	ExpiresAt time.Time `json:"expires_at"`
}

// IssueToken returns a token for a player. A zero ttl means an hour, and the most is a day.
func (c *Client) IssueToken(ctx context.Context, member string, ttl time.Duration) (Token, error) {
	return call[Token](ctx, c, request{method: http.MethodPost, path: v1("players", member, "tokens"), body: durationBody("ttl", ttl)})
}

// Act is an entry of the audit log.
type Act struct {
	At time.Time `json:"at"`
	// Actor is the name of the key that was used.
	Actor  string `json:"actor"`
	Action string `json:"action"`
	Target string `json:"target"`
	// Member is the player whom the act concerns, until they are erased.
	Member string `json:"member,omitempty"`
	Detail string `json:"detail"`
}

// AuditFilter selects acts. Its zero fields select all.
type AuditFilter struct {
	Actor, Action, Target, Member string
	Since                         time.Time
}

// Audit yields administrative acts, newest first.
func (c *Client) Audit(ctx context.Context, filter AuditFilter) iter.Seq2[Act, error] {
	query := url.Values{}
	setText(query, "actor", filter.Actor)
	setText(query, "action", filter.Action)
	setText(query, "target", filter.Target)
	setText(query, "member", filter.Member)
	if !filter.Since.IsZero() {
		query.Set("since", filter.Since.Format(time.RFC3339Nano))
	}
	return list[Act](ctx, c, request{method: http.MethodGet, path: v1("audit"), query: query}, "entries")
}
