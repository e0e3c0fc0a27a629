package cluster

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// lagging is a node whose views hear from MySQL late, so that they first run to their end on a stale mirror.
type lagging struct {
	*Store
	// catchUp is how the mirror becomes fresh.
	catchUp func(context.Context) error
}

func late(s *Store) lagging { return lagging{s, s.mirror.refresh} }

func (l lagging) View(ctx context.Context, read func(store.Reader) error) error {
	round := &refreshRound{done: make(chan struct{})}
	time.AfterFunc(10*time.Millisecond, func() {
		round.err = l.catchUp(ctx)
		close(round.done)
	})
	return l.view(ctx, round, read)
}

// wantFirst reads only the top row, which the page cache can answer alone.
func (p *pair) wantFirst(s store.Store, want row.Row) {
	p.Helper()
	var page store.Page
	must(p, s.View(p.Context(), func(r store.Reader) error {
		r.Table(p.ref).Read(store.Span{Limit: 1}, store.EarlierRows, &page)
		return nil
	}))
	if !bytes.Equal(page.Rows, want) || page.Total != len(p.model) {
		p.Fatalf("the first row is %q of %d, want %q of %d", page.Rows, page.Total, want, len(p.model))
	}
}

func TestAStaleNodeSeesEveryChangeOnItsFirstRead(t *testing.T) {
	withAndWithoutTiers(t, func(p *pair) {
		empty := func(write func(store.Tx)) {
			must(p, p.a.Update(p.Context(), func(tx store.Tx) error {
				write(tx)
				return nil
			}))
			clear(p.model)
		}
		first, better := scored("b", 0), scored("a", 0)
		for i, read := range []func(row.Row){
			func(want row.Row) { p.wantFirst(late(p.b), want) },
			func(row.Row) { must(p, p.compare(late(p.b))) },
		} {
			p.ref.Board = uint64(i + 1)
			read(nil)
			p.put(p.a, append(crowd(50, 0), first)...)
			read(first)
			p.put(p.a, scored("last", 1000))
			read(first)
			p.put(p.a, better)
			read(better)
			empty(func(tx store.Tx) { tx.Edit(p.ref).Clear() })
			read(nil)
			p.put(p.a, first)
			read(first)
			empty(func(tx store.Tx) { tx.DropBoard(p.ref.Board) })
			read(nil)
		}
	})
}

func TestAStaleNodeFollowsAChangedBoard(t *testing.T) {
	p := newPair(t, 0)
	definition := store.Settings.Key().Text("hot")
	for _, hot := range []byte{0, 10} {
		p.ref.Hot = int(hot)
		must(t, p.a.Update(t.Context(), func(tx store.Tx) error {
			tx.Put(definition, []byte{hot})
			return nil
		}))
		p.put(p.a, crowd(50+int(hot), 0)...)
		p.eventually("the table suits its hints", func() bool { return p.a.mirror.table(p.ref.TableID).Suits(p.ref) })
		ladder := p.a.mirror.table(p.ref.TableID).Order.ID

		var seen []byte
		must(t, late(p.b).View(t.Context(), func(r store.Reader) error {
			if seen = bytes.Clone(r.Get(definition)); seen != nil {
				r.Table(store.TableRef{TableID: p.ref.TableID, Dense: true, Hot: int(seen[0])}).Len()
			}
			return nil
		}))
		p.eventually("no table is being reshaped", func() bool {
			p.b.reshapes.mu.Lock()
			defer p.b.reshapes.mu.Unlock()
			return len(p.b.reshapes.hints) == 0
		})
		if after := p.b.mirror.table(p.ref.TableID).Order.ID; !bytes.Equal(seen, []byte{hot}) || after != ladder {
			t.Errorf("with hot %d the read saw %v, and left the cold tier %d in place of %d", hot, seen, after, ladder)
		}
	}
}

func TestACachedPageDoesNotOutliveARestoredDatabase(t *testing.T) {
	p, first := newPair(t, 0), scored("a", 0)
	p.put(p.a, first)
	opts := p.opts
	opts.MySQLDSN = mariadb.Shared(t).Database(t)
	backup := openPair(t, opts, 0)
	backup.copyFrom(p)
	p.put(p.a, scored("undone", 1))
	p.wantFirst(p.b, first)

	p.copyFrom(backup)
	// Another reader loads the table's record, which is now older than the page.
	p.wantFirst(lagging{p.b, func(ctx context.Context) error {
		return p.b.View(ctx, func(r store.Reader) error {
			r.Table(p.ref).Len()
			return nil
		})
	}}, first)
}

func TestAViewAfterAWriteCountsATableThatItsNodeHasNotSeen(t *testing.T) {
	p := newPair(t, 0)
	p.ref.Dense = false
	other, mine := p.other(2), scored("mine", 0)
	other.put(p.a, crowd(5, 0)...)
	p.put(p.a, crowd(5, 0)...)
	p.wantHealthy()
	var total int
	must(t, open(t, p.opts).UpdateThenView(t.Context(), func(tx store.Tx) error {
		tx.Edit(p.ref).Put(mine)
		return nil
	}, func(r store.Reader) error {
		r.Table(p.ref).Before(mine.Key())
		total = r.Table(other.ref).Len()
		return nil
	}))
	if total != 5 {
		t.Errorf("the other table has %d rows, want 5", total)
	}
}

// move is a write, and what the view after it saw. Writes are numbered by a clock in the table's last row.
type move struct {
	old, next                 row.Row
	turn, seen                int
	total, ahead, aheadBefore int
}

const clockStart = 1000

func clock(table store.Table) int {
	if r := table.Get([]byte("clock")); r != nil {
		return int(binary.BigEndian.Uint64(r.Score())) - clockStart
	}
	return 0
}

func (m *move) play(p *pair, s *Store) error {
	return s.UpdateThenView(p.Context(), func(tx store.Tx) error {
		table := tx.Edit(p.ref)
		m.old, m.turn = bytes.Clone(table.Get(m.next.Member())), clock(table)+1
		table.Put(scored("clock", clockStart+m.turn))
		table.Put(m.next)
		return nil
	}, func(r store.Reader) error {
		table := r.Table(p.ref)
		m.seen, m.total, m.ahead, m.aheadBefore = clock(table), table.Len(), table.Before(m.next.Key()), table.Before(m.oldKey())
		return nil
	})
}

func (m *move) oldKey() []byte {
	if m.old == nil {
		return m.next.Key()
	}
	return m.old.Key()
}

func TestRanksAfterConcurrentWritesAreOfOneMoment(t *testing.T) {
	const writers, each = 8, 25
	withAndWithoutTiers(t, func(p *pair) {
		p.put(p.a, append(crowd(30, 0), scored("clock", clockStart))...)
		p.wantHealthy()
		p.ref.Dense = false
		inOrder := make([]*move, writers*each)
		var group errgroup.Group
		for w := range writers {
			group.Go(func() error {
				random := rand.New(rand.NewPCG(uint64(w), 1))
				for range each {
					m := &move{next: scored(fmt.Sprint("m", random.IntN(60)), random.IntN(20))}
					if err := m.play(p, []*Store{p.a, p.b}[w%2]); err != nil {
						return err
					}
					inOrder[m.turn-1] = m
				}
				return nil
			})
		}
		must(p, group.Wait())

		ahead := func(key []byte) (n int) {
			for _, r := range p.model {
				if bytes.Compare(r.Key(), key) < 0 {
					n++
				}
			}
			return n
		}
		for _, write := range inOrder {
			if member := string(write.next.Member()); write.seen < write.turn || !bytes.Equal(p.model[member], write.old) {
				p.Fatalf("write %d replaced %q, not %q, or its view saw only %d writes", write.turn, write.old, p.model[member], write.seen)
			}
			p.model[string(write.next.Member())] = write.next
			for _, m := range inOrder {
				if m.seen != write.turn {
					continue
				}
				got, want := [...]int{m.total, m.ahead, m.aheadBefore}, [...]int{len(p.model), ahead(m.next.Key()), ahead(m.oldKey())}
				if got != want {
					p.Fatalf("the view of write %d counted %v after %d writes, want %v", m.turn, got, m.seen, want)
				}
			}
		}
	})
}
