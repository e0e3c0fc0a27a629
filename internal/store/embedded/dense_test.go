package embedded

import (
	"encoding/binary"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

func TestALargeTableCountsItsScoresOnACopy(t *testing.T) {
	s := open(t, "data", Options{FS: vfs.NewMem()})
	plain := store.TableRef{TableID: store.TableID{Board: 1}}
	dense := store.TableRef{TableID: plain.TableID, Dense: true}
	number := func(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }
	put := func(ref store.TableRef, from, to int) {
		err := s.Update(t.Context(), func(tx store.Tx) error {
			for i := from; i < to; i++ {
				tx.Edit(ref).Put(row.Append(nil, number(i/2), nil, number(i), nil))
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	const rows = quickRows + 100
	put(plain, 2, rows)
	s.mu.RLock()
	original := s.tables.find(plain.TableID).tree
	s.mu.RUnlock()
	put(dense, 0, 2)

	var ahead int
	err := s.View(t.Context(), func(r store.Reader) error {
		_, ahead = r.Table(dense).Find(number(rows-1), store.BetterScores)
		return nil
	})
	if err != nil || ahead != rows/2-1 || original.ScoresIndexed() {
		t.Errorf("%d scores ahead, want %d; counted in place: %t; error: %v", ahead, rows/2-1, original.ScoresIndexed(), err)
	}
}
