package scores

import (
	"bytes"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/window"
)

// contribute is Apply on a rolling board, for an update that the member's entry could take.
func (w *Writer) contribute(from, partition string, member []byte, old row.Row, u *board.Update, at int64) (Result, error) {
	b, state := &w.Board, &w.Board.State(w.Tx).Window
	step := window.Step(b.Rules, at)
	if step < max(window.Oldest(b.Rules, w.Now), state.Shown.Since) {
		return Result{Outcome: Dropped, Partition: from, Old: old, New: old}, nil
	}
	account := window.Account{Member: member, Partition: partition}
	if parts := window.Load(w.Tx, b, member, from); old != nil {
		account.Parts = parts.Since(state.Shown.Since)
	}
	reminded := account.Parts.Has(step)
	var err error
	if account.Parts, err = account.Parts.With(b.Rules, u, at); err != nil {
		return Result{}, err
	}

	if from != partition {
		w.Remove(from, member)
		old = nil
	}
	if account.Save(w.Tx, b); !reminded {
		account.Remind(w.Tx, b, step)
	}
	result := Result{Outcome: Unchanged, Partition: partition, Old: old, New: w.show(&account, old)}
	if !bytes.Equal(result.Old, result.New) {
		result.Outcome = Applied
	}
	if state.Next != nil {
		w.prepare(&account, *state.Next)
	}
	return result, nil
}

// reopen brings back an account that was taken away, without the parts that have left the window since.
func (w *Writer) reopen(account window.Account) {
	state := &w.Board.State(w.Tx).Window
	account.Parts = account.Parts.Since(max(window.Oldest(w.Board.Rules, w.Now), state.Shown.Since))
	if len(account.Parts) == 0 {
		return
	}
	account.Save(w.Tx, &w.Board)
	account.RemindAll(w.Tx, &w.Board)
	if w.show(&account, nil); state.Next != nil {
		w.prepare(&account, *state.Next)
	}
}

// show gives an account, which has parts, its row in place of old.
func (w *Writer) show(account *window.Account, old row.Row) row.Row {
	entry := account.Parts.Entry(w.Board.Rules)
	w.rowSpace = w.Board.AppendRow(w.rowSpace[:0], account.Member, &entry)
	if !bytes.Equal(old, w.rowSpace) {
		w.put(account.Partition, w.Tx.Edit(w.Board.Table(account.Partition)), old, w.rowSpace)
	}
	return w.rowSpace
}

// prepare gives an account its row, or none, in the tables that are being built.
func (w *Writer) prepare(account *window.Account, next catalog.WindowTables) {
	b := w.Board.Rolled(next)
	table := w.Tx.Edit(b.Table(account.Partition))
	if parts := account.Parts.Since(next.Since); len(parts) == 0 {
		table.Delete(account.Member)
	} else {
		entry := parts.Entry(b.Rules)
		table.Put(b.AppendRow(nil, account.Member, &entry))
	}
}

// age drops an account's parts from before a step, and its row with the last of them.
func (w *Writer) age(account *window.Account, oldest int64) {
	table := w.Tx.Edit(w.Board.Table(account.Partition))
	old := table.Get(account.Member)
	if account.Parts = account.Parts.Since(oldest); old == nil {
		account.Parts = nil
	}
	switch account.Save(w.Tx, &w.Board); {
	case len(account.Parts) > 0:
		w.show(account, old)
	case old != nil:
		w.Remove(account.Partition, account.Member)
	case w.Board.Partitioned(): // a large step or a wipe has taken the row already
		w.Forget(account.Partition, account.Member)
	}
	w.notify(account.Partition, account.Member) // a large step has changed the row without the change path
}

// hiddenTables returns the board pointed at each set of window tables that readers do not see.
func (w *Writer) hiddenTables() (hidden []catalog.Board) {
	if w.Board.Window == nil {
		return nil
	}
	state := &w.Board.State(w.Tx).Window
	for _, tables := range []*catalog.WindowTables{state.Next, state.Retired} {
		if tables != nil {
			hidden = append(hidden, w.Board.Rolled(*tables))
		}
	}
	return hidden
}
