package scores

import (
	"bytes"

	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/league"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/webhook"
)

// This file is the one change path: no row enters or leaves a table elsewhere.
// Those who remove rows first ask CheckOpen.

// put stores next in place of old, which may be nil.
func (w *Writer) put(partition string, table store.TableTx, old, next row.Row) {
	w.willChange(partition)
	if old == nil && (w.Board.Partitioned() || w.Board.Timed) {
		w.list(partition, table, next.Member())
	}
	table.Put(next)
	w.notify(partition, next.Member())
}

// willChange has a table's leader watched. Just after a large window step,
// the last leader that anyone was told of is that of the retired table.
func (w *Writer) willChange(partition string) {
	if w.Board.Window != nil {
		if retired := w.Board.State(w.Tx).Window.Retired; retired != nil {
			w.retire(*retired, partition)
		}
	}
	webhook.WillChange(w.Tx, &w.Board, partition, w.Now)
}

// list enters a newcomer in the board's indexes.
func (w *Writer) list(partition string, table store.Table, member []byte) {
	first := table.Len() == 0
	if first && w.Board.Timed {
		w.Board.MarkLive(w.Tx)
	}
	if w.Board.Partitioned() {
		if first {
			w.Board.AddPartition(w.Tx, partition)
		}
		w.Board.Place(w.Tx, member, partition)
	}
	if w.Board.League != nil {
		league.Seat(w.Tx, &w.Board, member, partition)
	}
}

// Remove takes a member, as board.Rules.Member returns it, out of a partition
// and reports whether it was there. A sorted set goes with its last member,
// which leaves w.Board without rules.
func (w *Writer) Remove(partition string, member []byte) bool {
	table := w.Tx.Edit(w.Board.Table(partition))
	if table.Get(member) == nil {
		return false
	}
	w.willChange(partition)
	table.Delete(member)
	for _, hidden := range w.hiddenTables() {
		w.Tx.Edit(hidden.Table(partition)).Delete(member)
	}
	if w.Board.Partitioned() {
		w.Board.Unplace(w.Tx, member, partition)
	}
	if w.notify(partition, member); (w.Board.Partitioned() || w.Board.SortedSet) && table.Len() == 0 {
		w.emptied(partition)
	}
	return true
}

// Wipe empties a partition in constant time. Its members' placements stay
// behind, harmless, until Forget removes them. Where derived boards must follow
// each row, it removes only some, and reports that it is to be called again.
func (w *Writer) Wipe(partition string) (more bool) {
	table := w.Tx.Edit(w.Board.Table(partition))
	ban.NoteWipe(w.Tx, &w.Board, partition, w.Now)
	if rows := table.Len(); len(w.Board.Followers) > 0 {
		w.RemoveRange(partition, max(rows-wipeChunk, 0), rows)
		return rows > wipeChunk
	}
	table.Clear()
	w.emptied(partition)
	return false
}

const wipeChunk = 1000

func (w *Writer) emptied(partition string) {
	for _, hidden := range w.hiddenTables() {
		w.Tx.Edit(hidden.Table(partition)).Clear()
	}
	switch {
	case w.Board.Partitioned():
		w.Board.RemovePartition(w.Tx, partition)
	case w.Board.SortedSet && !w.hiding:
		w.Board.Delete(w.Tx)
	}
}

// Forget removes the placement of a member whose row went without Remove, unless the member has since come back.
func (w *Writer) Forget(partition string, member []byte) {
	if w.Tx.Table(w.Board.Table(partition)).Get(member) == nil {
		w.Board.Unplace(w.Tx, member, partition)
	}
}

// makeRoom reports whether a newcomer is among the rows that the board keeps,
// and drops the last row for it if the table is full.
func (w *Writer) makeRoom(partition string, table store.TableTx, newcomer row.Row) bool {
	if w.Board.Keep == 0 || table.Len() < w.Board.Keep {
		return true
	}
	var last store.Page
	table.Read(store.Span{Anchor: store.AtBottom, Offset: -1, Limit: 1}, store.EarlierRows, &last)
	for r := range row.All(last.Rows) {
		if bytes.Compare(newcomer.Key(), r.Key()) > 0 {
			return false
		}
		w.Remove(partition, r.Member())
	}
	return true
}

// Trim drops the rows of every open table beyond the number that the board keeps.
func (w *Writer) Trim() {
	present := w.Board
	for _, p := range append(present.PeriodsAt(present.OpenStarts(w.Tx)), present.Period) {
		w.Board = present.In(p)
		for _, partition := range w.Board.Tables(w.Tx, store.MaxSpan) {
			rows := w.Tx.Table(w.Board.Table(partition)).Len()
			if rows > w.Board.Keep && w.CheckOpen(partition) == nil {
				w.RemoveRange(partition, w.Board.Keep, rows)
			}
		}
	}
}

// RemoveRange removes the rows at positions from <= p < to, which exist.
func (w *Writer) RemoveRange(partition string, from, to int) {
	table := w.Tx.Edit(w.Board.Table(partition))
	read := func(from, to int) []byte {
		var page store.Page
		table.Read(store.Span{Offset: from, Limit: to - from}, store.EarlierRows, &page)
		return page.Rows
	}
	if w.Board.Partitioned() || len(w.Board.Followers) > 0 || table.Len() >= 2*(to-from) {
		w.removeAll(partition, table, read(from, to))
		return
	}
	// Few rows stay and no index lists the others: start afresh.
	kept := append(read(0, from), read(to, table.Len())...)
	w.willChange(partition)
	table.Clear()
	for r := range row.All(kept) {
		w.put(partition, table, nil, r)
	}
	if len(kept) == 0 {
		w.emptied(partition)
	}
}

// removeAll looks a few members up side by side before it removes them, so that their waits for memory overlap.
func (w *Writer) removeAll(partition string, table store.Table, rows []byte) {
	members := make([][]byte, 0, 64)
	for len(rows) > 0 {
		for members = members[:0]; len(rows) > 0 && len(members) < cap(members); {
			r := row.First(rows)
			members, rows = append(members, r.Member()), rows[len(r):]
		}
		table.Warm(members, false)
		for _, member := range members {
			w.Remove(partition, member)
		}
	}
}
