package window

import (
	"encoding/binary"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/store"
)

// AccountsOf returns a member's accounts in all partitions, if b is a rolling board.
func AccountsOf(r store.Reader, b *catalog.Board, member []byte) (accounts []Account) {
	if b.Window == nil {
		return nil
	}
	prefix := accountKey(b, name(b, member, ""))
	for _, pair := range r.Scan(prefix, prefix.PrefixEnd(), store.MaxSpan) {
		accounts = append(accounts, decodeAccount(b, pair.Key[len(accountKey(b, nil)):], pair.Value))
	}
	return accounts
}

// EraseReminders removes the reminders of a member's accounts that are gone, in some steps from
// the given one, and returns the next if there are more. A reminder may outlive its part, so only a search finds them all.
func EraseReminders(tx store.Tx, b *catalog.Board, member []byte, from int64) (next int64, more bool) {
	const stepsAtOnce = 250
	first := tx.Scan(Reminders(b, from), b.Key(store.WindowSteps).PrefixEnd(), 1)
	if len(first) == 0 {
		return 0, false
	}
	from = int64(binary.BigEndian.Uint64(first[0].Key[len(b.Key(store.WindowSteps)):]))
	for step := range int64(stepsAtOnce) {
		prefix := Reminders(b, from+step).Part(member)
		for _, reminder := range tx.Scan(prefix, prefix.PrefixEnd(), store.MaxSpan) {
			if _, exists := Reminded(tx, b, reminder.Key); !exists {
				tx.Delete(reminder.Key)
			}
		}
	}
	return from + stepsAtOnce, true
}
