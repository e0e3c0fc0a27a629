package timetest_test

import (
	"testing"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/sortedset"
	"github.com/laurel/laurel/internal/store"
)

// discarding notes the spaces in which a transaction discards.
type discarding struct {
	store.Tx
	spaces []store.Space
}

func (d *discarding) Discard(from, to store.Key) {
	d.spaces = append(d.spaces, from.Space())
	d.Tx.Discard(from, to)
}

func TestASortedSetTakesItsImportsWithIt(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		check(s.store.Update(s.ctx, func(tx store.Tx) error {
			set := catalog.New(tx, "set", sortedset.Rules, s.now().UnixNano())
			return set.Save(tx)
		}))
		must(s.Import(s.ctx, s.admin, "set", "file", &service.Chunk{Scores: []board.Submission{{Member: []byte("a"), Score: []byte("1")}}}))
		var seen discarding
		check(s.store.Update(s.ctx, func(tx store.Tx) error {
			seen = discarding{Tx: tx}
			set, err := catalog.Lookup(tx, "set")
			set.Delete(&seen)
			return err
		}))
		equal(t, "discarded spaces", seen.spaces, []store.Space{store.Imports})
	})
}
