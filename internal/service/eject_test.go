package service_test

import (
	"fmt"
	"testing"

	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/keyspace"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/sortedset"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/teststore"
)

// onKeys runs commands of the Redis port in one transaction.
func (w *world) onKeys(run func(*keyspace.Keys) error) {
	w.t.Helper()
	err := w.store.Update(w.t.Context(), func(tx store.Tx) error {
		k := keyspace.Keys{Caller: w.admin}
		k.Begin(tx, tx, w.clock.Load(), 0)
		return run(&k)
	})
	if err != nil {
		w.t.Fatal(err)
	}
}

func TestBansAndErasuresOverMoreBoardsThanOneCommitTakes(t *testing.T) {
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		w := newWorld(t, kind)
		do := func(line string) { w.expect("eject", line) }
		definitions := make([][]byte, 1001)
		for i := range definitions {
			definitions[i] = fmt.Appendf(nil, `{"id": "m%d"}`, i)
		}
		if _, err := w.PutBoards(t.Context(), w.admin, definitions, service.PutOptions{}); err != nil {
			t.Fatal(err)
		}
		do(`define z {"period": {"every": "day"}}`)
		do("batch z a 2 b 1")
		do("batch m0 a 2 b 1")
		do("batch m999 a 2 b 1")
		w.onKeys(func(k *keyspace.Keys) error {
			set, err := k.Set([]byte("zset"))
			if err == nil {
				_, _, err = set.Add(asBytes([]string{"a", "b"}), make([]sortedset.Number, 2), sortedset.Conditions{})
			}
			return err
		})

		// The server dies after a ban's first commit.
		err := w.store.Update(t.Context(), func(tx store.Tx) error {
			_, err := (&scores.Writer{Tx: tx, Now: w.clock.Load()}).Ban(&ban.Ban{Player: "a", Since: w.clock.Load()})
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		do("restart")
		do("top m0 => 1 b 1")
		do("close z => unavailable: a ban or an erasure has yet to reach...")
		w.onKeys(func(k *keyspace.Keys) error {
			_, err := k.Rename([]byte("zset"), []byte("early"), true)
			return err
		})
		do("wait 24h")
		do("wait 1s")
		do("top z period=previous => 1 b 1")
		do("top m999 => 1 b 1")
		do("member early a => not_ranked...")

		do("unban a")
		do("count early => 2")
		do("ban b")
		do("top m999 => 1 a 2")
		if err := w.ErasePlayer(t.Context(), w.admin, "a"); err != nil {
			t.Fatal(err)
		}
		do("top m999 => none")
	})
}
