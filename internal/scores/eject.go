package scores

import (
	"context"
	"time"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/league"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/window"
)

const (
	// ejectChunk is how many boards one commit takes a player off.
	ejectChunk = 1000
	// heldPause is the wait before another look at a sorted set that is being replaced.
	heldPause = 50 * time.Millisecond
)

// RemovePlayer takes a player off every table that can still change, and out of their divisions.
// It leaves the tables that are sealed and out of review, which are about to become archives.
// A ban.EjectJob does what one commit cannot. It needs no w.Board.
func (w *Writer) RemovePlayer(player []byte) error {
	jobs.Cancel(w.Tx, ban.DigestOf(w.Tx, player).EjectJobID(false)) // which would hide the id again
	return w.beginEjection(ban.Ejection{Player: string(player), Erasing: true, Since: w.Now})
}

func (w *Writer) beginEjection(e ban.Ejection) error {
	more, err := w.eject(&e)
	if more {
		jobs.Put(w.Tx, ban.DigestOf(w.Tx, []byte(e.Player)).EjectJobID(e.Erasing), "", w.Now, e)
	}
	return err
}

// Ejector returns the handler of ban.EjectJob.
func Ejector(archives *archive.Cache) jobs.Handler {
	return jobs.Handler{Workers: 1, Run: func(ctx context.Context, a *jobs.Attempt) (err error) {
		saved := *store.FromJSON[ban.Ejection](a.Payload)
		for more := true; more && err == nil; a.Rest() {
			var next ban.Ejection
			err = a.Update(ctx, func(tx store.Tx) (err error) {
				w := Writer{Tx: tx, Now: a.Now(), Archives: archives}
				next = saved
				if more, err = w.eject(&next); !more {
					a.Finish(tx)
				} else if next != saved {
					a.Save(tx, next)
				}
				return err
			})
			if next == saved && more {
				time.Sleep(heldPause)
			}
			saved = next
		}
		return err
	}}
}

// eject takes a player off the next boards, and moves e past them. It stops short
// of a sorted set that is being replaced, whose successor may hold the player too.
func (w *Writer) eject(e *ban.Ejection) (more bool, err error) {
	boards, err := catalog.List(w.Tx, e.After, ejectChunk)
	for i := range boards {
		if boards[i].Successor != 0 {
			return true, nil
		}
		w.Eject(e, &boards[i])
		e.After = boards[i].ID
	}
	return len(boards) == ejectChunk, err
}

// Eject takes e's player off one board. It needs no w.Board.
func (w *Writer) Eject(e *ban.Ejection, b *catalog.Board) {
	player, reach := []byte(e.Player), w.Reach
	if w.Reach, w.hiding = catalog.Amending, !e.Erasing; e.Erasing {
		w.absent = player
	}
	if b.Source != nil {
		w.refollowPlayer(b, player)
	} else if b.OfPlayers() {
		w.takeEntries(b, player)
	}
	w.Reach, w.hiding, w.absent = reach, false, nil
}

func (w *Writer) takeEntries(b *catalog.Board, player []byte) {
	member := b.Member(nil, player)
	if b.League != nil && !w.hiding {
		league.Erase(w.Tx, b, member)
	}
	for _, p := range b.LivePeriods(w.Tx) {
		in, _ := b.Beside(w.Tx, p)
		for _, partition := range in.PartitionsOf(w.Tx, member) {
			w.Board = in
			stored := w.Tx.Table(in.Table(partition)).Get(member)
			if stored == nil || w.CheckOpen(partition) != nil {
				continue
			}
			if w.hiding {
				w.hide(player, partition, stored)
			}
			w.Remove(partition, member)
		}
	}
}

func (w *Writer) hide(player []byte, partition string, stored row.Row) {
	if w.Board.Window != nil {
		stored = window.Load(w.Tx, &w.Board, stored.Member(), partition).AppendTo(nil, w.Board.Rules)
	}
	hidden := &ban.Hidden{Owner: w.Board.Owner(), Period: w.Board.Period, Partition: partition, Rows: stored, Stamp: w.Tx.Stamp(w.Now)}
	ban.DigestOf(w.Tx, player).Hide(w.Tx, hidden)
}
