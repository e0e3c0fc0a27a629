package httpapi

import (
	"net/http"
	"testing"

	"github.com/laurel/laurel/internal/intake"
	"github.com/laurel/laurel/internal/store"
)

func TestTopicsAreListedAndReleased(t *testing.T) {
	a := start(t, "{}")
	a.call("GET /v1/topics").is(`{"topics":[]}`)
	a.call("POST /v1/topics/games/release").has(http.StatusNotFound, "games")
	err := a.store.Update(t.Context(), func(tx store.Tx) error {
		intake.Report(tx, intake.Topic{Name: "games", Lag: 3, Watermark: 1e9, CheckedAt: 2e9}, 2e9)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	a.call("POST /v1/topics/games/release").has(http.StatusNoContent)
	a.call("GET /v1/topics").is(`{"topics":[{"checked_at":"1970-01-01T00:00:02Z","lag":3,"name":"games","released":true,"watermark":"1970-01-01T00:00:01Z"}]}`)
}
