// Package embedded is the store of a single process: ranked tables in memory,
// made durable by a journal and checkpoints, and keyed state in Pebble.
package embedded

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/staging"
)

// Options tune a store. A zero field has its default.
type Options struct {
	Logger *slog.Logger
	// CacheBytes bounds the cache of keyed state, which fills while commits keep reading from it.
	// The filter of stored keys may take half as much again. Default: 256 MiB.
	CacheBytes int64
	// ReserveBytes is the free disk space below which writes are refused. Default: 128 MiB.
	ReserveBytes uint64
	// FS stands in for the machine's own file system, to make it fail or be slow.
	FS vfs.FS

	minJournalBytes int64
}

// Store implements store.Store.
//
// A commit decides on the published state, journals its effect, waits for the
// sync and only then publishes, so readers neither wait for the disk nor see
// what a crash could take back. Changing the published state takes both locks,
// writer first; either one is enough to read it. The list of open snapshots
// and the tables' clock need mu alone.
type Store struct {
	opts   Options
	dir    *directory
	db     *database
	blocks blockCache
	head   *head
	queue  *staging.Queue

	checkpointing sync.Mutex // held by a checkpoint or a check, and taken before the others

	writer     sync.Mutex
	committer  committer
	journal    journalSize
	nextFilter *keyFilter

	mu       sync.RWMutex
	tables   *tableSet
	resident map[string][]byte
	keyed    *pebble.Snapshot // Pebble itself shows a write before its sync
	filter   *keyFilter
	hot      hotPairs
	stamp    int64
	closed   bool

	diskLow   atomic.Bool
	chores    chores
	closeOnce func() error
}

var _ store.Store = (*Store)(nil)

var errClosed = problem.New(problem.Unavailable, "the store is closed")

// Update implements store.Store.
func (s *Store) Update(ctx context.Context, write func(store.Tx) error) error {
	return s.queue.Submit(ctx, write)
}

// UpdateThenView implements store.Store.
func (s *Store) UpdateThenView(ctx context.Context, write func(store.Tx) error, read func(store.Reader) error) error {
	if err := s.Update(ctx, write); err != nil {
		return err
	}
	return s.View(ctx, read)
}

// Ready implements store.Store.
func (s *Store) Ready(context.Context) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.closed {
		return errClosed
	}
	return s.writable()
}

func (s *Store) writable() error {
	if err := s.db.fence.Err(); err != nil {
		return problem.New(problem.Unavailable, "writes are refused after a disk fault: mend it and restart Laurel (%v)", err)
	}
	if s.diskLow.Load() {
		return problem.New(problem.Unavailable, "writes are refused while the data directory's disk has under %d MiB free: free some space", s.opts.ReserveBytes>>20)
	}
	return nil
}

// Close finishes the writes in line and releases the directory. Open snapshots fail from then on.
func (s *Store) Close() error { return s.closeOnce() }

func (s *Store) close() error {
	s.queue.Close()
	s.chores.stop()
	for s.sweep() {
	}
	s.checkpointIfDue(context.Background(), true)

	s.checkpointing.Lock()
	defer s.checkpointing.Unlock()
	s.lockBoth()
	defer s.unlockBoth()
	s.closed = true
	var err error
	for len(s.tables.snapshots) > 0 {
		err = errors.Join(err, s.tables.snapshots[0].release())
	}
	return errors.Join(err, s.keyed.Close(), s.db.Close(), s.head.file.Sync(), s.head.file.Close(), s.dir.lock.Close())
}

func (s *Store) lockBoth() {
	s.writer.Lock()
	s.mu.Lock()
}

func (s *Store) unlockBoth() {
	s.mu.Unlock()
	s.writer.Unlock()
}
