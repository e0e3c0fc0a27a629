package scores

import (
	"github.com/laurel/laurel/internal/activity"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/row"
)

// noteActivity counts a member as active at a time, if the write is a sign that a player played.
func (w *Writer) noteActivity(member []byte, at int64) {
	if w.Passive || w.Reach == catalog.Amending || w.Board.SortedSet || !w.Board.OfPlayers() {
		return
	}
	if row.IDLen(member) != len(member) {
		member = row.AppendID(nil, member)
	}
	activity.Note(w.Tx, member, at)
}
