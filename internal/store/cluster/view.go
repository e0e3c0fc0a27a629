package cluster

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/index"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/cluster/truth"
)

const (
	// maxViewRuns is how often a view runs before it takes the write lock to
	// make the tables hold still.
	maxViewRuns = 8
	// maxKeyRounds bounds the runs that miss only keys, such as the blocks of an
	// archive, of which each leads to the next. They do not count as above.
	maxKeyRounds = 32
	// redisRetries covers a reconnection or a slot that is just moving.
	redisRetries = 2
)

// view is the store.Reader of one View. It answers from what it has fetched,
// and notes what each run misses.
//
// What it fetches is never newer than the next run's resident keys. A run that
// reads a resident key that has changed since the view began has everything
// fetched again, so no run pairs a definition with rows or keys of another time.
//
// It starts on the mirror as it is, while MySQL is being asked for the newest
// commit, and asks Redis again only if that turns out to have changed its tables.
type view struct {
	keyed
	store  *Store
	ctx    context.Context
	tables []*viewTable
	byName map[store.TableID]*viewTable // all tables, once there are many

	// basis is the resident keys as they were before the first fetch.
	basis    *resident
	outdated bool

	// refresh is nil once the mirror is known to be fresh. Until then the view trusts it at the mark assumed.
	refresh *refreshRound
	assumed record.Mark

	failures int
	deadline time.Time
}

// view runs read on a mirror that is fresh once refresh, which may be nil, is done.
func (s *Store) view(ctx context.Context, refresh *refreshRound, read func(store.Reader) error) error {
	v := &view{store: s, ctx: ctx, refresh: refresh, assumed: s.mirror.newest().Mark}
	v.basis = s.mirror.resident.Load()
	for runs, rounds := 0, 0; runs < maxViewRuns && rounds < maxKeyRounds; {
		v.begin()
		switch err := read(v); {
		case v.outdated:
			v.keyed, v.tables, v.byName, v.basis, v.outdated = keyed{}, nil, nil, v.resident, false
			runs++
			continue
		case v.complete():
			if held, failure := v.confirm(); held || failure != nil {
				return cmp.Or(failure, err)
			}
			continue
		case !v.missedTables():
			rounds++
		default:
			runs++
		}
		if err := v.fetch(); err != nil {
			return err
		}
	}
	return s.Update(ctx, func(store.Tx) error { return read(baseReader{&s.writer.base}) })
}

func (v *view) begin() {
	v.resident = v.store.mirror.resident.Load()
	for _, t := range v.tables {
		t.begin()
	}
}

// confirm waits until the mirror is fresh, and reports whether it was all along.
// If not, it forgets the answers that are older than their tables.
func (v *view) confirm() (held bool, err error) {
	if v.refresh == nil {
		return true, nil
	}
	m := &v.store.mirror
	if err := v.refresh.wait(v.ctx); err != nil {
		return false, v.store.unavailable("MySQL", err)
	}
	if v.refresh = nil; m.newest().Mark == v.assumed {
		return true, nil
	}
	for _, t := range v.tables {
		// Sequence numbers compare only within one history, which a restored database has left.
		if !t.reaches(m.table(t.ref.TableID)) || !m.remembers(v.assumed) {
			t.reset()
			v.recall(t)
		}
	}
	return false, nil
}

func (v *view) missedTables() bool {
	return slices.ContainsFunc(v.tables, func(t *viewTable) bool { return t.missed })
}

func (v *view) complete() bool {
	return !v.missed() && !v.missedTables() && (len(v.tables) == 0 || v.resident == v.store.mirror.resident.Load())
}

// moved reports whether key is resident, and any resident key has changed since the basis.
func (v *view) moved(key store.Key) bool { return v.basis != v.resident && key.Space().Resident() }

// Get implements store.Reader.
func (v *view) Get(key store.Key) []byte {
	if v.outdated && !key.Space().Resident() {
		return nil // the run is thrown away, but a cache could keep an old value under a new resident one
	}
	value := v.keyed.Get(key)
	if v.moved(key) && !bytes.Equal(value, v.basis.get(key)) {
		v.outdated = true
	}
	return value
}

// Scan implements store.Reader.
func (v *view) Scan(from, to store.Key, limit int) []store.Pair {
	pairs := v.keyed.Scan(from, to, limit)
	same := func(a, b store.Pair) bool { return bytes.Equal(a.Key, b.Key) && bytes.Equal(a.Value, b.Value) }
	if v.moved(from) && !slices.EqualFunc(pairs, v.basis.scan(from, to, limit), same) {
		v.outdated = true
	}
	return pairs
}

// Table implements store.Reader.
func (v *view) Table(ref store.TableRef) store.Table {
	const few = 8
	for _, t := range v.tables[:min(few, len(v.tables))] {
		if t.ref.TableID == ref.TableID {
			return t
		}
	}
	if t := v.byName[ref.TableID]; t != nil {
		return t
	}
	t := &viewTable{ref: ref}
	if v.recall(t); t.table == nil {
		t.ref.TableID = ownName(ref.TableID)
	}
	if v.tables = append(v.tables, t); len(v.tables) > few {
		if v.byName == nil {
			v.byName = make(map[store.TableID]*viewTable)
		}
		v.byName[t.ref.TableID] = t
	}
	return t
}

// fetch gets what the last run missed: keys and table records in one trip to
// MySQL, then each table's reads in one step of Redis, side by side.
func (v *view) fetch() error {
	if err := v.fetchRecords(); err != nil {
		return v.store.unavailable("MySQL", err)
	}
	for _, t := range v.tables {
		if t.step = nil; t.missed && !t.empty() && len(t.asked) > 0 && !v.store.mirror.pages.answer(t) {
			t.step = v.store.lanes.ask(v.store.key(t.table.ID), t.asked)
		}
	}
	var repairs []*mending
	for _, t := range v.tables {
		if t.step == nil {
			continue
		}
		repair, err := v.receive(t)
		if err != nil {
			return err
		}
		if repair != nil {
			repairs = append(repairs, repair)
		}
	}
	return v.awaitRepairs(repairs)
}

func (v *view) fetchRecords() error {
	var names []store.TableID
	for _, t := range v.tables {
		if t.missed && t.table == nil {
			names = append(names, t.ref.TableID)
		}
	}
	if len(names) == 0 && !v.missed() {
		return nil
	}
	session := v.store.db.Read(v.ctx)
	defer session.Close()
	v.request(session)
	if len(names) == 0 {
		return v.store.mirror.catchUp(v.ctx, session)
	}
	loaded, err := v.store.mirror.load(v.ctx, session, names)
	for _, t := range v.tables {
		if table := loaded[t.ref.TableID]; table != nil {
			v.adopt(t, table)
		}
	}
	return err
}

// receive takes in a table's step. If the index is not fit to answer, it turns
// to the cold tier, or else returns the repair to wait for.
func (v *view) receive(t *viewTable) (*mending, error) {
	s := v.store
	state, err := t.step.wait(v.ctx)
	if v.ctx.Err() != nil {
		return nil, s.unavailable("Redis", v.ctx.Err())
	}
	if err != nil {
		if t.table.Order.Done {
			return nil, v.turnCold(t)
		}
		if v.failures++; v.failures > redisRetries || time.Now().After(t.step.deadline) || !pause(v.ctx, retryPause/4) {
			return nil, err
		}
		t.reset()
		return nil, nil
	}

	ref, dense, cold := t.ref, false, false
	for _, op := range t.asked {
		dense, cold = dense || op.Dense(), cold || op.Cold
	}
	current, err := v.current(t, state)
	switch {
	case err != nil:
		return nil, s.unavailable("MySQL", err)
	case !current && v.refresh != nil && !t.doubted:
		t.reset()
		t.doubted = true
		return nil, nil
	case !current || dense && !state.Dense:
		ref.Dense = ref.Dense || dense
		repair := s.mend(ref)
		if t.table.Order.Done && (!dense || truth.CountsScores(t.table)) {
			return nil, v.turnCold(t)
		}
		t.reset()
		return repair, nil
	case cold:
		return nil, v.turnCold(t)
	}
	t.accept(state.Rows, state.Mark)
	s.mirror.pages.keep(t, state.Mark)
	return nil, nil
}

// current reports whether the index is of this database, and new enough.
func (v *view) current(t *viewTable, state index.State) (bool, error) {
	if state.Mark.Seq <= t.table.Mark.Seq {
		return state.Mark == t.table.Mark, nil
	}
	return v.store.mirror.knows(v.ctx, state.Mark)
}

// turnCold has MySQL answer all of the table's reads.
func (v *view) turnCold(t *viewTable) error {
	table, err := v.store.readCold(v.ctx, t.table, t.asked)
	if table == nil || err != nil {
		t.reset()
		return err
	}
	t.accept(table.Rows, table.Mark)
	v.store.mirror.pages.keep(t, table.Mark)
	return nil
}

func (v *view) awaitRepairs(repairs []*mending) error {
	if len(repairs) > 0 && v.deadline.IsZero() {
		v.deadline = time.Now().Add(patience)
	}
	for _, repair := range repairs {
		if err := repair.wait(v.ctx, v.deadline); err != nil {
			return err
		}
	}
	return nil
}
