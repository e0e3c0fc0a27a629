package events

import (
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/store"
)

// roll is a resident, sorted list of board ids.
type roll store.Key

// fedBy lists the boards that take events of a type.
func fedBy(eventType string) roll { return roll(store.Settings.Key().Text("feeds:").Text(eventType)) }

// AnyFeed reports whether any board takes events.
func AnyFeed(r store.Reader) bool {
	all := store.Key(fedBy(""))
	return len(r.Scan(all, all.PrefixEnd(), 1)) > 0
}

// keepers lists the boards that keep recent values, or have done.
var keepers = roll(store.Settings.Key().Text("recents"))

func (l roll) boards(r store.Reader) []string {
	if record := r.Get(store.Key(l)); record != nil {
		return strings.Split(string(record), "\x00")
	}
	return nil
}

// set enters or removes a board, and returns how many there are then.
func (l roll) set(tx store.Tx, id string, listed bool) int {
	ids := l.boards(tx)
	switch i, found := slices.BinarySearch(ids, id); {
	case found == listed:
		return len(ids)
	case listed:
		ids = slices.Insert(ids, i, id)
	default:
		ids = slices.Delete(ids, i, i+1)
	}
	if len(ids) == 0 {
		tx.Delete(store.Key(l))
	} else {
		tx.Put(store.Key(l), []byte(strings.Join(ids, "\x00")))
	}
	return len(ids)
}

// Unindex forgets a board that is deleted.
func Unindex(tx store.Tx, id string, was *board.Rules) {
	leave(tx, id, was)
	keepers.set(tx, id, false)
}

func leave(tx store.Tx, id string, was *board.Rules) {
	for _, feed := range was.Feeds {
		fedBy(feed.Event).set(tx, id, false)
	}
}

// Index follows a board from the rules was, which are nil if it is new, to next.
func Index(tx store.Tx, id string, was, next *board.Rules) error {
	if was != nil {
		leave(tx, id, was)
	}
	if len(next.Series) > 0 {
		keepers.set(tx, id, true)
	}
	for _, feed := range next.Feeds {
		if fedBy(feed.Event).set(tx, id, true) > limit.FedBoards {
			return invalid("%d boards already take %q events, the limit: use one board with partitions", limit.FedBoards, feed.Event)
		}
	}
	return nil
}
