package service

import (
	"cmp"
	"context"
	"net/netip"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// Authenticate returns the caller that a key or a player token belongs to.
func (s *Service) Authenticate(text []byte) (Caller, error) { return s.keyring.Authenticate(text) }

// Confirm checks that the key of a caller who stays connected still holds.
func (s *Service) Confirm(c Caller) error { return s.keyring.Confirm(c) }

// Admit counts a request against its caller's rate. The address matters only for an anonymous caller.
func (s *Service) Admit(c Caller, from netip.Addr) error { return s.throttle.Admit(c, from) }

// Keys returns every stored key, oldest first.
func (s *Service) Keys(ctx context.Context, c Caller) (keys []*access.Key, err error) {
	err = s.oversee(ctx, c, access.Admin, func(r store.Reader) error {
		keys = access.Keys(r)
		return nil
	})
	return keys, err
}

// CreateKey stores a new key. Its text is returned here and never again.
func (s *Service) CreateKey(ctx context.Context, c Caller, spec access.Key) (key *access.Key, text string, err error) {
	err = s.changeKeys(ctx, c, func(tx store.Tx) (err error) {
		if key, text, err = access.Create(tx, spec, s.now()); err == nil {
			s.audit(tx, c, "key.create", key.Name, key.Role.String()+" of "+cmp.Or(strings.Join(key.Boards, ", "), "every board"))
		}
		return err
	})
	return key, text, err
}

// RotateKey gives a key a new text. The old one holds for overlap more.
func (s *Service) RotateKey(ctx context.Context, c Caller, idOrName string, overlap time.Duration) (key *access.Key, text string, err error) {
	err = s.changeKeys(ctx, c, func(tx store.Tx) (err error) {
		if key, text, err = access.Rotate(tx, idOrName, overlap, s.now()); err == nil {
			s.audit(tx, c, "key.rotate", key.Name, "overlap "+overlap.String())
		}
		return err
	})
	return key, text, err
}

// RevokeKey ends a key, its tokens and its connections: here at once, and on other nodes within access.Staleness.
func (s *Service) RevokeKey(ctx context.Context, c Caller, idOrName string) error {
	return s.changeKeys(ctx, c, func(tx store.Tx) error {
		key, err := access.Revoke(tx, idOrName, s.now())
		if err == nil {
			s.audit(tx, c, "key.revoke", key.Name, "")
		}
		return err
	})
}

func (s *Service) changeKeys(ctx context.Context, c Caller, change func(store.Tx) error) error {
	err := s.administer(ctx, c, access.Admin, change)
	if err == nil {
		// The change stands, and its answer may hold a text that is shown only once.
		// If this fails, the keyring goes stale and refuses stored keys until it can read them.
		_ = s.keyring.Refresh()
	}
	return err
}

// IssueToken returns a token with which a game client acts as a player, and when it expires.
func (s *Service) IssueToken(ctx context.Context, c Caller, player string, ttl time.Duration) (token string, expiresAt time.Time, err error) {
	if err = cmp.Or(c.Require(access.Writer), board.CheckID("player", player)); err == nil && ttl > limit.TokenTime {
		err = problem.New(problem.Invalid, "ttl is %v: the limit is %v", ttl, limit.TokenTime)
	}
	if err != nil {
		return "", expiresAt, err
	}
	return s.keyring.Issue(ctx, c, player, ttl)
}
