// Package kafka is the door through which a consumer group brings in events.
//
// The store, not Kafka, knows how far each partition has been applied: that is
// written with the records' effects. The group only shares out the partitions,
// so a crash, a rebalance or a consumer that has not noticed one cannot count a
// record twice. Offsets are committed to Kafka afterwards, for its own tools.
package kafka

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/intake"
	"github.com/laurel/laurel/internal/service"
)

const (
	// sessionTimeout is how long the partitions of a consumer that has crashed lie idle.
	sessionTimeout = 10 * time.Second
	fetchBytes     = 16 << 20
	requestTimeout = 10 * time.Second
	leaveTimeout   = 3 * time.Second
	longestPause   = 10 * time.Second
)

var caller = access.System("kafka")

// Options are what a Consumer takes from its server.
type Options struct {
	Now    func() time.Time
	Logger *slog.Logger
	// Interval is how often the watermark and the dead letters are looked at. The default is a second.
	Interval time.Duration
}

// Consumer is one member of the group.
type Consumer struct {
	config  Config
	options Options
	dial    []kgo.Opt
	service *service.Service
	log     *slog.Logger
}

// New checks a configuration. It reaches no broker.
func New(config Config, options Options) (*Consumer, error) {
	dial, err := config.complete()
	if err != nil {
		return nil, err
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Interval == 0 {
		options.Interval = time.Second
	}
	return &Consumer{config: config, options: options, dial: dial, log: options.Logger.With("topic", config.Topic)}, nil
}

// Attach makes periods wait for the topic. It comes before Run, and before the service does timed work.
func (c *Consumer) Attach(ctx context.Context, svc *service.Service) error {
	c.service = svc
	return svc.ReportTopic(ctx, caller, intake.Topic{Name: c.config.Topic})
}

// Run consumes until ctx ends. Whatever goes wrong, it starts again from the store's positions.
func (c *Consumer) Run(ctx context.Context) {
	for failures := 0; ; failures++ {
		began := time.Now()
		err := c.join(ctx)
		if time.Since(began) > longestPause {
			failures = 0
		}
		if !c.pause(ctx, failures, "Kafka consumption starts again shortly", err) {
			return
		}
	}
}

// pause logs a failure and waits longer the more have come before it. It reports whether to go on.
func (c *Consumer) pause(ctx context.Context, failures int, message string, err error) bool {
	if ctx.Err() != nil {
		return false
	}
	c.log.Warn(message, "error", err)
	return sleep(ctx, min(c.options.Interval/4<<min(failures, 10), longestPause), nil)
}

// sleep waits for some time, or until wake has a value. It reports whether ctx lasts.
func sleep(ctx context.Context, d time.Duration, wake <-chan struct{}) bool {
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

// session is one stay in the group, during which the topic keeps its shape.
type session struct {
	*Consumer
	shape  shape
	client *kgo.Client
	// admin is outside the group. It asks about the topic and sends dead letters.
	admin *kgo.Client
	// posted says that there are new dead letters.
	posted chan struct{}

	mu   sync.Mutex
	held []int32
	// reached has, for each partition that the session has held, a position that the store has acknowledged.
	reached map[int32]intake.Position
	// expected has the offset that should be fetched next, for the partitions of which something has been.
	expected map[int32]int64
}

// join returns why the session has ended.
func (c *Consumer) join(ctx context.Context) (err error) {
	s := &session{Consumer: c, posted: make(chan struct{}, 1), reached: map[int32]intake.Position{}, expected: map[int32]int64{}}
	if s.admin, err = kgo.NewClient(slices.Concat(c.dial, producerOptions)...); err != nil {
		return err
	}
	defer s.admin.Close()
	if s.shape, err = s.describe(ctx); err != nil {
		return err
	}
	// The client outlives ctx to leave the group, which spares the others a wait, but not for long.
	life, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	if s.client, err = kgo.NewClient(slices.Concat(c.dial, s.groupOptions(), []kgo.Opt{kgo.WithContext(life)})...); err != nil {
		return err
	}
	defer func() {
		defer time.AfterFunc(leaveTimeout, abandon).Stop()
		s.client.Close()
	}()

	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	batches := make(chan []intake.Record)
	var parts sync.WaitGroup
	parts.Go(func() { end(s.fetch(ctx, batches)) })
	parts.Go(func() { end(s.applyAll(ctx, batches)) })
	parts.Go(func() { end(s.watch(ctx)) })
	parts.Go(func() { s.sendLetters(ctx) })
	parts.Wait()
	return context.Cause(ctx)
}

func (s *session) groupOptions() []kgo.Opt {
	return []kgo.Opt{
		kgo.ConsumerGroup(s.config.Group),
		kgo.ConsumeTopics(s.config.Topic),
		kgo.SessionTimeout(sessionTimeout),
		kgo.HeartbeatInterval(min(s.options.Interval, sessionTimeout/10)),
		kgo.FetchMaxBytes(fetchBytes),
		kgo.FetchMaxWait(max(s.options.Interval/2, 10*time.Millisecond)),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
		// A transaction's marker takes an offset, which the position must pass to reach the log's end.
		kgo.KeepControlRecords(),
		// Reading too much is harmless, since the store skips what it has applied.
		kgo.ConsumeResetOffset(kgo.NewOffset().AtStart()),
		kgo.AdjustFetchOffsetsFn(s.resume),
		kgo.AutoCommitMarks(),
		kgo.AutoCommitInterval(max(s.options.Interval, 100*time.Millisecond)),
		kgo.OnPartitionsRevoked(func(ctx context.Context, client *kgo.Client, revoked map[string][]int32) {
			s.drop(ctx, client, revoked)
			ctx, cancel := context.WithTimeout(ctx, leaveTimeout/2)
			defer cancel()
			_ = client.CommitMarkedOffsets(ctx) // nothing here depends on it, and the next holder commits anew
		}),
		kgo.OnPartitionsLost(s.drop),
	}
}

// resume starts newly assigned partitions at the store's positions, whatever the group has committed.
func (s *session) resume(ctx context.Context, assigned map[string]map[int32]kgo.Offset) (map[string]map[int32]kgo.Offset, error) {
	positions, err := s.service.Positions(ctx, caller, s.shape.log, s.shape.partitions)
	if err != nil {
		return nil, fmt.Errorf("cannot read the topic's positions from the store: %w", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	offsets := assigned[s.config.Topic]
	for partition := range offsets {
		if partition >= s.shape.partitions {
			return nil, errReshaped
		}
		p := positions[partition]
		if p == intake.Start {
			offsets[partition] = kgo.NewOffset().AtStart()
		} else {
			offsets[partition], s.expected[partition] = kgo.NewOffset().At(p.Next).WithEpoch(p.Epoch), p.Next
		}
		if known, ok := s.reached[partition]; !ok || known.Before(p) {
			s.reached[partition] = p
		}
		if !slices.Contains(s.held, partition) {
			s.held = append(s.held, partition)
		}
	}
	if len(offsets) > 0 {
		s.log.Info("consuming Kafka", "partitions", slices.Sorted(slices.Values(s.held)))
	}
	return assigned, nil
}

func (s *session) drop(_ context.Context, _ *kgo.Client, gone map[string][]int32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = slices.DeleteFunc(s.held, func(partition int32) bool { return slices.Contains(gone[s.config.Topic], partition) })
}

var errReshaped = errors.New("the topic has been created anew, or has more partitions")
