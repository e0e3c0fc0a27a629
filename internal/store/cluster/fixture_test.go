package cluster

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/testserver"
)

// pair is two nodes of one cluster, with a table and a model of it.
type pair struct {
	*testing.T
	opts  Options
	a, b  *Store
	redis *testserver.RedisServer
	sql   *sql.DB
	ref   store.TableRef
	model map[string]row.Row
}

func newPair(t *testing.T, hot int) *pair {
	redis := standalone.Shared(t)
	p := openPair(t, options(t, redis.URL(), mariadb), hot)
	p.redis = redis
	return p
}

func openPair(t *testing.T, opts Options, hot int) *pair {
	db, err := sql.Open("mysql", opts.MySQLDSN)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return &pair{
		T: t, opts: opts, a: open(t, opts), b: open(t, opts), sql: db,
		ref: store.TableRef{TableID: store.TableID{Board: 1}, Dense: true, Hot: hot}, model: make(map[string]row.Row),
	}
}

// withAndWithoutTiers runs a test on a table that is all in Redis, and on one that is mostly cold.
func withAndWithoutTiers(t *testing.T, test func(*pair)) {
	for _, hot := range []int{0, 10} {
		t.Run(fmt.Sprintf("hot=%d", hot), func(t *testing.T) { test(newPair(t, hot)) })
	}
}

// other returns the same nodes with another board's table.
func (p *pair) other(board uint64) *pair {
	o := *p
	o.ref.Board, o.model = board, make(map[string]row.Row)
	return &o
}

func scored(member string, score int) row.Row {
	return row.Append(nil, binary.BigEndian.AppendUint64(nil, uint64(score)), nil, []byte(member), nil)
}

// crowd returns n rows, with ties, whose scores differ with salt.
func crowd(n, salt int) []row.Row {
	rows := make([]row.Row, n)
	for i := range rows {
		rows[i] = scored(fmt.Sprint("m", i), (i*7+salt*13)%(n/2+1))
	}
	return rows
}

func (p *pair) tryPut(s *Store, rows ...row.Row) error {
	err := s.Update(p.Context(), func(tx store.Tx) error {
		for _, r := range rows {
			tx.Edit(p.ref).Put(r)
		}
		return nil
	})
	if err == nil {
		for _, r := range rows {
			p.model[string(r.Member())] = r
		}
	}
	return err
}

func (p *pair) put(s *Store, rows ...row.Row) {
	p.Helper()
	must(p, p.tryPut(s, rows...))
}

// increment adds one to a member's score.
func (p *pair) increment(s *Store, member string) error {
	return s.Update(p.Context(), func(tx store.Tx) error {
		score := 0
		if r := tx.Edit(p.ref).Get([]byte(member)); r != nil {
			score = int(binary.BigEndian.Uint64(r.Score()))
		}
		tx.Edit(p.ref).Put(scored(member, score+1))
		return nil
	})
}

// compare fails the test on a wrong answer, and returns the error of a refusal.
func (p *pair) compare(s store.Store) error {
	p.Helper()
	want := slices.SortedFunc(maps.Values(p.model), func(a, b row.Row) int { return bytes.Compare(a.Key(), b.Key()) })
	for _, limit := range []int{3, len(want)} {
		want := want[:min(limit, len(want))]
		var page store.Page
		var position, scores int
		err := s.View(p.Context(), func(r store.Reader) error {
			table := r.Table(p.ref)
			if table.Read(store.Span{Limit: limit}, store.EarlierRows, &page); len(want) > 0 {
				_, position = table.Find(want[len(want)-1].Member(), store.EarlierRows)
				_, scores = table.Find(want[len(want)-1].Member(), store.BetterScores)
			}
			return nil
		})
		if err != nil {
			return err
		}
		if !bytes.Equal(page.Rows, slices.Concat(want...)) || page.Total != len(p.model) {
			p.Fatalf("the top %d differ from the model: got %d rows of %d", limit, page.Count, page.Total)
		}
		distinct := len(slices.CompactFunc(slices.Clone(want), func(a, b row.Row) bool { return bytes.Equal(a.Score(), b.Score()) }))
		if len(want) > 0 && (position != len(want)-1 || scores != distinct-1) {
			p.Fatalf("%d rows and %d scores are ahead, want %d and %d", position, scores, len(want)-1, distinct-1)
		}
	}
	return nil
}

// wantExact takes refusals for a while, but never a wrong answer, from either node.
func (p *pair) wantExact() {
	p.Helper()
	for _, s := range []*Store{p.b, p.a} {
		p.untilAvailable(func() error { return p.compare(s) })
	}
}

func (p *pair) untilAvailable(try func() error) {
	p.Helper()
	p.eventually("the store answers", func() bool {
		err := try()
		if problem.CodeOf(err) != problem.Unavailable {
			must(p, err)
		}
		return err == nil
	})
}

func (p *pair) eventually(what string, holds func() bool) {
	p.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (p *pair) check(repair bool) store.Report {
	p.Helper()
	report, err := p.b.Check(p.Context(), repair)
	must(p, err)
	return report
}

// wantHealthy also waits until the index is back, though the cold tier could answer.
func (p *pair) wantHealthy() {
	p.Helper()
	p.wantExact()
	if faults := p.check(false).Faults; len(faults) > 0 {
		p.Fatal(faults)
	}
}

func (p *pair) keys(pattern string) (keys []string) {
	for _, key := range command(p, p.redis, "KEYS", p.opts.KeyPrefix+pattern).([]any) {
		keys = append(keys, key.(string))
	}
	return keys
}

func (p *pair) key(kind string) string {
	p.Helper()
	keys := p.keys("*}:" + kind)
	if len(keys) != 1 {
		p.Fatalf("found the keys %q, want one", keys)
	}
	return keys[0]
}

func (p *pair) exec(statement string) {
	p.Helper()
	_, err := p.sql.Exec(statement)
	must(p, err)
}

func (p *pair) count(table string) (n int) {
	p.Helper()
	must(p, p.sql.QueryRow("SELECT COUNT(*) FROM "+table).Scan(&n))
	return n
}
