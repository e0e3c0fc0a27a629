package embedded

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

func filesHolding(t *testing.T, dir, text string) (found []string) {
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		// A directory has no content, nor has a file that has just been removed.
		if content, _ := os.ReadFile(filepath.Join(dir, path)); bytes.Contains(content, []byte(text)) {
			found = append(found, path)
		}
		return err
	}))
	return found
}

func TestPurgeReachesEveryFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := open(t, dir, Options{})
	for round, remove := range []func(store.Tx, store.Key){
		func(tx store.Tx, key store.Key) { tx.Delete(key) },
		func(tx store.Tx, key store.Key) { tx.Discard(key, key.PrefixEnd()) },
	} {
		// The key is the last of an sstable of its own, so the manifest quotes it too.
		secret := fmt.Sprint("secret", round)
		key := store.Rewards.Key().Text(secret)
		update(t, s, func(tx store.Tx) {
			tx.Put(key, []byte(secret))
			tx.Edit(stepBoards[0]).Put(row.Append(nil, numeral(1), nil, []byte(secret), nil))
		})
		must(t, s.Purge(t.Context()))
		for range 3 { // fills the logs that wait to be reused
			update(t, s, func(tx store.Tx) { tx.Put(key, append(make([]byte, 300<<10), secret...)) })
			must(t, s.flush(t.Context()))
		}
		// A snapshot keeps the value beside its deletion, all the way into the last level.
		pin := s.db.NewSnapshot()
		update(t, s, func(tx store.Tx) {
			remove(tx, key)
			tx.Edit(stepBoards[0]).Delete([]byte(secret))
		})
		must(t, s.db.Compact(t.Context(), key, key.PrefixEnd(), false))
		must(t, pin.Close())
		if found := filesHolding(t, dir, secret); len(found) < 4 {
			t.Fatalf("only %v hold the secret, so the test proves little", found)
		}

		worked := make(chan error)
		var done progress
		go func() { worked <- work(s, 20, 1, done.note) }()
		must(t, s.Purge(t.Context()))
		must(t, <-worked)
		eventually(t, fmt.Sprint("the removal of ", filesHolding(t, dir, secret)), func() bool { return filesHolding(t, dir, secret) == nil })
		must(t, s.Close())
		s = open(t, dir, Options{})
		audit(t, s, done.now(), 0)
	}
	must(t, s.Close())
}
