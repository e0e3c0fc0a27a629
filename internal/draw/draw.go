// Package draw picks winners at random, and records each draw.
package draw

import (
	"cmp"
	"time"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// Terms say how many are drawn from whom: a segment, or the first Top entries of a table.
type Terms struct {
	Count     int    `json:"count"`
	Segment   string `json:"segment,omitempty"`
	Board     string `json:"board,omitempty"`
	Top       int    `json:"top,omitempty"`
	Partition string `json:"partition,omitempty"`
	Period    string `json:"period,omitempty"`
	Snapshot  string `json:"snapshot,omitempty"`
}

// Check refuses terms that cannot be drawn by.
func (t Terms) Check() error {
	switch {
	case t.Count < 1 || t.Count > limit.Winners:
		return problem.New(problem.Invalid, "count is %d: draw 1 to %d winners", t.Count, limit.Winners)
	case (t.Segment == "") == (t.Board == ""):
		return problem.New(problem.Invalid, "give segment or board, and not both")
	case t.Segment != "" && t != Terms{Count: t.Count, Segment: t.Segment}:
		return problem.New(problem.Invalid, "top, partition, period and snapshot go with board, not with segment")
	case t.Board != "" && (t.Top < t.Count || t.Top > limit.BatchRows):
		return problem.New(problem.Invalid, "top is %d: draw from the best %d to %d entries", t.Top, t.Count, limit.BatchRows)
	case t.Board != "":
		return board.CheckID("board", t.Board)
	}
	return board.CheckID("segment", t.Segment)
}

// Draw is a draw that has been made.
type Draw struct {
	ID string `json:"id"`
	Terms
	At time.Time `json:"at"`
	// Seed decided the winners; see Hat.
	Seed string `json:"seed"`
	// Candidates counts those who were drawn from, banned ones included.
	Candidates int `json:"candidates"`
	// Winners are in the order drawn. One who has been erased is nil.
	Winners []*string `json:"winners"`
}

func key(id string) store.Key { return store.Draws.Key().Text(id) }

func winKey(player []byte, id string) store.Key { return store.DrawWins.Key().Part(player).Text(id) }

// Get returns the draw with an id, or nil.
func Get(r store.Reader, id string) *Draw { return store.GetJSON[Draw](r, key(id)) }

// Repeat returns the draw with an id, or nil. It refuses one that was made on other terms.
func Repeat(r store.Reader, id string, terms Terms) (*Draw, error) {
	d := Get(r, id)
	if d != nil && d.Terms != terms {
		return nil, problem.New(problem.Conflict, "draw %q was already made, on other terms: give this one its own id", id)
	}
	return d, nil
}

// Source names the segment or board that t draws from.
func (t Terms) Source() string { return cmp.Or(t.Segment, t.Board) }

// Record stores a new draw. If its winners are players, their erasure will find it.
func Record(tx store.Tx, d *Draw, ofPlayers bool) {
	tx.Put(key(d.ID), store.MustJSON(d))
	if ofPlayers {
		for _, winner := range d.Winners {
			tx.Put(winKey([]byte(*winner), d.ID), store.Present)
		}
	}
}

// Export returns the ids of the draws that a player has won.
func Export(r store.Reader, player []byte) []string {
	ids, prefix := []string{}, winKey(player, "")
	for _, pair := range r.Scan(prefix, prefix.PrefixEnd(), store.MaxSpan) {
		ids = append(ids, string(pair.Key[len(prefix):]))
	}
	return ids
}

// Erase takes a player's id out of the draws that they won. The other winners keep their places.
func Erase(tx store.Tx, player []byte) {
	for _, id := range Export(tx, player) {
		tx.Delete(winKey(player, id))
		if d := Get(tx, id); d != nil {
			for i, winner := range d.Winners {
				if winner != nil && *winner == string(player) {
					d.Winners[i] = nil
				}
			}
			tx.Put(key(id), store.MustJSON(d))
		}
	}
}
