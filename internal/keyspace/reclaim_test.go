package keyspace

import (
	"context"
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/sortedset"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/embedded"
)

type fixture struct {
	Bulk
	t   *testing.T
	now time.Time
}

func newFixture(t *testing.T) *fixture {
	st, err := embedded.Open(t.TempDir(), embedded.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { st.Close() })
	f := &fixture{t: t, now: time.Unix(2e9, 0)}
	f.Bulk = Bulk{Store: st, Now: func() int64 { return f.now.UnixNano() }}
	return f
}

func (f *fixture) try(commands func(*Keys) error) error {
	return f.Store.Update(f.t.Context(), func(tx store.Tx) error { return commands(f.keys(tx, tx)) })
}

func (f *fixture) run(commands func(*Keys) error) {
	f.t.Helper()
	if err := f.try(commands); err != nil {
		f.t.Fatal(err)
	}
}

func add(k *Keys, key string, members int) error {
	set, err := k.Set([]byte(key))
	for i := 0; err == nil && i < members; i++ {
		_, _, err = set.Add([][]byte{[]byte(strconv.Itoa(i))}, []sortedset.Number{{Float: 1}}, sortedset.Conditions{})
	}
	return err
}

// reclaimAfter lets time pass, reclaims, and checks how many rows and keyed values remain.
func (f *fixture) reclaimAfter(d time.Duration, wantRows, wantValues int) {
	f.t.Helper()
	f.now = f.now.Add(d)
	err := Reclaim(f.t.Context(), f.Store, f.Now())
	report, checkErr := f.Store.Check(f.t.Context(), false)
	values := 0
	f.run(func(k *Keys) error {
		for _, space := range []store.Space{store.Boards, store.Profiles, store.Expiries} {
			values += len(k.r.Scan(space.Key(), space.Key().PrefixEnd(), store.MaxSpan))
		}
		return errors.Join(err, checkErr)
	})
	if report.Rows != wantRows || values != wantValues {
		f.t.Errorf("%d rows and %d values remain, want %d and %d", report.Rows, values, wantRows, wantValues)
	}
}

func TestExpiredKeysLeaveNothing(t *testing.T) {
	const pairs = reclaimStep + 1
	f := newFixture(t)
	f.run(func(k *Keys) (err error) {
		note := func(_ any, failure error) { err = errors.Join(err, failure) }
		for i := range pairs {
			set, hash := "set"+strconv.Itoa(i), []byte("hash"+strconv.Itoa(i))
			note(nil, add(k, set, 2))
			note(k.SetFields(hash, [][]byte{[]byte("f"), []byte("v")}))
			note(k.Expire([]byte(set), k.Now()+1000, sortedset.Conditions{}))
			note(k.Expire(hash, k.Now()+1000, sortedset.Conditions{}))
		}
		note(k.Persist([]byte("hash0")))
		note(k.Rename([]byte("set0"), []byte("later"), true))
		note(k.Expire([]byte("later"), k.Now()+5000, sortedset.Conditions{}))
		return err
	})
	f.reclaimAfter(time.Second, 2*pairs, 4*pairs-1)
	f.reclaimAfter(time.Millisecond, 2, 3)
	f.reclaimAfter(time.Hour, 0, 1)
}

// interrupted calls before ahead of each transaction, and refuses it if that fails.
type interrupted struct {
	store.Store
	before func() error
}

func (s interrupted) Update(ctx context.Context, write func(store.Tx) error) error {
	if err := s.before(); err != nil {
		return err
	}
	return s.Store.Update(ctx, write)
}

// copyUntil starts to copy a large set onto a small one, and calls midway once part of it is written.
func (f *fixture) copyUntil(midway func() error) error {
	f.run(func(k *Keys) error { return errors.Join(add(k, "source", 2*stepRows), add(k, "target", 1)) })
	transactions, builder := 0, f.Bulk
	builder.Store = interrupted{f.Store, func() error {
		if transactions++; transactions > 2 {
			return midway()
		}
		return nil
	}}
	_, err := builder.Derive(f.t.Context(), &Derivation{
		Target: []byte("target"), Sources: [][]byte{[]byte("source")}, Recipe: sortedset.Recipe{Query: sortedset.All}, Copy: true,
	})
	return err
}

func TestAHalfBuiltCopyIsReclaimed(t *testing.T) {
	f, crash := newFixture(t), errors.New("the node died")
	if err := f.copyUntil(func() error { return crash }); !errors.Is(err, crash) {
		t.Fatal(err)
	}
	f.reclaimAfter(lease, 3*stepRows+1, 3)
	if err := f.try(func(k *Keys) error { return add(k, "target", 1) }); !errors.Is(err, ErrBusy) {
		t.Errorf("a write to a held key: %v", err)
	}
	f.reclaimAfter(time.Millisecond, 2*stepRows+1, 2)
	f.run(func(k *Keys) error { return add(k, "target", 1) })
}

func TestABuilderThatLostItsHoldPublishesNothing(t *testing.T) {
	f := newFixture(t)
	err := f.copyUntil(func() error { return Reclaim(t.Context(), f.Store, f.now.Add(2*lease).UnixNano()) })
	if problem.CodeOf(err) != problem.Unavailable {
		t.Fatal(err)
	}
	f.reclaimAfter(0, 2*stepRows+1, 2)
}

func TestARemovalCountsTheRowsThatItWrites(t *testing.T) {
	f := newFixture(t)
	f.run(func(k *Keys) error { return add(k, "k", 100) })
	f.run(func(k *Keys) error {
		k.MaxChanges = 10
		k.Begin(k.r, k.tx, k.now, 0)
		set, err := k.Set([]byte("k"))
		_, middling := set.RemoveRange(&sortedset.Query{Stop: 49})
		_, popped := set.Pop(11, false)
		most, trimmed := set.RemoveRange(&sortedset.Query{Stop: -11})
		if !errors.Is(middling, sortedset.ErrNoRoom) || !errors.Is(popped, sortedset.ErrNoRoom) || most != 90 {
			t.Errorf("half: %v; a pop: %v; all but ten: %d", middling, popped, most)
		}
		return errors.Join(err, trimmed)
	})
}
