package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// together runs work on several goroutines, each for several rounds.
func together(workers, rounds int, work func(worker, round int) error) error {
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error {
			for round := range rounds {
				if err := work(worker, round); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// testConcurrentIncrements has many writers add to one row and one key. Some
// refuse after writing, and must not harm those that share their commit.
func testConcurrentIncrements(f *fixture) {
	const workers, rounds, refusers = 32, 8, 8
	ref, count, stamp := f.table(1, "", ""), store.Imports.Key().Text("count"), store.Settings.Key().Text("stamp")
	hot := []byte("hot")
	f.must(together(workers+refusers, rounds, func(worker, _ int) error {
		var wrote, saw uint64
		write := func(tx store.Tx) error {
			table := tx.Edit(ref)
			wrote = scoreOf(table.Get(hot)) + 1
			table.Put(entry("hot", wrote, ""))
			tx.Put(count, number(numberOf(tx.Get(count))+1))
			previous, now := numberOf(tx.Get(stamp)), uint64(tx.Stamp(1))
			if now <= previous {
				return fmt.Errorf("stamp %d follows stamp %d", now, previous)
			}
			tx.Put(stamp, number(now))
			if worker >= workers {
				table.Clear()
				return errRefused
			}
			return nil
		}
		read := func(r store.Reader) error {
			saw = min(scoreOf(r.Table(ref).Get(hot)), numberOf(r.Get(count)))
			return nil
		}

		var err error
		switch {
		case worker >= workers:
			if err = f.store.Update(f.ctx, write); !errors.Is(err, errRefused) {
				return errors.Join(errors.New("a refused transaction did not return its error"), err)
			}
			return nil
		case worker%2 == 0:
			err = f.store.UpdateThenView(f.ctx, write, read)
		default:
			err = errors.Join(f.store.Update(f.ctx, write), f.store.View(f.ctx, read))
		}
		if err == nil && saw < wrote {
			return fmt.Errorf("a view saw %d after %d was acknowledged", saw, wrote)
		}
		return err
	}))
	f.model.Edit(ref).Put(entry("hot", workers*rounds, ""))
	f.model.Put(count, number(workers*rounds))
	f.update(func(s *script) { s.unset(stamp) })
	f.viewAcrossReopen(func(s *script) { s.survey(ref, "hot") })
}

// testConcurrentPhantoms has each writer take the next number, going by a
// count or a range and not by a row. Only a serial order leaves no gap.
func testConcurrentPhantoms(f *fixture) {
	const workers, rounds = 16, 4
	byLen, byLast, space := f.table(1, "", ""), f.table(2, "", ""), store.Placements
	next := func(tx store.Tx) error {
		n := tx.Table(byLen).Len()
		tx.Edit(byLen).Put(entry(player(n), 1, ""))

		var page store.Page
		tx.Table(byLast).Read(store.Span{Anchor: store.AtBottom, Offset: -1, Limit: 1}, store.EarlierRows, &page)
		score := uint64(1)
		if page.Count > 0 {
			score += scoreOf(row.First(page.Rows))
		}
		tx.Edit(byLast).Put(entry(player(int(score)), score, ""))

		n = len(tx.Scan(space.Key(), space.Key().PrefixEnd(), 1000))
		tx.Put(space.Key().Uint(uint64(n)), []byte("taken"))
		return nil
	}
	f.must(together(workers, rounds, func(_, _ int) error { return f.store.Update(f.ctx, next) }))
	for range workers * rounds {
		f.must(next(f.model))
	}
	f.wantContents()
}

// whileWriting calls read again and again while several writers commit write,
// until both have had their share of turns.
func (f *fixture) whileWriting(write func(tx store.Tx, turn int), read func()) {
	const writers, commits, reads = 4, 120, 10
	var (
		stop  atomic.Bool
		turns atomic.Int64
	)
	group, ctx := errgroup.WithContext(f.ctx)
	defer func() {
		stop.Store(true)
		f.must(group.Wait())
	}()
	for range writers {
		group.Go(func() (err error) {
			for err == nil && !stop.Load() {
				turn := int(turns.Add(1))
				err = f.store.Update(f.ctx, func(tx store.Tx) error {
					write(tx, turn)
					return nil
				})
			}
			return err
		})
	}
	for i := 0; (i < reads || turns.Load() < commits) && ctx.Err() == nil; i++ {
		read()
	}
}

// The accounts are rows whose scores always add up to the same sum.
const accounts, openingBalance = 200, 1 << 20

func openAccounts(s *script, ref store.TableRef) {
	for i := range accounts {
		s.put(ref, entry(player(i), openingBalance, ""))
	}
}

func transfer(from, to store.TableTx, turn int) {
	payer, payee, amount := player(turn%accounts), player(turn*7%accounts), uint64(turn%13+1)
	from.Put(entry(payer, scoreOf(from.Get([]byte(payer)))-amount, ""))
	to.Put(entry(payee, scoreOf(to.Get([]byte(payee)))+amount, ""))
}

func balance(rows []row.Row) (sum uint64) {
	for _, r := range rows {
		sum += scoreOf(r)
	}
	return sum
}

func testViewsUnderWrites(f *fixture) {
	ref := dense(f.table(1, "", ""))
	f.update(func(s *script) { openAccounts(s, ref) })
	look := func(s *script) {
		s.survey(ref, player(1), player(7), player(49))
		s.before(ref, number(openingBalance))
		s.scoresBefore(ref, number(openingBalance))
	}
	f.whileWriting(func(tx store.Tx, turn int) { transfer(tx.Edit(ref), tx.Edit(ref), turn) }, func() {
		var (
			page store.Page
			got  []note
		)
		f.must(f.store.View(f.ctx, func(r store.Reader) error {
			r.Table(ref).Read(everything, store.EarlierRows, &page)
			got = runView(r, look)
			return nil
		}))
		// Every other answer must follow from the rows that the same view saw.
		moment := newModel()
		for r := range row.All(page.Rows) {
			moment.Edit(ref).Put(r)
		}
		if sum := balance(moment.table(ref.TableID).rows); sum != accounts*openingBalance {
			f.Fatalf("a view saw part of a transaction: %d rows add up to %d", page.Count, sum)
		}
		f.compare("view under writes", got, runView(moment, look))
	})
}

func testSnapshotsUnderWrites(f *fixture) {
	payers, payees := f.table(1, "", ""), f.table(2, "", "")
	keys := []store.Key{store.Settings.Key().Text("stamp"), store.Imports.Key().Text("stamp")}
	f.update(func(s *script) {
		openAccounts(s, payers)
		openAccounts(s, payees)
	})
	write := func(tx store.Tx, turn int) {
		transfer(tx.Edit(payers), tx.Edit(payees), turn)
		stamp := number(uint64(tx.Stamp(1)))
		tx.Edit(payers).Put(entry("stamp", 0, string(stamp)))
		tx.Put(keys[0], stamp)
		tx.Put(keys[1], stamp)
	}
	take := func(tables ...store.TableID) (held *model, stamp []byte) {
		snapshot := f.snapshot(tables...)
		moment := snapshot.Stamp()
		held = f.readSnapshot(snapshot)
		if sum := balance(held.table(payers.TableID).rows) + balance(held.table(payees.TableID).rows); sum != 2*accounts*openingBalance {
			f.Fatalf("a snapshot holds part of a transaction: its tables add up to %d", sum)
		}
		if r := held.Table(payers).Get([]byte("stamp")); r != nil {
			stamp = r.Value()
		}
		if int64(numberOf(stamp)) > moment {
			f.Fatalf("a snapshot stamped %d holds stamp %d", moment, numberOf(stamp))
		}
		return held, stamp
	}
	f.whileWriting(write, func() {
		take(payers.TableID, payees.TableID)
		held, stamp := take()
		for _, key := range keys {
			if !bytes.Equal(held.Get(key), stamp) {
				f.Fatalf("a snapshot's rows are of stamp %x, and its key %q of stamp %x", stamp, key, held.Get(key))
			}
		}
	})
}
