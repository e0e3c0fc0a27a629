// Package recent keeps each player's short lists of what they last saw or used.
package recent

import (
	"slices"
	"time"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/store"
)

// Item is an entry of a list, with the time at which it was last pushed.
type Item struct {
	ID string    `json:"item"`
	At time.Time `json:"at"`
}

func key(player []byte, list string) store.Key {
	return store.RecentItems.Key().Part(player).Text(list)
}

// List returns a list's items, newest first.
func List(r store.Reader, player []byte, list string) []Item {
	if items := store.GetJSON[[]Item](r, key(player, list)); items != nil {
		return *items
	}
	return []Item{}
}

// Push moves an item to the front of a list, drops what is beyond the limit, and returns the list.
func Push(tx store.Tx, player []byte, list string, item Item) []Item {
	items := slices.DeleteFunc(List(tx, player, list), func(old Item) bool { return old.ID == item.ID })
	items = slices.Insert(items[:min(len(items), limit.RecentItems-1)], 0, item)
	tx.Put(key(player, list), store.MustJSON(items))
	return items
}

// Clear empties a list.
func Clear(tx store.Tx, player []byte, list string) { tx.Delete(key(player, list)) }

// Export returns a player's lists by name.
func Export(r store.Reader, player []byte) map[string][]Item {
	lists, prefix := map[string][]Item{}, key(player, "")
	for _, pair := range r.Scan(prefix, prefix.PrefixEnd(), store.MaxSpan) {
		lists[string(pair.Key[len(prefix):])] = *store.FromJSON[[]Item](pair.Value)
	}
	return lists
}

// Erase removes a player's lists.
func Erase(tx store.Tx, player []byte) {
	for list := range Export(tx, player) {
		Clear(tx, player, list)
	}
}
