package staging

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/laurel/laurel/internal/store"
)

func TestOnlyDurableNotesAreLeftOutAsRepeats(t *testing.T) {
	var b Batch
	post := func(err error, tag uint64, ids ...string) {
		_ = b.Run(func(tx store.Tx) error {
			for _, id := range ids {
				tx.Post(tag, []byte(id))
			}
			return err
		})
	}
	expect := func(durable bool, want ...string) {
		t.Helper()
		var got []string
		c := b.Commit()
		for _, pair := range c.Pairs {
			for tag, id := range store.Notes(pair.Value) {
				got = append(got, fmt.Sprint(tag, string(id)))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("the commit has the notes %v, want %v", got, want)
		}
		if durable {
			b.Committed()
		}
		b.Reset(nil, c.Stamp)
	}

	b.Reset(nil, 0)
	post(nil, 1, "a", "b", "a")
	post(errors.New("refused"), 1, "c")
	post(nil, 2, "a")
	expect(true, "1a", "1b", "2a")

	post(nil, 1, "a", "c")
	expect(false, "1c")
	post(nil, 1, "c")
	expect(true, "1c")
	post(nil, 1, "c")
	expect(true)
}

func TestFingerprintsStartAfreshWhenFull(t *testing.T) {
	f := fingerprints{slots: make([]uint64, 8)}
	for n := range uint64(100) {
		if fingerprint := n<<61 | (n + 1); !f.add(fingerprint) || f.room() > 0 && f.add(fingerprint) {
			t.Fatalf("fingerprint %d was not new exactly once", n)
		}
	}
}
