package storetest

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/store"
)

// patience bounds a test, so that a store that hangs fails it.
const patience = 3 * time.Minute

var errRefused = errors.New("the test refuses this transaction")

// fixture is a store beside the model of what it should hold.
type fixture struct {
	*testing.T
	ctx   context.Context
	store store.Store
	model *model
	open  Opener
	hot   int
}

func newFixture(t *testing.T, h Harness) *fixture {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	f := &fixture{T: t, ctx: ctx, model: newModel(), open: h.New(t), hot: h.Hot}
	t.Cleanup(func() {
		if f.store != nil {
			defer f.close()
			f.check(false)
		}
	})
	f.start()
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) start() {
	f.Helper()
	opened, err := f.open()
	f.must(err)
	f.store = opened
	for err := opened.Ready(f.ctx); err != nil; err = opened.Ready(f.ctx) {
		if f.ctx.Err() != nil {
			f.Fatalf("the store never became ready: %v", err)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func (f *fixture) close() {
	f.Helper()
	closing := f.store
	f.store = nil
	f.must(closing.Close())
}

func (f *fixture) reopen() {
	f.Helper()
	f.close()
	f.start()
}

// check fails the test unless the store finds itself sound.
func (f *fixture) check(repair bool) store.Report {
	f.Helper()
	report, err := f.store.Check(f.ctx, repair)
	f.must(err)
	if len(report.Faults)+len(report.Repaired) > 0 {
		f.Errorf("Check found faults %q and repaired %q", report.Faults, report.Repaired)
	}
	return report
}

func (f *fixture) table(board uint64, period, partition string) store.TableRef {
	return store.TableRef{TableID: store.TableID{Board: board, Period: period, Partition: partition}, Hot: f.hot}
}

func runView(r store.Reader, run func(*script)) []note {
	s := script{reader: r, countings: viewCountings}
	run(&s)
	return s.notes
}

func runTx(tx store.Tx, run func(*script)) []note {
	s := script{reader: tx, tx: tx, countings: txCountings}
	run(&s)
	return s.notes
}

// view runs a script in a view and on the model, and compares the two.
func (f *fixture) view(run func(*script)) {
	f.Helper()
	var got []note
	f.must(f.store.View(f.ctx, func(r store.Reader) error {
		got = runView(r, run)
		return nil
	}))
	f.compare("view", got, runView(f.model, run))
}

// update is view for a transaction that commits.
func (f *fixture) update(run func(*script)) {
	f.Helper()
	var got []note
	f.must(f.store.Update(f.ctx, func(tx store.Tx) error {
		got = runTx(tx, run)
		return nil
	}))
	f.compare("transaction", got, runTx(f.model, run))
}

// rollBack is view for a transaction that returns an error.
func (f *fixture) rollBack(run func(*script)) {
	f.Helper()
	var got []note
	f.wantRefusal(f.store.Update(f.ctx, func(tx store.Tx) error {
		got = runTx(tx, run)
		return errRefused
	}))
	f.compare("refused transaction", got, runTx(f.model.clone(), run))
}

// viewAcrossReopen is view, before and after a restart.
func (f *fixture) viewAcrossReopen(run func(*script)) {
	f.Helper()
	f.view(run)
	f.wantContents()
	f.reopen()
	f.view(run)
	f.wantContents()
}

func (f *fixture) wantRefusal(err error) {
	f.Helper()
	if !errors.Is(err, errRefused) {
		f.Fatalf("got error %v, want the function's own", err)
	}
}

func (f *fixture) compare(where string, got, want []note) {
	f.Helper()
	for i, w := range want {
		if got[i] != w {
			f.Fatalf("%s, read %d: %.400s\n%s", where, i, w.question, difference(got[i].answer, w.answer))
		}
	}
}

// difference shows two texts that may be long, from just before where they part.
func difference(got, want string) string {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	from := max(0, same-80)
	return fmt.Sprintf("from byte %d\n got %.240q\nwant %.240q", from, got[from:], want[from:])
}
