package catalog

import (
	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// State is how far a board's timed work has come. It is resident, because reads need it.
type State struct {
	// Unclosed is a moment in the next period to be closed in turn.
	Unclosed int64 `json:"unclosed"`
	// ForgottenUntil is the end of the latest period that retention has removed.
	ForgottenUntil int64 `json:"forgotten_until"`

	// LastPeriod and LastSnapshot are the archives that entries are compared with by default.
	LastPeriod   Landmark `json:"last_period,omitzero"`
	LastSnapshot Landmark `json:"last_snapshot,omitzero"`
	// Removals counts the periods and snapshots that have been removed. A view
	// that is reading one learns by it that it must start again.
	Removals int `json:"removals,omitempty"`
	// SnapshotsTaken numbers the snapshots that are given no id.
	SnapshotsTaken int `json:"snapshots_taken,omitempty"`

	// Filling is set while a derived board lacks some of what its sources held when it was defined.
	Filling bool `json:"filling,omitempty"`

	Window WindowState `json:"window,omitzero"`
}

// Landmark is an archive of a period.
type Landmark struct {
	Period  schedule.Period `json:"period"`
	Archive archive.ID      `json:"archive"`
	// Partial says that some partitions were closed on their own, and lie elsewhere.
	Partial bool `json:"partial,omitempty"`
	Empty   bool `json:"empty,omitempty"`
}

// Landmark returns the short form of a complete archive's description.
func (f *Frozen) Landmark() Landmark {
	return Landmark{Period: f.Period, Archive: f.Archive, Empty: f.Total == 0}
}

// WindowState names the tables of a rolling board. They are named as a period's are.
type WindowState struct {
	// Shown is what readers see.
	Shown WindowTables `json:"shown"`
	// Next, while a large step is under way, is being built to take its place.
	Next *WindowTables `json:"next,omitempty"`
	// Retired, just after such a step, waits to be cleared.
	Retired *WindowTables `json:"retired,omitempty"`
}

// WindowTables are the tables that count the contributions since a step.
type WindowTables struct {
	Name  string `json:"name"`
	Since int64  `json:"since"`
}

var (
	states   = NewMemo(30_000, func(text []byte) (*State, error) { return store.FromJSON[State](text), nil })
	newState = &State{ForgottenUntil: schedule.Always}
)

// State returns b's state, which the caller must not change.
func (b *Board) State(r store.Reader) *State {
	text := r.Get(b.Key(store.BoardStates))
	if text == nil {
		return newState
	}
	state, _ := states.Of(text) // cannot fail
	return state
}

// UpdateState stores b's state as change leaves it. It must replace, not alter, what the state points to.
func (b *Board) UpdateState(tx store.Tx, change func(*State)) {
	state := *b.State(tx)
	change(&state)
	tx.Put(b.Key(store.BoardStates), store.MustJSON(&state))
}
