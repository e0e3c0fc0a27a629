package keyspace

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/pace"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/sortedset"
	"github.com/laurel/laurel/internal/store"
)

const (
	// stepRows is how many rows one transaction of a build writes, and so how long others wait for it.
	stepRows = 2_000
	// lease is how long a target stays held after its builder has died.
	lease = 10 * time.Second
)

// Bulk runs the commands that ErrBulk stopped, in steps between which other clients are served.
type Bulk struct {
	Caller   access.Caller
	Store    store.Store
	Prefixes []string
	Archives *archive.Cache
	Listings *Listings
	// Now returns the time in Unix nanoseconds.
	Now func() int64
}

func (b *Bulk) keys(r store.Reader, tx store.Tx) *Keys {
	k := &Keys{Caller: b.Caller, Prefixes: b.Prefixes, Archives: b.Archives}
	k.Begin(r, tx, b.Now(), 0)
	return k
}

func (b *Bulk) view(ctx context.Context, read func(*Keys) error) error {
	return b.Store.View(ctx, func(r store.Reader) error {
		k := b.keys(r, nil)
		err := read(k)
		return cmp.Or(k.End(), err)
	})
}

// build is a large Derivation under way. It holds the target, snapshots the
// sources, fills a successor that nothing refers to, and swaps that in.
//
// The command takes effect, as far as anyone can tell, at the snapshot: from
// before it until the swap, other commands on the target wait with ErrBusy.
// A crash leaves the target as it was.
type build struct {
	*Bulk
	*Derivation
	plan      *plan
	successor catalog.Board
}

// Derive is Keys.Derive for any size. It may return ErrBusy.
func (b *Bulk) Derive(ctx context.Context, d *Derivation) (size int, err error) {
	job := build{Bulk: b, Derivation: d}
	err = b.Store.Update(ctx, func(tx store.Tx) (err error) {
		if job.plan, size, err = b.keys(tx, tx).plan(d); job.plan == nil {
			return err
		}
		return job.hold(tx)
	})
	if err != nil || job.plan == nil {
		return size, err
	}

	var renewer sync.WaitGroup
	renewing, stop := context.WithCancel(ctx)
	renewer.Go(func() { job.renew(renewing) })
	size, err = job.run(ctx)
	stop()
	renewer.Wait()
	if err != nil {
		// If this fails too, the lease runs out.
		_ = job.step(ctx, func(tx store.Tx, target *catalog.Board) error { return target.Release(tx) })
	}
	return size, err
}

func (j *build) hold(tx store.Tx) error {
	target := j.plan.target.board
	if target.Rules == nil {
		// The hold needs a record. One that has long expired shows nowhere.
		target = catalog.New(tx, target.ID, sortedset.Rules, j.Now())
		target.ExpiresAt = 1
	}
	j.successor = catalog.New(tx, target.ID, sortedset.Rules, j.Now())
	j.successor.ExpiresAt = j.plan.expiresAt
	target.Successor = j.successor.Incarnation
	return j.extend(tx, &target)
}

func (j *build) extend(tx store.Tx, target *catalog.Board) error {
	target.HeldUntil = (j.Now() + int64(lease)) / 1e6
	return target.Save(tx)
}

func (j *build) renew(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(lease / 5):
			_ = j.step(ctx, j.extend) // the build's own next step reports a lost hold
		}
	}
}

// step runs change in a transaction, if the target is still held for this build.
func (j *build) step(ctx context.Context, change func(store.Tx, *catalog.Board) error) error {
	return j.Store.Update(ctx, func(tx store.Tx) error {
		target, err := catalog.Lookup(tx, j.successor.ID)
		if err != nil {
			return err
		}
		if target.Successor != j.successor.Incarnation {
			return problem.New(problem.Unavailable, "the command stalled and was given up, leaving %q as it was: send it again", j.Target)
		}
		return change(tx, &target)
	})
}

func (j *build) run(ctx context.Context) (int, error) {
	sources, err := j.readSources(ctx)
	if err != nil {
		return 0, err
	}
	pause := new(pace.Pacer).Step
	result, err := j.Recipe.Make(sources, pause)
	if err != nil {
		return 0, err
	}
	var set sortedset.Set
	var size, added int
	for from := 0; from < result.Len(); from += stepRows {
		err := j.step(ctx, func(tx store.Tx, _ *catalog.Board) (err error) {
			set.Writer.Tx, set.Writer.Board, set.Writer.Now = tx, j.successor, j.Now()
			set.Open(tx, "")
			added, err = set.Fill(result, from, min(from+stepRows, result.Len()))
			return err
		})
		if err != nil {
			return 0, err
		}
		size += added
		pause()
	}
	return size, j.step(ctx, func(tx store.Tx, target *catalog.Board) error {
		target.Delete(tx)
		if j.plan.target.hash {
			k, e := j.keys(tx, tx), entry{board: *target}
			k.findProfile(&e)
			k.remove(&e)
		}
		if size == 0 {
			return nil
		}
		return j.successor.Save(tx)
	})
}

// readSources copies the sources at one moment, or returns ErrBusy if a key changed hands around it.
func (j *build) readSources(ctx context.Context) ([]*sortedset.Set, error) {
	rows := make(map[store.TableID]*sortedset.Copy)
	var tables []entry
	for _, e := range j.plan.sources {
		if rows[e.table()] == nil {
			if rows[e.table()] = new(sortedset.Copy); e.board.Rules != nil {
				tables = append(tables, e)
			}
		}
	}
	check := func(k *Keys) error { return k.checkUnmoved(j.Sources, j.plan.sources, j.Target) }
	err := j.eachRun(ctx, tables, check, func(table store.TableID, run []byte) { rows[table].Add(run) })
	sets := make([]*sortedset.Set, len(j.plan.sources))
	for i, e := range j.plan.sources {
		sets[i] = rows[e.table()].Detached(e.board)
	}
	return sets, err
}

func (e *entry) table() store.TableID {
	if e.board.Rules == nil {
		return store.TableID{}
	}
	return e.board.Table(e.partition).TableID
}

// checkUnmoved returns ErrBusy unless each key, the held one aside, still leads where it did.
func (k *Keys) checkUnmoved(keys [][]byte, entries []entry, held []byte) error {
	for i, key := range keys {
		if string(key) == string(held) {
			continue
		}
		e, err := k.find(key)
		if err == nil && (e.table() != entries[i].table() || e.archive != entries[i].archive) {
			err = ErrBusy
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// eachRun passes the rows of tables at one moment, after which check has passed.
func (b *Bulk) eachRun(ctx context.Context, entries []entry, check func(*Keys) error, visit func(store.TableID, []byte)) error {
	var tables []store.TableID
	for _, e := range entries {
		if e.archive.Serial == 0 {
			tables = append(tables, e.table())
		} else if err := b.eachArchivedRun(ctx, &e, visit); err != nil {
			return err
		}
	}
	if len(tables) == 0 {
		return b.view(ctx, check)
	}
	snapshot, err := b.Store.Snapshot(ctx, tables...)
	if err != nil {
		return err
	}
	if err = b.view(ctx, check); err == nil {
		pause := new(pace.Pacer).Step
		err = snapshot.Rows(ctx, func(table store.TableID, run []byte) error {
			visit(table, run)
			pause()
			return nil
		})
	}
	return errors.Join(err, snapshot.Close())
}

func (b *Bulk) eachArchivedRun(ctx context.Context, e *entry, visit func(store.TableID, []byte)) error {
	var page store.Page
	for span := (store.Span{Limit: stepRows}); span.Offset == 0 || span.Offset < page.Total; span.Offset += stepRows {
		err := b.view(ctx, func(k *Keys) error {
			k.tableOf(e).Read(span, store.EarlierRows, &page)
			return nil
		})
		if err != nil {
			return err
		}
		visit(e.table(), page.Rows)
	}
	return nil
}
