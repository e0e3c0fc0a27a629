package guard

import (
	"crypto/rand"
	"time"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

const minSecretBytes = 16

// keyring is a board's secrets. It goes by the board's id, as signatures do, so
// it outlasts a new definition that starts an empty board afresh.
type keyring struct {
	Secret string `json:"secret"`
	// Previous is still good before PreviousUntil.
	Previous      string `json:"previous,omitempty"`
	PreviousUntil int64  `json:"previous_until,omitempty"`

	current, previous verifier
}

func secretKey(boardID string) store.Key { return store.Settings.Key().Text("secret:").Text(boardID) }

var keyrings = catalog.NewMemo(10_000, func(text []byte) (*keyring, error) {
	keys := store.FromJSON[keyring](text)
	keys.current.secret, keys.previous.secret = []byte(keys.Secret), []byte(keys.Previous)
	return keys, nil
})

func keyringOf(r store.Reader, boardID string) *keyring {
	text := r.Get(secretKey(boardID))
	if text == nil {
		return nil
	}
	keys, _ := keyrings.Of(text) // cannot fail
	return keys
}

// NewSecret returns a random secret.
func NewSecret() string { return "lsec_" + rand.Text() }

// CheckSecret verifies a secret that an admin has chosen. Its error does not show it.
func CheckSecret(secret string) error {
	if len(secret) < minSecretBytes || board.CheckID("secret", secret) != nil {
		return problem.New(problem.Invalid, "secret must be %d to 255 bytes of text without control characters: leave it out to have one made", minSecretBytes)
	}
	return nil
}

// Secret returns a board's secret, or "".
func Secret(r store.Reader, boardID string) string {
	if keys := keyringOf(r, boardID); keys != nil {
		return keys.Secret
	}
	return ""
}

// SetSecret replaces a board's secret, and keeps the old one good for overlap.
// Setting the present one again keeps the one before it, so that a retry is harmless.
func SetSecret(tx store.Tx, boardID, secret string, overlap time.Duration, now int64) {
	next := &keyring{Secret: secret}
	if old := keyringOf(tx, boardID); old != nil && overlap > 0 {
		next.Previous, next.PreviousUntil = old.Secret, now+int64(overlap)
		if old.Secret == secret {
			next.Previous, next.PreviousUntil = old.Previous, min(old.PreviousUntil, next.PreviousUntil)
		}
	}
	tx.Put(secretKey(boardID), store.MustJSON(next))
}

// ForgetSecret removes the secret of a board that is being deleted.
func ForgetSecret(tx store.Tx, boardID string) {
	if keyringOf(tx, boardID) != nil {
		tx.Delete(secretKey(boardID))
	}
}
