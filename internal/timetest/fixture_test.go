// Package timetest_test proves the timed features as a whole, on every store,
// with a clock that stands still until a test moves it.
package timetest_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/rewards"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/teststore"
	"github.com/laurel/laurel/internal/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

const (
	day = 24 * time.Hour
	// pastLease is longer than a dead node keeps its jobs.
	pastLease = 11 * time.Second
)

// start is a Monday.
var start = time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func equal[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	if slices.Equal(got, want) {
		return
	}
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	t.Fatalf("%s: got %d items and want %d; from item %d got %v, want %v",
		what, len(got), len(want), i, got[i:min(i+3, len(got))], want[i:min(i+3, len(want))])
}

// eventually waits for a store's work in the background.
func eventually(t *testing.T, complaint func() string) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); complaint() != ""; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(complaint())
		}
	}
}

// site is some storage and a clock. Its methods are those of its first node.
type site struct {
	*node
	t         *testing.T
	clustered bool
	open      func() store.Store
	clock     atomic.Int64
}

// node is a service on a store that can be made to fail.
type node struct {
	*service.Service
	ctx   context.Context
	admin service.Caller
	store *faulty
}

func onEachStore(t *testing.T, test func(*testing.T, *site)) {
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) { test(t, newSite(t, kind)) })
}

func newSite(t *testing.T, kind teststore.Kind) *site {
	s := &site{t: t, open: kind.New(t), clustered: kind.Name != teststore.Embedded.Name}
	s.clock.Store(start.UnixNano())
	s.node = s.serve(s.open())
	t.Cleanup(func() {
		if report, err := s.store.Check(context.Background(), false); err != nil || len(report.Faults) > 0 {
			t.Errorf("check: %v, %v", report.Faults, err)
		}
		check(s.store.Close())
	})
	return s
}

func (s *site) serve(st store.Store) *node {
	n := &node{ctx: s.t.Context(), store: &faulty{Store: st}}
	n.Service = must(service.New(n.store, service.Options{AdminKey: "key", Now: s.now, Logger: slog.New(slog.DiscardHandler)}))
	n.admin = must(n.Authenticate([]byte("key")))
	return n
}

// anotherNode shares only the store with the first, and in a cluster not even that.
func (s *site) anotherNode() *node {
	st := s.store.Store
	if s.clustered {
		st = s.open()
		s.t.Cleanup(func() { check(st.Close()) })
	}
	return s.serve(st)
}

// restart also lets the old node's leases run out.
func (s *site) restart() {
	check(s.store.Close())
	s.node = s.serve(s.open())
	s.skip(pastLease)
}

func (s *site) now() time.Time       { return time.Unix(0, s.clock.Load()) }
func (s *site) skip(d time.Duration) { s.clock.Add(int64(d)) }

// wait moves the clock and does the work that has fallen due.
func (s *site) wait(d time.Duration) {
	s.skip(d)
	check(s.RunDueJobs(s.ctx))
}

func (n *node) define(id, definition string) {
	_, _, err := n.PutBoard(n.ctx, n.admin, id, []byte(definition), service.PutOptions{Force: true})
	check(err)
}

// entry is a row of standings. As a submission it needs no rank.
type entry struct {
	partition   string
	rank        int
	member      string
	score, time int64
}

// ladder returns the standings of members m0, m1, ..., best first, with distinct scores.
func ladder(partition string, members int) []entry {
	entries := make([]entry, members)
	for i := range entries {
		entries[i] = entry{partition: partition, rank: i + 1, member: fmt.Sprint("m", i), score: int64(members - i)}
	}
	return entries
}

func (e entry) submission() board.Submission {
	return board.Submission{
		Member: []byte(e.member), Partition: e.partition, Score: strconv.AppendInt(nil, e.score, 10),
		At: time.Unix(0, e.time), Dated: e.time != 0,
	}
}

func (n *node) trySubmit(boardID string, entries ...entry) ([]service.Verdict, error) {
	subs := make([]board.Submission, len(entries))
	for i, e := range entries {
		subs[i] = e.submission()
	}
	return n.SubmitBatch(n.ctx, n.admin, boardID, subs)
}

func (n *node) submit(boardID string, entries ...entry) {
	for _, verdict := range must(n.trySubmit(boardID, entries...)) {
		check(verdict.Err)
	}
}

func entriesOf(l *standings.Listing) (entries []entry) {
	for _, e := range l.Entries {
		entries = append(entries, entry{
			partition: l.Partition, rank: e.Rank, member: string(row.AppendID(nil, e.Row.Member())), score: int64(l.Rules.FirstValue(e.Row)),
		})
	}
	return entries
}

// top returns the first thousand entries of a table.
func (n *node) top(at service.Address) []entry {
	var l standings.Listing
	check(n.Entries(n.ctx, n.admin, at, &standings.PageQuery{Limit: 1000}, &l))
	return entriesOf(&l)
}

// export returns all entries at an address.
func (n *node) export(at service.Address) (entries []entry) {
	export := must(n.Export(n.ctx, n.admin, at))
	defer export.Close()
	check(export.Each(n.ctx, func(l *standings.Listing) error {
		entries = append(entries, entriesOf(l)...)
		return nil
	}))
	return entries
}

func (n *node) rewardsOf(player string) []rewards.Reward {
	won, _, err := n.Rewards(n.ctx, n.admin, []byte(player), "", 1000)
	check(err)
	return won
}

// jobKinds returns the kind of each queued job.
func (n *node) jobKinds() (kinds []string) {
	all, _, err := n.Jobs(n.ctx, n.admin, "", 1000)
	check(err)
	for _, job := range all {
		kinds = append(kinds, job.Kind())
	}
	return kinds
}

// inventory counts what a store holds.
type inventory struct {
	tables, rows, archives int
	keys                   map[store.Space]int
}

func (n *node) inventory() inventory {
	snapshot := must(n.store.Snapshot(n.ctx))
	defer snapshot.Close()
	held, tables, archives := inventory{keys: map[store.Space]int{}}, map[store.TableID]bool{}, map[string]bool{}
	check(snapshot.Rows(n.ctx, func(table store.TableID, rows []byte) error {
		tables[table] = true
		for range row.All(rows) {
			held.rows++
		}
		return nil
	}))
	check(snapshot.Pairs(n.ctx, func(p store.Pair) error {
		const archiveIDEnd = 1 + 3*8
		if held.keys[p.Key.Space()]++; p.Key.Space() == store.Archives {
			archives[string(p.Key[:archiveIDEnd])] = true
		}
		return nil
	}))
	// These record who played and what admins did, and are meant to outlast any period.
	delete(held.keys, store.Outbox)
	delete(held.keys, store.Audit)
	held.tables, held.archives = len(tables), len(archives)
	return held
}

// wantHeld fails unless the store comes to hold so many live tables and archives, drafts included.
func (s *site) wantHeld(tables, archives int) {
	s.t.Helper()
	eventually(s.t, func() string {
		if held := s.inventory(); held.tables != tables || held.archives != archives {
			return fmt.Sprintf("the store holds %d tables and %d archives, want %d and %d", held.tables, held.archives, tables, archives)
		}
		return ""
	})
}
