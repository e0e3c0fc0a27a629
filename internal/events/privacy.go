package events

import (
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/formula"
	"github.com/laurel/laurel/internal/store"
)

// Export returns, by board, what feeds keep of a player's recent events.
func Export(r store.Reader, player []byte) (map[string][]formula.Kept, error) {
	kept := map[string][]formula.Kept{}
	return kept, eachRecord(r, player, func(b *catalog.Board, _ store.Key, record []byte) {
		kept[b.ID] = formula.Describe(record, b.Series)
	})
}

// Erase removes what Export finds. Event ids are stored as hashes, which name nobody.
func Erase(tx store.Tx, player []byte) error {
	return eachRecord(tx, player, func(_ *catalog.Board, key store.Key, _ []byte) { tx.Delete(key) })
}

func eachRecord(r store.Reader, player []byte, visit func(b *catalog.Board, key store.Key, record []byte)) error {
	for _, id := range keepers.boards(r) {
		b, err := catalog.Lookup(r, id)
		if err != nil {
			return err
		}
		key := recentKey(&b, string(player))
		if record := r.Get(key); record != nil && b.Rules != nil && b.OfPlayers() {
			visit(&b, key, record)
		}
	}
	return nil
}

func recentKey(b *catalog.Board, member string) store.Key {
	return b.Key(store.RecentValues).Text(member)
}
