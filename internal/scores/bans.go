package scores

import (
	"context"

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
func (w *Writer) Ban(b *ban.Ban) (fresh bool, err error) {
	digest, fresh := ban.Impose(w.Tx, b)
	if !fresh {
		return false, nil
	}
	w.hiding = true
	defer func() { w.hiding = false }()
	return true, w.takeEntries([]byte(b.Player), func(partition string, stored row.Row) {
		if w.Board.Window != nil {
			stored = window.Load(w.Tx, &w.Board, stored.Member(), partition).AppendTo(nil, w.Board.Rules)
		}
		digest.Hide(w.Tx, &ban.Hidden{Owner: w.Board.Owner(), Period: w.Board.Period, Partition: partition, Rows: stored, Stamp: w.Tx.Stamp(w.Now)})
	})
}

// RemovePlayer takes a player off every table that can still change, and out of their groups and divisions.
// It leaves the tables that are sealed and out of review, which are about to become archives.
func (w *Writer) RemovePlayer(player []byte) error {
	w.absent = player
	defer func() { w.absent = nil }()
	return w.takeEntries(player, func(string, row.Row) {})
}

// takeEntries removes a player's entries, showing each to taken first with w.Board pointed at it.
func (w *Writer) takeEntries(player []byte, taken func(partition string, stored row.Row)) error {
	boards, err := catalog.List(w.Tx, "", store.MaxSpan)
	if err != nil {
		return err
	}
	w.Reach = catalog.Amending
	for i := range boards {
		b := &boards[i]
		if err := b.CheckIdle(); err != nil {
			return err
		}
		if !b.OfPlayers() || b.Source != nil {
			continue
		}
		member := b.Member(nil, player)
		if b.League != nil && w.absent != nil {
			league.Erase(w.Tx, b, member)
		}
		for _, p := range b.LivePeriods(w.Tx) {
			in, _ := b.Beside(w.Tx, p)
			for _, partition := range in.PartitionsOf(w.Tx, member) {
				w.Board = in
				if stored := w.Tx.Table(in.Table(partition)).Get(member); stored != nil && w.CheckOpen(partition) == nil {
					taken(partition, stored)
					w.Remove(partition, member)
				}
			}
		}
	}
	w.refollowEverywhere(boards, player)
	return nil
}

// refollowEverywhere is for the derived rows that rest on closed partitions and periods, whose entries stay as they are.
func (w *Writer) refollowEverywhere(boards []catalog.Board, player []byte) {
	for i := range boards {
		if b := &boards[i]; b.Source != nil && (b.OfPlayers() || b.Source.By == board.Groups) {
			w.refollow(b, player)
		}
	}
}

// Unban ends a ban as of a time, and restores the player's entries where the period was still open then.
// It reports whether there was a ban.
func (w *Writer) Unban(digest ban.Digest, at int64) (bool, error) {
	b := digest.Ban(w.Tx)
	if b == nil {
		return false, nil
	}
	boards, err := catalog.List(w.Tx, "", store.MaxSpan)
	if err != nil {
		return false, err
	}
	byIncarnation := make(map[uint64]*catalog.Board, len(boards)) // a sorted set may have been renamed
	for i := range boards {
		byIncarnation[boards[i].Incarnation] = &boards[i]
	}
	w.Reach = catalog.Amending
	for _, hidden := range digest.Lift(w.Tx, b) {
		if owner := byIncarnation[hidden.Incarnation]; owner != nil {
			p := hidden.Period
			if owner.Timeline == nil {
				p = owner.Lifetime // which a new definition may have moved
			}
			w.Board, _ = owner.Beside(w.Tx, p)
			inTime := at < w.Board.Deadline(w.Board.Period) || w.Board.Sealed(w.Tx)
			if inTime && w.CheckOpen(hidden.Partition) == nil && !ban.WipedSince(w.Tx, &w.Board, hidden) {
				w.restore(hidden.Partition, hidden.Rows, []byte(b.Player))
			}
		}
	}
	if b.Player != "" {
		w.refollowEverywhere(boards, []byte(b.Player))
	}
	return true, nil
}

func (w *Writer) restore(partition string, rows, player []byte) {
	table := w.Tx.Edit(w.Board.Table(partition))
	if w.Board.Window != nil {
		w.reopen(window.Account{Member: w.Board.Member(nil, player), Partition: partition, Parts: window.Decode(w.Board.Rules, rows)})
	} else if w.makeRoom(partition, table, rows) {
		w.put(partition, table, nil, rows)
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
