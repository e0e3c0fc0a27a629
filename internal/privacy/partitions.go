package privacy

import (
	"cmp"
	"slices"

	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

// OwnTable is the partition of a board that is named after a player.
type OwnTable struct {
	Board string
	standings.Listing
}

// boardsWithPlayerPartitions returns boards that have no periods, so each partition is one table.
func boardsWithPlayerPartitions(r store.Reader) ([]catalog.Board, error) {
	boards, err := catalog.List(r, "", store.MaxSpan)
	return slices.DeleteFunc(boards, func(b catalog.Board) bool { return !b.PlayerPartitions }), err
}

func exportOwnTables(r store.Reader, player string) (tables []*OwnTable, err error) {
	boards, err := boardsWithPlayerPartitions(r)
	for i := range boards {
		b := &boards[i]
		own := &OwnTable{Board: b.ID}
		own.Reset(b.Rules, player)
		if err = cmp.Or(err, own.Page(r.Table(b.Table(player)), &standings.PageQuery{Limit: store.MaxSpan})); len(own.Entries) > 0 {
			tables = append(tables, own)
		}
	}
	return tables, err
}

// eraseOwnTables goes row by row, since a wipe would leave placements that name the partition.
func eraseOwnTables(w *scores.Writer, player string) error {
	boards, err := boardsWithPlayerPartitions(w.Tx)
	for _, w.Board = range boards {
		w.Board.Enter(w.Tx, w.Now)
		ban.ForgetWipe(w.Tx, &w.Board, player)
		if rows := w.Tx.Table(w.Board.Table(player)).Len(); rows > 0 && w.CheckOpen(player) == nil {
			w.RemoveRange(player, 0, rows)
		}
	}
	return err
}
