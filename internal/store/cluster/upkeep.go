package cluster

import (
	"context"
	"sync"
	"time"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/cluster/truth"
)

const (
	// logAge is how long changes stay in the log. An index that falls further
	// behind is rebuilt, and a rebuild has this long to finish.
	logAge        = 10 * time.Minute
	tidyInterval  = 10 * time.Second
	sweepInterval = 10 * time.Minute
)

// reshapes holds the newest hints of the tables that are being laid out anew.
type reshapes struct {
	mu    sync.Mutex
	hints map[store.TableID]store.TableRef
}

// reshape makes a table suit its hints in the background, a commit at a time.
// The progress is in the table's record, so any node that reads or writes the
// table carries on after a failure.
func (s *Store) reshape(ref store.TableRef) {
	r := &s.reshapes
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.hints == nil {
		r.hints = make(map[store.TableID]store.TableRef)
	}
	_, running := r.hints[ref.TableID]
	if r.hints[ref.TableID] = ref; running {
		return
	}
	s.spawn(func() {
		for s.reshapeStep(ref.TableID) {
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.hints, ref.TableID)
	})
}

// reshapeStep reports whether to go on. It leaves half of the time to other writers.
func (s *Store) reshapeStep(name store.TableID) (more bool) {
	s.reshapes.mu.Lock()
	ref := s.reshapes.hints[name]
	s.reshapes.mu.Unlock()
	start := time.Now()
	err := s.amend(s.life, ref, func(e *truth.Edit) bool {
		e.Reshape, more = true, !e.Table.Suits(ref)
		return more
	})
	return err == nil && more && pause(s.life, time.Since(start))
}

// amend commits an edit of no rows, if fill, which sees the table under the write lock, wants it.
func (s *Store) amend(ctx context.Context, ref store.TableRef, fill func(*truth.Edit) bool) error {
	return s.queue.Submit(ctx, func(store.Tx) error {
		b := &s.writer.base
		edit := truth.Edit{Table: b.table(ref).table}
		if edit.Ref = ref; edit.Table != nil && fill(&edit) {
			b.amendments = append(b.amendments, edit)
		}
		return nil
	})
}

// tidy reclaims what is dead in MySQL and Redis, until the store closes.
func (s *Store) tidy() {
	tick, swept := time.Tick(tidyInterval), time.Now()
	for {
		var err error
		select {
		case <-s.life.Done():
			return
		case <-s.garbage:
		case <-tick:
			if err = s.db.TrimLog(s.life, logAge); err == nil {
				err = s.redis.Announce(s.life, s.space())
			}
			if err == nil && time.Since(swept) >= sweepInterval {
				swept, err = time.Now(), s.sweep(s.life)
			}
		}
		if failed := s.reclaim(s.life); err == nil {
			err = failed
		}
		if err != nil && s.life.Err() == nil {
			s.log.Warn("reclaiming dead data failed, and will be tried again", "error", err)
		}
	}
}

// reclaim leaves the keys that cannot be removed from Redis just now to the sweep.
func (s *Store) reclaim(ctx context.Context) error {
	return s.db.Reclaim(ctx, func(table uint64) { _ = s.redis.Remove(ctx, s.key(table)) })
}

func (s *Store) sweep(ctx context.Context) error {
	if err := s.mirror.refresh(ctx); err != nil {
		return err
	}
	return s.redis.Sweep(ctx, s.space(), func(ids []uint64) (map[uint64]bool, error) {
		live := make(map[uint64]bool)
		session := s.db.Read(ctx)
		session.TablesByID(ids, func(t *record.Table) { live[t.ID] = true })
		return live, session.Finish()
	})
}
