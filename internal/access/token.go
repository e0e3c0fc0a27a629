package access

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// tokenPrefix starts every JWT: it is {" in base64.
const tokenPrefix = "eyJ"

var tokenSecretKey = store.Settings.Key().Text("token-secret")

var (
	errBadToken     = problem.New(problem.Unauthenticated, "the token is not valid on this server: get a new one")
	errTokenExpired = problem.New(problem.Unauthenticated, "the token has expired: get a new one")
)

// Issue returns a token for a player, and when it expires. The token names c's
// key, so it is for the same boards and ends with it.
func (k *Keyring) Issue(ctx context.Context, c Caller, player string, ttl time.Duration) (token string, expiresAt time.Time, err error) {
	if k.grants.Load().tokenSecret == nil {
		if err := k.makeSecret(ctx); err != nil {
			return "", expiresAt, err
		}
	}
	expiry := jwt.NewNumericDate(time.Unix(0, min(k.now()+int64(ttl), c.grant.until.Load())))
	claims := jwt.RegisteredClaims{Issuer: c.grant.name, Subject: player, ExpiresAt: expiry}
	token, err = jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(k.signingKey(c.grant))
	return token, expiry.UTC(), err
}

func (k *Keyring) makeSecret(ctx context.Context) error {
	err := k.store.Update(ctx, func(tx store.Tx) error {
		if tx.Get(tokenSecretKey) == nil {
			tx.Put(tokenSecretKey, []byte(rand.Text()))
			revise(tx, k.now())
		}
		return nil
	})
	if err != nil {
		return err
	}
	return k.Refresh()
}

// signingKey depends on the issuer's text, so a change of the server's own admin key ends its tokens too.
func (k *Keyring) signingKey(issuer *grant) []byte {
	hash := issuer.hash
	if issuer == Root.grant {
		hash = k.rootHash
	}
	mac := hmac.New(sha256.New, k.grants.Load().tokenSecret)
	mac.Write(hash[:])
	return mac.Sum(nil)
}

// holderOf returns the player whose token has a text and hash.
func (k *Keyring) holderOf(token []byte, hash digest) (c Caller, err error) {
	known := k.grants.Load().tokens
	c, passed := known.Get(hash)
	if !passed {
		if c, err = k.verify(string(token)); err != nil {
			return Caller{}, err
		}
		known.Add(hash, c)
	}
	return k.confirmed(c)
}

func (k *Keyring) verify(token string) (Caller, error) {
	var claims jwt.RegisteredClaims
	var issuer *grant
	var unchecked error
	signingKey := func(*jwt.Token) (any, error) {
		if issuer = k.issuer(claims.Issuer); issuer == nil {
			unchecked = k.Refresh()
			issuer = k.issuer(claims.Issuer)
		}
		if issuer == nil {
			return nil, errBadToken
		}
		return k.signingKey(issuer), nil
	}
	_, err := jwt.ParseWithClaims(token, &claims, signingKey,
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}),
		jwt.WithStrictDecoding(),
		jwt.WithExpirationRequired(),
		jwt.WithTimeFunc(func() time.Time { return time.Unix(0, k.now()) }))
	switch {
	case unchecked != nil:
		return Caller{}, unchecked
	case errors.Is(err, jwt.ErrTokenExpired):
		return Caller{}, errTokenExpired
	case err != nil:
		return Caller{}, errBadToken
	}
	return Caller{role: Player, grant: issuer, player: claims.Subject, expiresAt: claims.ExpiresAt.UnixNano()}, nil
}

// issuer returns the grant of a name, or nil if this node knows of no token that it could have issued.
func (k *Keyring) issuer(name string) *grant {
	switch known := k.grants.Load(); {
	case known.tokenSecret == nil:
		return nil
	case name == rootName:
		return Root.grant
	default:
		return known.byName[name]
	}
}
