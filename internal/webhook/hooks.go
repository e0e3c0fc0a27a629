// Package webhook tells outside systems what has happened, as the Standard
// Webhooks specification describes. A message is queued in the transaction
// that it reports, so none is lost and none is false.
package webhook

import (
	"crypto/rand"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// The types of event.
const (
	PeriodClosed  = "period.closed"
	RewardsIssued = "rewards.issued"
	LeaderChanged = "leader.changed"
	ScoreAnomaly  = "score.anomaly"
)

var eventTypes = []string{PeriodClosed, RewardsIssued, LeaderChanged, ScoreAnomaly}

const secretPrefix = "whsec_"

// Hook is an address that receives events.
type Hook struct {
	ID     string `json:"id"`
	URL    string `json:"url"`
	Secret string `json:"secret,omitempty"`
	// Events and Boards select what it receives. An empty list selects all.
	Events []string `json:"events,omitempty"`
	Boards []string `json:"boards,omitempty"`
}

// All hooks are one resident record, since every write asks whether its board is watched.
var (
	hooksKey = store.Settings.Key().Text("webhooks")
	decoded  = catalog.NewMemo(8, func(text []byte) (*[]Hook, error) { return store.FromJSON[[]Hook](text), nil })
)

// All returns the hooks in order of id. The caller must not change them.
func All(r store.Reader) []Hook {
	text := r.Get(hooksKey)
	if text == nil {
		return nil
	}
	hooks, _ := decoded.Of(text) // cannot fail
	return *hooks
}

func find(hooks []Hook, id string) (int, bool) {
	return slices.BinarySearchFunc(hooks, id, func(h Hook, id string) int { return strings.Compare(h.ID, id) })
}

// Get returns the hook with an id, or problem.NotFound.
func Get(r store.Reader, id string) (Hook, error) {
	hooks := All(r)
	if i, found := find(hooks, id); found {
		return hooks[i], nil
	}
	return Hook{}, problem.New(problem.NotFound, "there is no webhook %.255q", id)
}

// Put stores a hook and returns it. Without a secret it keeps the one it has, or is given one.
func Put(tx store.Tx, hook Hook) (stored Hook, created bool, err error) {
	hooks := slices.Clone(All(tx))
	i, found := find(hooks, hook.ID)
	if !found {
		secret := make([]byte, 32)
		_, _ = rand.Read(secret) // never fails
		hooks = slices.Insert(hooks, i, Hook{Secret: secretPrefix + base64.StdEncoding.EncodeToString(secret)})
	}
	if hook.Secret == "" {
		hook.Secret = hooks[i].Secret
	}
	if err := hook.check(); err != nil {
		return Hook{}, false, err
	}
	if hooks[i] = hook; len(hooks) > limit.Webhooks {
		return Hook{}, false, problem.New(problem.TooLarge, "there are %d webhooks, which is the limit: delete one", limit.Webhooks)
	}
	tx.Put(hooksKey, store.MustJSON(hooks))
	return hook, !found, nil
}

// Delete removes a hook. Its undelivered messages are dropped when they fall due.
func Delete(tx store.Tx, id string) error {
	if _, err := Get(tx, id); err != nil {
		return err
	}
	if rest := slices.DeleteFunc(slices.Clone(All(tx)), func(h Hook) bool { return h.ID == id }); len(rest) > 0 {
		tx.Put(hooksKey, store.MustJSON(rest))
	} else {
		tx.Delete(hooksKey)
	}
	return nil
}

func (h *Hook) check() error {
	address, err := url.Parse(h.URL)
	key, keyErr := h.key()
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" || len(h.URL) > limit.URLBytes:
		return problem.New(problem.Invalid, "url must be an http or https address of up to %d bytes", limit.URLBytes)
	case keyErr != nil || !strings.HasPrefix(h.Secret, secretPrefix) || len(key) < 24 || len(key) > 64:
		return problem.New(problem.Invalid, "secret must be %s and 24 to 64 bytes in base64: leave it out to have one made", secretPrefix)
	case len(h.Boards) > limit.PageRows:
		return problem.New(problem.TooLarge, "boards has %d items: the limit is %d, or leave it out for all", len(h.Boards), limit.PageRows)
	}
	for _, event := range h.Events {
		if !slices.Contains(eventTypes, event) {
			return problem.New(problem.Invalid, "events holds %.40q: use %s", event, strings.Join(eventTypes, ", "))
		}
	}
	for _, id := range h.Boards {
		if err := board.CheckID("an id in boards", id); err != nil {
			return err
		}
	}
	return board.CheckID("webhook id", h.ID)
}

func (h *Hook) key() ([]byte, error) {
	return base64.StdEncoding.DecodeString(strings.TrimPrefix(h.Secret, secretPrefix))
}

func (h *Hook) wants(event, boardID string) bool {
	return (len(h.Events) == 0 || slices.Contains(h.Events, event)) && (len(h.Boards) == 0 || slices.Contains(h.Boards, boardID))
}
