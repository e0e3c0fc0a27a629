package access

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// keyPrefix lets a secret scanner, and the keyring, tell a key from other text.
const keyPrefix = "laurel_"

// revisionKey changes with every change of a key, so that a node learns in one read that there was none.
var revisionKey = store.Settings.Key().Text("keys")

// Key is a stored credential. Its times are in Unix nanoseconds.
type Key struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Boards are patterns of the ids that the key is for. None means all.
	Boards []string `json:"boards,omitempty"`
	// Rate, unless 0, is how many requests a second each node takes.
	Rate      int   `json:"rate,omitempty"`
	CreatedAt int64 `json:"created_at"`
	ExpiresAt int64 `json:"expires_at,omitempty"`

	// Hash is that of the key's text, which is too random to need a slow hash or a salt.
	Hash []byte `json:"hash"`
	// Rotations counts the texts that the key had before. The last of them, Former, holds until FormerUntil.
	Rotations   int    `json:"rotations,omitempty"`
	Former      []byte `json:"former,omitempty"`
	FormerUntil int64  `json:"former_until,omitempty"`
}

// Keys returns every key, oldest first.
func Keys(r store.Reader) []*Key {
	all := store.ScanJSON[Key](r, store.Keys.Key(), store.Keys.Key().PrefixEnd(), limit.Keys)
	slices.SortFunc(all, func(a, b *Key) int { return cmp.Compare(a.CreatedAt, b.CreatedAt) })
	return all
}

// Create stores a key with the name, role, boards, rate and expiry of spec, and returns its text.
func Create(tx store.Tx, spec Key, now int64) (k *Key, text string, err error) {
	if err := spec.check(now); err != nil {
		return nil, "", err
	}
	switch all := Keys(tx); {
	case len(all) >= limit.Keys:
		return nil, "", problem.New(problem.Conflict, "the server has %d keys, the limit: revoke one first", limit.Keys)
	case spec.Name == rootName || slices.ContainsFunc(all, func(k *Key) bool { return k.Name == spec.Name }):
		return nil, "", problem.New(problem.Conflict, "a key is named %q already: choose another name, or rotate that key", spec.Name)
	}
	spec.ID, spec.CreatedAt = strings.ToLower(rand.Text()[:12]), tx.Stamp(now)
	return &spec, spec.renew(tx, now), nil
}

func (k *Key) check(now int64) error {
	err := board.CheckID("name", k.Name)
	for _, pattern := range k.Boards {
		err = cmp.Or(err, board.CheckID("each of boards", pattern))
	}
	switch {
	case err != nil:
		return err
	case k.Role < Reader:
		return errRole
	case k.Boards != nil && len(k.Boards) == 0:
		return invalid("boards is empty: list patterns, or leave it out for a key to every board")
	case len(k.Boards) > limit.KeyPatterns:
		return invalid("boards has %d patterns: the limit is %d", len(k.Boards), limit.KeyPatterns)
	case k.Rate < 0:
		return invalid("rate is %d: give a number of requests a second, or leave it out for no limit", k.Rate)
	case k.ExpiresAt != 0 && k.ExpiresAt <= now:
		return invalid("expires_at has passed: give a later time, or leave it out for a key that lasts")
	}
	return nil
}

// Rotate gives a key a new text, and returns it. The one that it replaces holds for overlap more, and an earlier one ends.
func Rotate(tx store.Tx, idOrName string, overlap time.Duration, now int64) (k *Key, text string, err error) {
	if k, err = find(tx, idOrName); err != nil {
		return nil, "", err
	}
	if k.ExpiresAt != 0 && k.ExpiresAt <= now {
		return nil, "", problem.New(problem.Conflict, "key %q has expired: revoke it and create another", k.Name)
	}
	k.Rotations++
	if k.Former, k.FormerUntil = nil, 0; overlap > 0 {
		k.Former, k.FormerUntil = k.Hash, now+int64(overlap)
	}
	return k, k.renew(tx, now), nil
}

// Revoke removes a key, and returns it.
func Revoke(tx store.Tx, idOrName string, now int64) (*Key, error) {
	k, err := find(tx, idOrName)
	if err == nil {
		tx.Delete(store.Keys.Key().Text(k.ID))
		revise(tx, now)
	}
	return k, err
}

func find(r store.Reader, idOrName string) (*Key, error) {
	all := Keys(r)
	i := slices.IndexFunc(all, func(k *Key) bool { return k.ID == idOrName })
	if i < 0 {
		i = slices.IndexFunc(all, func(k *Key) bool { return k.Name == idOrName })
	}
	if i < 0 {
		// What was given is not repeated, as it may be a key's text by mistake.
		return nil, problem.New(problem.NotFound, "no key has that id or name")
	}
	return all[i], nil
}

// renew stores k with a new text, and returns that.
func (k *Key) renew(tx store.Tx, now int64) string {
	text := keyPrefix + rand.Text()
	hash := sha256.Sum256([]byte(text))
	k.Hash = hash[:]
	tx.Put(store.Keys.Key().Text(k.ID), store.MustJSON(k))
	revise(tx, now)
	return text
}

func revise(tx store.Tx, now int64) { tx.Put(revisionKey, store.MustJSON(tx.Stamp(now))) }

func invalid(format string, args ...any) error { return problem.New(problem.Invalid, format, args...) }
