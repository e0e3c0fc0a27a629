package scores

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/league"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/window"
)

// The methods here are about a player on all boards, and need no w.Board. A banned
// player has no row in any table that can still change, so reads know nothing of bans.

// checkPlayer refuses the update of a player who is banned, or was erased after it.
func (w *Writer) checkPlayer(member []byte, hasEntry bool, u *board.Update) error {
	if hasEntry && u.At == board.NoTime || !w.Board.OfPlayers() || !ban.Any(w.Tx) {
		return nil
	}
	return ban.Check(w.Tx, row.AppendID(nil, member), u.Time(ban.Undated))
}

// Ban takes a player's entries off the boards until Unban, and reports whether the ban is new.
// A ban.EjectJob does what one commit cannot.
func (w *Writer) Ban(b *ban.Ban) (fresh bool, err error) {
	if !ban.Impose(w.Tx, b) {
		return false, nil
	}
	return true, w.beginEjection(ban.Ejection{Player: b.Player, Since: w.Now})
}

// refollowPlayer is for the derived rows that rest on closed partitions and periods, whose entries stay as they are.
func (w *Writer) refollowPlayer(derived *catalog.Board, player []byte) {
	if derived.OfPlayers() || derived.Source.By == board.Groups {
		w.refollow(derived, player)
	}
}

// Unban ends a ban as of a time, and restores the player's entries where the period was still open then.
// It reports whether there was a ban.
func (w *Writer) Unban(digest ban.Digest, at int64) (bool, error) {
	b := digest.Ban(w.Tx)
	if b == nil {
		return false, nil
	}
	player, hidden := []byte(b.Player), digest.Lift(w.Tx, b)
	owners, err := ownersOf(w.Tx, hidden)
	if err != nil {
		return false, err
	}
	w.Reach = catalog.Amending
	// In reverse, so that on an exclusive board the player ends up placed where they last were.
	slices.SortFunc(hidden, func(a, b *ban.Hidden) int { return cmp.Compare(b.Stamp, a.Stamp) })
	for _, h := range hidden {
		owner, p := owners[h.Incarnation], h.Period
		if owner.Rules == nil {
			continue
		}
		if owner.Timeline == nil {
			p = owner.Lifetime // which a new definition may have moved
		}
		w.Board, _ = owner.Beside(w.Tx, p)
		if !w.missed(at) && w.CheckOpen(h.Partition) == nil && !ban.WipedSince(w.Tx, &w.Board, h) {
			w.restore(h.Partition, h.Rows, player)
		}
	}
	if b.Player != "" {
		for _, id := range catalog.Derived(w.Tx) {
			derived := catalog.Linked(w.Tx, id)
			w.refollowPlayer(&derived, player)
		}
	}
	return true, nil
}

// missed reports whether w's period would have closed before a ban's end, had the server been running.
func (w *Writer) missed(end int64) bool {
	const downtime = int64(time.Minute)
	return w.Now-end >= downtime && end >= w.Board.Deadline(w.Board.Period) && !w.Board.Sealed(w.Tx)
}

// ownersOf returns the boards of hidden entries by incarnation. Only one that is not
// under its id any more, such as a renamed sorted set, takes a pass over all boards.
func ownersOf(r store.Reader, hidden []*ban.Hidden) (map[uint64]catalog.Board, error) {
	owners, moved := make(map[uint64]catalog.Board), false
	for _, h := range hidden {
		b, err := catalog.Lookup(r, h.ID)
		if err != nil {
			return nil, err
		}
		if b.Incarnation != h.Incarnation {
			b, moved = catalog.Board{}, true
		}
		owners[h.Incarnation] = b
	}
	if moved {
		return owners, catalog.FindIncarnations(r, owners)
	}
	return owners, nil
}

func (w *Writer) restore(partition string, rows, player []byte) {
	member := w.Board.Member(nil, player)
	if w.Board.League != nil {
		if division := league.Division(w.Tx, &w.Board, member); division != board.DivisionOf(partition) {
			partition = league.Vacancy(w.Tx, &w.Board, division) // an earlier period has moved them meanwhile
		}
	}
	table := w.Tx.Edit(w.Board.Table(partition))
	if w.Board.Window != nil {
		w.reopen(window.Account{Member: member, Partition: partition, Parts: window.Decode(w.Board.Rules, rows)})
	} else if w.makeRoom(partition, table, rows) {
		w.put(partition, table, table.Get(member), rows)
	}
}

// Lifter returns the handler of ban.LiftJob.
func Lifter(archives *archive.Cache) jobs.Handler {
	return jobs.Handler{Workers: 1, Run: func(ctx context.Context, a *jobs.Attempt) error {
		digest := *store.FromJSON[ban.Digest](a.Payload)
		return a.Update(ctx, func(tx store.Tx) (err error) {
			a.Finish(tx)
			if b := digest.Ban(tx); b != nil {
				w := Writer{Tx: tx, Now: a.Now(), Archives: archives}
				_, err = w.Unban(digest, b.Until)
			}
			return err
		})
	}}
}
