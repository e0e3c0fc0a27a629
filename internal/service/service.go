// Package service is what the doors call. Each method checks the caller and
// the limits, and runs one feature in one transaction or view.
//
// Methods keep none of the bytes or strings that they are given.
package service

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/activity"
	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/store"
)

// How long request ids are remembered. Each day of it costs a submission one look-up.
const (
	DefaultRequestTTL = 24 * time.Hour
	MinRequestTTL     = time.Minute
	MaxRequestTTL     = 30 * 24 * time.Hour
)

// archiveCacheBytes holds the archive of a million members whole. It fills only as archives are read.
const archiveCacheBytes = 96 << 20

// Options configures a Service. Only AdminKey is needed.
type Options struct {
	AdminKey   string
	Rates      access.Rates
	RequestTTL time.Duration
	Now        func() time.Time
	Logger     *slog.Logger
}

// Service is safe for concurrent use.
type Service struct {
	store      store.Store
	keyring    *access.Keyring
	throttle   *access.Throttle
	requestTTL time.Duration
	clock      func() time.Time
	log        *slog.Logger
	archives   *archive.Cache
	activity   *activity.Reader
	jobs       *jobs.Runner
	traffic    metrics.History
}

// New returns a service on a store, which the caller closes.
func New(st store.Store, opts Options) (*Service, error) {
	s := &Service{
		store:      st,
		requestTTL: opts.RequestTTL,
		clock:      opts.Now,
		log:        opts.Logger,
	}
	if s.requestTTL == 0 {
		s.requestTTL = DefaultRequestTTL
	}
	if s.clock == nil {
		s.clock = time.Now
	}
	if s.log == nil {
		s.log = slog.Default()
	}
	s.keyring, s.throttle = access.NewKeyring(st, opts.AdminKey, s.now), access.NewThrottle(opts.Rates, s.clock)
	s.archives = archive.NewCache(archiveCacheBytes)
	s.activity = activity.NewReader(st)
	s.jobs = jobs.NewRunner(st, s.now, s.log, jobHandlers(s.archives, s.writer))
	switch {
	case opts.AdminKey == "":
		return nil, problem.New(problem.Invalid, "the admin key is empty")
	case s.requestTTL < MinRequestTTL || s.requestTTL > MaxRequestTTL:
		return nil, problem.New(problem.Invalid, "request ids can be kept for %v to %v, not %v", MinRequestTTL, MaxRequestTTL, s.requestTTL)
	}
	return s, nil
}

func (s *Service) now() int64 { return s.clock().UnixNano() }

// Ready returns nil when the service takes writes and every answer is exact.
func (s *Service) Ready(ctx context.Context) error { return s.store.Ready(ctx) }

// Housekeep does timed work and reclaims what has expired, until ctx ends. Any number of nodes may run it.
func (s *Service) Housekeep(ctx context.Context) {
	var chores sync.WaitGroup
	chores.Go(func() { s.repeat(ctx, 10*time.Minute, "could not expire request ids", s.Tidy) })
	chores.Go(func() { s.repeat(ctx, 2*time.Second, "could not reclaim expired keys", s.Reclaim) })
	chores.Go(func() { s.repeat(ctx, metrics.SampleEvery, "could not sample the traffic", s.sampleTraffic) })
	chores.Go(func() { s.repeat(ctx, time.Second, "could not expire members of segments", s.ExpireSegments) })
	chores.Go(func() { s.repeat(ctx, 5*time.Second, "could not record activity", s.FoldActivity) })
	chores.Go(func() { s.repeat(ctx, 5*time.Minute, "could not look at the Kafka topics", s.warnOfStalledTopic) })
	chores.Go(func() { s.repeat(ctx, time.Hour, "could not expire the audit log", s.ExpireAudit) })
	chores.Go(func() { s.keyring.Watch(ctx) })
	chores.Go(func() { s.jobs.Serve(ctx) })
	chores.Wait()
}

func (s *Service) repeat(ctx context.Context, every time.Duration, failure string, chore func(context.Context) error) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for {
		if err := chore(ctx); err != nil && ctx.Err() == nil {
			s.log.Warn(failure, "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// Tidy gives up the request ids that are too old to matter.
func (s *Service) Tidy(ctx context.Context) error {
	return s.store.Update(ctx, func(tx store.Tx) error {
		scores.ExpireRequests(tx, s.now(), s.requestTTL)
		return nil
	})
}

// writer returns a Writer within tx that points at no board yet.
func (s *Service) writer(tx store.Tx) *scores.Writer {
	w := new(scores.Writer)
	s.equip(w, tx)
	return w
}

func (s *Service) equip(w *scores.Writer, tx store.Tx) {
	w.Tx, w.Now, w.RequestTTL, w.Archives = tx, s.now(), s.requestTTL, s.archives
}

// bind points w at a board within tx.
func (s *Service) bind(w *scores.Writer, tx store.Tx, boardID string) (err error) {
	s.equip(w, tx)
	w.Board, err = catalog.Require(tx, boardID, w.Now)
	return cmp.Or(w.Board.CheckIdle(), err)
}

// edit runs change on a board in one transaction.
func (s *Service) edit(ctx context.Context, c Caller, role access.Role, boardID string, change func(*scores.Writer) error) error {
	if err := c.RequireOn(role, boardID); err != nil {
		return err
	}
	var w scores.Writer
	return s.store.Update(ctx, func(tx store.Tx) error {
		if err := s.bind(&w, tx, boardID); err != nil {
			return err
		}
		return change(&w)
	})
}

// inspect runs read on a board in one view.
func (s *Service) inspect(ctx context.Context, c Caller, role access.Role, boardID string, read func(store.Reader, *catalog.Board) error) error {
	if err := c.RequireOn(role, boardID); err != nil {
		return err
	}
	return s.store.View(ctx, func(r store.Reader) error {
		b, err := catalog.Require(r, boardID, s.now())
		if err != nil {
			return err
		}
		return read(r, &b)
	})
}
