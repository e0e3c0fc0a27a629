package scores

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/group"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// A group may be a faction of a million, so its row is not made from all its members each time.
// The board records what each member last brought to which group, and exchanges just that:
// in a running total for a sum, and in a list of the members by score for a best.

// contribution is a member's merged entry, as a row of the derived board, and the group that has it.
type contribution struct {
	group string
	row   row.Row
}

func (w *Writer) contributionKey(partition string, id []byte) store.Key {
	return w.Board.GroupKey(store.Contributions).Part(id).Text(partition)
}

func (w *Writer) groupKey(partition, groupID string) store.Key {
	return w.Board.GroupKey(store.GroupTotals).Part([]byte(partition)).Part([]byte(groupID))
}

// contributeToGroup has a player's entry, if it counts, stand for the group that they are in when the period ends.
func (w *Writer) contributeToGroup(partition string, player []byte, entry *board.Entry, counts bool) {
	var old, next contribution
	key := w.contributionKey(partition, player)
	groupID, stored, _ := bytes.Cut(w.Tx.Get(key), []byte{0})
	if len(groupID) > 0 {
		old = contribution{string(groupID), stored}
	}
	if joined := group.At(w.Tx, player, w.Board.Period.End-1); counts && joined != "" {
		entry.Meta = nil
		next = contribution{joined, w.Board.AppendRow(nil, player, entry)}
	}
	switch {
	case old.group == next.group && bytes.Equal(old.row, next.row):
		return
	case next.row == nil:
		w.Tx.Delete(key)
	default:
		w.Tx.Put(key, append(store.Key(nil).Part([]byte(next.group)), next.row...))
	}
	if old.row != nil && old.group != next.group {
		w.exchange(partition, old.group, old.row, nil)
		old.row = nil
	}
	if next.row != nil {
		w.exchange(partition, next.group, old.row, next.row)
	}
}

// exchange takes one contribution out of a group and puts another in. Either may be nil.
func (w *Writer) exchange(partition, groupID string, out, in row.Row) {
	key := w.groupKey(partition, groupID)
	if w.Board.Source.Aggregate == board.SumOf {
		w.replace(partition, []byte(groupID), w.exchangeInSum(key, out, in))
	} else {
		w.replace(partition, []byte(groupID), w.exchangeInBest(key, out, in))
	}
}

// A sum's record is the number of its terms, the latest time of any term that it has had, and the total.
func (w *Writer) exchangeInSum(key store.Key, out, in row.Row) *board.Entry {
	var total board.Total
	var term board.Entry
	terms, latest := uint64(0), int64(board.NoTime)
	if record := w.Tx.Get(key); record != nil {
		terms, latest, total = binary.BigEndian.Uint64(record), int64(binary.BigEndian.Uint64(record[8:])), board.ReadTotal(record[16:])
	}
	if out != nil {
		w.Board.Decode(out, &term)
		w.Board.Subtract(&total, &term.Score)
		terms--
	}
	if in != nil {
		w.Board.Decode(in, &term)
		w.Board.Add(&total, &term.Score)
		terms, latest = terms+1, max(latest, term.At)
	}
	if terms == 0 {
		w.Tx.Delete(key)
		return nil
	}
	w.Tx.Put(key, w.Board.AppendTotal(store.Key(nil).Uint(terms).Uint(uint64(latest)), &total))
	return &board.Entry{Score: w.scoreOf(&total), At: latest, Newest: latest}
}

// A best's record is the best contribution, and all of them are listed below its key.
// The list is read only when the best has left, and from where that stood.
func (w *Writer) exchangeInBest(key store.Key, out, in row.Row) *board.Entry {
	listed := func(r row.Row) store.Key { return slices.Concat(key, r.Key()) }
	was := row.Row(w.Tx.Get(key))
	if out != nil {
		w.Tx.Delete(listed(out))
	}
	if in != nil {
		w.Tx.Put(listed(in), in)
	}
	best := was
	switch {
	case in != nil && (was == nil && out == nil || was != nil && bytes.Compare(in.Key(), was.Key()) <= 0):
		best = in
	case out != nil && (was == nil || bytes.Equal(out.Key(), was.Key())): // was is nil while a remote store is still fetching
		best = nil
		for _, next := range w.Tx.Scan(listed(out), key.PrefixEnd(), 1) {
			best = next.Value
		}
	}
	if best == nil {
		w.Tx.Delete(key)
		return nil
	}
	if !bytes.Equal(best, was) {
		w.Tx.Put(key, best)
	}
	entry := new(board.Entry)
	w.Board.Decode(best, entry)
	return entry
}
