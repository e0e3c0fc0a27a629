package window

import (
	"bytes"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/store"
)

// Account is a member's contributions in one partition. It counts only while the
// member has a row there, so removing rows need not find it at once: it is
// dropped when its next step falls due.
type Account struct {
	Member    []byte
	Partition string
	Parts     Parts
}

// name is the end of an account's keys. Under exclusive the account moves with its member.
func name(b *catalog.Board, member []byte, partition string) []byte {
	if b.Partitions == board.Exclusive {
		partition = ""
	}
	return store.Key(nil).Part(member).Text(partition)
}

func accountKey(b *catalog.Board, name []byte) store.Key {
	return append(b.Key(store.WindowParts), name...)
}

// A record is the partition, a zero byte and the parts.
func decodeAccount(b *catalog.Board, name, record []byte) Account {
	member, _, _ := bytes.Cut(name, []byte{0})
	partition, parts, _ := bytes.Cut(record, []byte{0})
	return Account{Member: member, Partition: string(partition), Parts: Decode(b.Rules, parts)}
}

// Load returns a member's contributions in a partition.
func Load(r store.Reader, b *catalog.Board, member []byte, partition string) Parts {
	n := name(b, member, partition)
	return decodeAccount(b, n, r.Get(accountKey(b, n))).Parts
}

// Save stores an account, or removes it if it has no parts.
func (a *Account) Save(tx store.Tx, b *catalog.Board) {
	key := accountKey(b, name(b, a.Member, a.Partition))
	if len(a.Parts) == 0 {
		tx.Delete(key)
	} else {
		tx.Put(key, a.Parts.AppendTo(append([]byte(a.Partition), 0), b.Rules))
	}
}

// Remind has the account looked at when a step leaves the window.
func (a *Account) Remind(tx store.Tx, b *catalog.Board, step int64) {
	tx.Put(append(Reminders(b, step), name(b, a.Member, a.Partition)...), store.Present)
}

// RemindAll is Remind for each of the account's steps.
func (a *Account) RemindAll(tx store.Tx, b *catalog.Board) {
	for _, part := range a.Parts {
		a.Remind(tx, b, part.step)
	}
}

// Has reports whether there is a part for a step.
func (p Parts) Has(step int64) bool {
	_, found := p.find(step)
	return found
}

// Reminders returns the key at which the reminders of a step start.
func Reminders(b *catalog.Board, step int64) store.Key {
	return b.Key(store.WindowSteps).Uint(uint64(step))
}

// Reminded returns the account that a reminder is about, if it still exists.
func Reminded(r store.Reader, b *catalog.Board, reminder store.Key) (Account, bool) {
	n := reminder[len(Reminders(b, 0)):]
	record := r.Get(accountKey(b, n))
	return decodeAccount(b, n, record), record != nil
}

// Accounts returns the first accounts after a cursor, which starts as nil, and the cursor that follows them.
func Accounts(r store.Reader, b *catalog.Board, cursor []byte, limit int) (accounts []Account, next []byte) {
	prefix := accountKey(b, nil)
	for _, pair := range r.Scan(accountKey(b, cursor).Next(), prefix.PrefixEnd(), limit) {
		next = pair.Key[len(prefix):]
		accounts = append(accounts, decodeAccount(b, next, pair.Value))
	}
	return accounts, bytes.Clone(next)
}
