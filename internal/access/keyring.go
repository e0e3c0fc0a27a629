package access

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"sync"
	"sync/atomic"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

const (
	// Staleness is the longest that a node goes on taking a key that another node has revoked.
	Staleness = time.Second
	// watchEvery leaves time for a slow reading, so that requests seldom wait for one.
	watchEvery = Staleness / 4

	readTimeout = 5 * time.Second
)

var (
	errUnknown = problem.New(problem.Unauthenticated, "the key is not valid on this server")
	errEnded   = problem.New(problem.Unauthenticated, "the key has expired or been revoked: use another")
)

// Keyring is a node's copy of the keys, so that a request costs no read of the
// store. It never takes a stored key on a reading older than Staleness, and
// never refuses one on a reading older than the request.
type Keyring struct {
	store    store.Store
	now      func() int64
	rootHash digest
	// epoch starts the monotonic times below, which no setting of the clock moves.
	epoch time.Time

	grants atomic.Pointer[grants]
	// readAt is when the last good reading began.
	readAt atomic.Int64

	// mu is held for a reading. triedAt is when the last one began, and failure is how it ended.
	mu      sync.Mutex
	triedAt time.Duration
	failure error
}

// NewKeyring returns the keyring of a store and of the server's own admin key. It reads nothing yet.
func NewKeyring(st store.Store, adminKey string, now func() int64) *Keyring {
	k := &Keyring{store: st, now: now, rootHash: sha256.Sum256([]byte(adminKey)), epoch: time.Now()}
	k.grants.Store(newGrants())
	return k
}

// Authenticate returns the caller that a key or a player token belongs to.
func (k *Keyring) Authenticate(text []byte) (Caller, error) {
	hash := sha256.Sum256(text)
	switch {
	case subtle.ConstantTimeCompare(hash[:], k.rootHash[:]) == 1:
		return Root, nil
	case bytes.HasPrefix(text, []byte(tokenPrefix)):
		return k.holderOf(text, hash)
	case !bytes.HasPrefix(text, []byte(keyPrefix)):
		return Caller{}, errUnknown
	}
	g := k.grants.Load().byHash[hash]
	if g == nil {
		if err := k.Refresh(); err != nil {
			return Caller{}, err
		}
		if g = k.grants.Load().byHash[hash]; g == nil {
			return Caller{}, errUnknown
		}
	}
	return k.confirmed(Caller{role: g.key.Role, grant: g})
}

func (k *Keyring) confirmed(c Caller) (Caller, error) {
	if err := k.Confirm(c); err != nil {
		return Caller{}, err
	}
	return c, nil
}

// Confirm checks that the key or token with which a caller was authenticated still holds.
func (k *Keyring) Confirm(c Caller) error {
	if c.role == Player && c.expiresAt <= k.now() {
		return errTokenExpired
	}
	if c.Anonymous() || !c.grant.stored() {
		return nil
	}
	if oldest := time.Since(k.epoch) - Staleness; time.Duration(k.readAt.Load()) < oldest {
		if err := k.readSince(oldest); err != nil {
			return err
		}
	}
	if until := c.grant.until.Load(); until != never && until <= k.now() {
		return errEnded
	}
	return nil
}

// Watch ends what expires or is revoked on another node, until ctx ends. While the node knows no key, it reads nothing.
func (k *Keyring) Watch(ctx context.Context) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if known := k.grants.Load(); len(known.byHash) > 0 {
			known.endExpired(k.now())
			_ = k.Refresh() // a failure that lasts is told to the callers whom it turns away
		}
	}
}

// Refresh returns once the keyring has every change that was acknowledged before the call.
func (k *Keyring) Refresh() error { return k.readSince(time.Since(k.epoch)) }

// readSince returns the result of a reading that began after a moment. Callers who wait together share one.
func (k *Keyring) readSince(moment time.Duration) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.triedAt <= moment {
		k.triedAt = time.Since(k.epoch)
		if k.failure = k.read(); k.failure == nil {
			k.readAt.Store(int64(k.triedAt))
		}
	}
	return k.failure
}

func (k *Keyring) read() error {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	old := k.grants.Load()
	var revision string
	var keys []*Key
	var secret []byte
	err := k.store.View(ctx, func(r store.Reader) error {
		if revision = string(r.Get(revisionKey)); revision != old.revision {
			keys, secret = Keys(r), bytes.Clone(r.Get(tokenSecretKey))
		}
		return nil
	})
	if err != nil {
		return problem.New(problem.Unavailable, "the key cannot be checked while the store does not answer: try again")
	}
	if revision != old.revision {
		next := old.next(keys)
		next.revision, next.tokenSecret = revision, secret
		k.grants.Store(next)
	}
	return nil
}
