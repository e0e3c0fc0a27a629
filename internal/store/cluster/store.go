// Package cluster is the store of stateless nodes. MySQL is the truth and
// orders all commits; Redis is an index of it that answers rank queries.
//
// Every commit has a mark, and so has every table and every index: that of the
// last commit it reflects. A read learns the newest commit from MySQL,
// and accepts an index only at or after the mark its table had then. Whatever
// happens to Redis therefore shows as a wrong mark, which starts a repair.
package cluster

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/index"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/cluster/truth"
	"github.com/laurel/laurel/internal/store/staging"
)

// patience is how long a call waits for Redis or for a repair before it gives up.
const patience = 5 * time.Second

var (
	errClosed        = problem.New(problem.Unavailable, "the server is shutting down")
	errAppliedUnread = problem.New(problem.Unavailable,
		"the write was applied, but its rank cannot be read just now: ask for that later, and repeat the write only with the same request id")
)

// Options says where a cluster keeps its data.
type Options struct {
	RedisURL string
	MySQLDSN string
	// KeyPrefix starts every Redis key. The default is "laurel:".
	KeyPrefix string
	// Logger defaults to slog.Default().
	Logger *slog.Logger
}

// Store is one node's store.Store.
type Store struct {
	db    *truth.DB
	redis *index.Client
	log   *slog.Logger

	mirror   mirror
	lanes    lanes
	menders  menders
	reshapes reshapes
	writer   writer
	queue    *staging.Queue
	garbage  chan struct{}
	// snapshots holds a token for each that is open.
	snapshots chan struct{}

	// life ends when the store closes, and with it the work in the background.
	life       context.Context
	end        context.CancelFunc
	starting   sync.Mutex
	background sync.WaitGroup
	closeOnce  func() error

	lastWarning atomic.Int64
}

var _ store.Store = (*Store)(nil)

// Open connects to MySQL and Redis, and creates or migrates the tables.
func Open(ctx context.Context, opts Options) (*Store, error) {
	s := &Store{log: opts.Logger, garbage: make(chan struct{}, 1), snapshots: make(chan struct{}, maxSnapshots)}
	if s.log == nil {
		s.log = slog.Default()
	}
	var err error
	if s.redis, err = index.Open(opts.RedisURL, opts.KeyPrefix); err != nil {
		return nil, err
	}
	if s.db, err = truth.Open(ctx, opts.MySQLDSN, s.log); err != nil {
		s.redis.Close()
		return nil, err
	}
	s.life, s.end = context.WithCancel(context.WithoutCancel(ctx))
	s.mirror.db, s.lanes.store, s.writer.store = s.db, s, s
	s.queue = staging.NewLingeringQueue(s.writer.commit, linger)
	s.closeOnce = sync.OnceValue(s.close)

	if err = s.mirror.reload(ctx, record.Mark{}); err == nil {
		err = s.redis.Announce(ctx, s.space())
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.spawn(s.tidy)
	return s, nil
}

// Close implements store.Store.
func (s *Store) Close() error { return s.closeOnce() }

func (s *Store) close() error {
	s.queue.Close()
	s.starting.Lock()
	s.end()
	s.starting.Unlock()
	s.background.Wait()
	s.lanes.drain()
	s.redis.Close()
	return s.db.Close()
}

// spawn runs work in the background, or reports false if the store is closing.
func (s *Store) spawn(work func()) bool {
	s.starting.Lock()
	defer s.starting.Unlock()
	if s.life.Err() != nil {
		return false
	}
	s.background.Go(work)
	return true
}

// Ready implements store.Store. An index that is being rebuilt does not count
// against it: that would take every node out of service for one board's sake.
func (s *Store) Ready(ctx context.Context) error {
	if err := s.mirror.refresh(ctx); err != nil {
		return s.unavailable("MySQL", err)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return s.unavailable("Redis", s.redis.Ping(ctx))
}

// View implements store.Store.
func (s *Store) View(ctx context.Context, read func(store.Reader) error) error {
	return s.view(ctx, s.mirror.startRefresh(), read)
}

// UpdateThenView implements store.Store. A commit leaves the mirror fresh.
func (s *Store) UpdateThenView(ctx context.Context, write func(store.Tx) error, read func(store.Reader) error) error {
	ahead := &preview{read: read}
	err := s.Update(ctx, func(tx store.Tx) error {
		ahead.answered = false
		err := write(tx)
		if err == nil {
			s.writer.previews = append(s.writer.previews, ahead)
		}
		return err
	})
	if err != nil || ahead.answered {
		return err
	}
	err = s.view(ctx, nil, read)
	if problem.CodeOf(err) == problem.Unavailable {
		// The usual advice, to try again, would have the write count twice.
		return errAppliedUnread
	}
	return err
}

// Update implements store.Store.
func (s *Store) Update(ctx context.Context, write func(store.Tx) error) error {
	deadline := time.Now().Add(patience)
	for {
		err := s.queue.Submit(ctx, write)
		needed, stalled := errors.AsType[*mending](err)
		if !stalled {
			return err
		}
		if err := needed.wait(ctx, deadline); err != nil {
			return err
		}
	}
}

func (s *Store) space() uint64 { return s.mirror.space() ^ s.db.Salt }

func (s *Store) key(table uint64) index.Key { return index.Key{Space: s.space(), Table: table} }

// unavailable turns a server's error into a refusal. The cause may name hosts
// and users, so it goes to the log and not to the caller.
func (s *Store) unavailable(server string, err error) error {
	switch {
	case err == nil || problem.CodeOf(err) == problem.Unavailable:
		return err
	case s.life.Err() != nil:
		return errClosed
	case errors.Is(err, context.Canceled):
		return problem.New(problem.Unavailable, "the request was cancelled")
	}
	if now := time.Now().Unix(); s.lastWarning.Swap(now) != now {
		s.log.Warn(server+" failed", "error", err)
	}
	return problem.New(problem.Unavailable, "%s failed, and the server's log says why: try again shortly", server)
}

// await waits until done is closed.
func await(ctx context.Context, done <-chan struct{}) error {
	cancelled := ctx.Done()
	if cancelled == nil {
		<-done
		return nil
	}
	select {
	case <-done:
		return nil
	case <-cancelled:
		return ctx.Err()
	}
}

// pause sleeps, and reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
