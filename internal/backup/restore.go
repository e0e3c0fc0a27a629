package backup

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/frozen"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/webhook"
)

// Refusals of the target of a restore.
var (
	ErrNotNew     = errors.New("the store holds data, or once did: restore into a new data directory or database")
	ErrSuperseded = errors.New("another restore into this store has started, and replaces this one")
)

// ErrUnfinished says that a store holds part of a backup.
var ErrUnfinished = errors.New("a restore into this store has not finished, so it holds only part of a backup: " +
	"run `laurel restore` again and let it end, or use a new data directory or database")

// CheckFinished refuses a store that a restore has claimed and not completed.
func CheckFinished(ctx context.Context, st store.Store) error {
	return st.View(ctx, func(r store.Reader) error {
		if r.Get(claimKey) != nil {
			return ErrUnfinished
		}
		return nil
	})
}

// claimKey holds the token of the restore that may write.
var claimKey = store.Settings.Key().Text("restore")

// chunkBytes is about how much one transaction writes.
const chunkBytes = 512 << 10

// restore fills a store through ordinary transactions. Only a board's
// definition leads to its tables and keys, so no board shows until the last
// commit, which writes the resident spaces after the stream has proved whole.
// What an interrupted restore leaves is swept away by the next.
type restore struct {
	store store.Store
	token []byte

	hints map[uint64]store.TableRef // by board incarnation

	steps   []func(store.Tx) // the next transaction
	size    int
	publish []func(store.Tx) // the last one
}

// Restore reads a backup into a store that has never been used.
func Restore(ctx context.Context, target store.Store, in io.Reader) (Summary, error) {
	reader, err := frozen.NewReader(in)
	if err != nil {
		return Summary{}, err
	}
	r := &restore{store: target, token: []byte(rand.Text()), hints: map[uint64]store.TableRef{}}
	for _, prepare := range []func(context.Context) error{r.checkNew, r.claim, r.sweep} {
		if err := prepare(ctx); err != nil {
			return Summary{}, err
		}
	}
	return r.load(ctx, reader)
}

// checkNew refuses a store that anything but an unfinished restore has written to.
func (r *restore) checkNew(ctx context.Context) error {
	before, err := r.store.Snapshot(ctx)
	if err != nil {
		return err
	}
	defer before.Close()
	// A board takes a stamp when it is made. If it was deleted since, the store
	// may still be clearing away the very names that the backup uses.
	if before.Stamp() != 0 {
		return ErrNotNew
	}
	claimed := false
	return before.Pairs(ctx, func(pair store.Pair) error {
		if claimed = claimed || bytes.Equal(pair.Key, claimKey); !claimed && !pair.Key.Space().Resident() {
			return ErrNotNew
		}
		return nil
	})
}

// claim makes this the one restore that may write.
func (r *restore) claim(ctx context.Context) error {
	return r.store.Update(ctx, func(tx store.Tx) error {
		if inUse(tx) {
			return ErrNotNew
		}
		tx.Put(claimKey, r.token)
		return nil
	})
}

// inUse looks for what users keep in the resident spaces. A webhook takes no stamp, so checkNew misses it.
func inUse(r store.Reader) bool {
	return len(webhook.All(r)) > 0 || len(r.Scan(store.Boards.Key(), store.Boards.Key().PrefixEnd(), 1)) > 0
}

func (r *restore) sweep(ctx context.Context) error {
	leftovers, err := r.store.Snapshot(ctx)
	if err != nil {
		return err
	}
	defer leftovers.Close()

	var last *store.TableID
	err = leftovers.Rows(ctx, func(table store.TableID, _ []byte) error {
		if last != nil && *last == table {
			return nil
		}
		last = &table
		return r.add(ctx, 0, func(tx store.Tx) { tx.Edit(store.TableRef{TableID: table}).Clear() })
	})
	if err != nil {
		return err
	}
	err = leftovers.Pairs(ctx, func(pair store.Pair) error {
		if pair.Key.Space().Resident() {
			return nil
		}
		key := bytes.Clone(pair.Key)
		return r.add(ctx, len(key), func(tx store.Tx) { tx.Delete(key) })
	})
	if err != nil {
		return err
	}
	return r.commit(ctx)
}

func (r *restore) load(ctx context.Context, reader *frozen.Reader) (Summary, error) {
	var summary Summary
	err := reader.Each(func(block frozen.Block) error {
		summary.add(block)
		for _, pair := range block.Pairs {
			if err := r.addPair(ctx, pair); err != nil {
				return err
			}
		}
		return r.addRows(ctx, block.Table.TableID, block.Rows)
	})
	if err != nil {
		return Summary{}, err
	}
	r.steps = append(append(r.steps, r.publish...), func(tx store.Tx) {
		tx.Stamp(reader.Stamp())
		tx.Delete(claimKey)
	})
	return summary, r.commit(ctx)
}

func (r *restore) addPair(ctx context.Context, pair store.Pair) error {
	if pair.Key.Space() == store.Boards {
		b, err := catalog.FromPair(pair)
		if err != nil {
			return err
		}
		r.hints[b.Incarnation] = b.Table("")
	}
	key, value := bytes.Clone(pair.Key), bytes.Clone(pair.Value)
	put := func(tx store.Tx) { tx.Put(key, value) }
	// A node that runs already must find no job or note until what it builds on is there.
	if space := pair.Key.Space(); space.Resident() || space == store.JobLines || space == store.Outbox {
		r.publish = append(r.publish, put)
		return nil
	}
	return r.add(ctx, len(key)+len(value), put)
}

func (r *restore) addRows(ctx context.Context, id store.TableID, rows []byte) error {
	if len(rows) == 0 {
		return nil
	}
	ref := r.hints[id.Board]
	ref.TableID, rows = id, bytes.Clone(rows)
	return r.add(ctx, len(rows), func(tx store.Tx) {
		table := tx.Edit(ref)
		for next := range row.All(rows) {
			table.Put(next)
		}
	})
}

// add puts a step that writes size bytes into the next transaction, and commits that once it is full.
func (r *restore) add(ctx context.Context, size int, step func(store.Tx)) error {
	const stepBytes = 64 // bounds the number of small steps
	r.steps = append(r.steps, step)
	if r.size += size + stepBytes; r.size < chunkBytes {
		return nil
	}
	return r.commit(ctx)
}

func (r *restore) commit(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	err := r.store.Update(ctx, func(tx store.Tx) error {
		used, claimed := inUse(tx), bytes.Equal(tx.Get(claimKey), r.token)
		// The steps come first so that a remote store learns of all reads in one run.
		for _, step := range r.steps {
			step(tx)
		}
		switch {
		case used:
			return ErrNotNew
		case !claimed:
			return ErrSuperseded
		}
		return nil
	})
	r.steps, r.size = r.steps[:0], 0
	return err
}
