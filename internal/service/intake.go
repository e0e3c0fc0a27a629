package service

import (
	"context"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/events"
	"github.com/laurel/laurel/internal/intake"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// topicPatience is how long a closing by hand waits for consumers, which report every second.
const topicPatience = 10 * time.Second

// ReportTopic records what a consumer has found. From the first report on, periods wait for the topic.
func (s *Service) ReportTopic(ctx context.Context, c Caller, found intake.Topic) error {
	return s.administer(ctx, c, access.Writer, func(tx store.Tx) error {
		intake.Report(tx, found, s.now())
		return nil
	})
}

// Positions returns how far each of a log's first count partitions has been applied.
func (s *Service) Positions(ctx context.Context, c Caller, log intake.Log, count int32) ([]intake.Position, error) {
	positions := make([]intake.Position, count)
	return positions, s.oversee(ctx, c, access.Writer, func(r store.Reader) error {
		for partition := range count {
			positions[partition] = log.Position(r, partition)
		}
		return nil
	})
}

// errNoFeed keeps a server that was started before its boards were defined from using up the topic.
var errNoFeed = problem.New(problem.Unavailable, "no board has a feed: define one, and the topic's events are taken from here on")

// Consume applies a batch of records, each once, and returns how many dead letters it has left.
func (s *Service) Consume(ctx context.Context, c Caller, batch *intake.Batch) (letters int, err error) {
	err = s.ConsumeEvents(ctx, c, func(tx store.Tx, apply ApplyEvents) (err error) {
		if !events.AnyFeed(tx) {
			return errNoFeed
		}
		letters, err = batch.Apply(tx, apply)
		return err
	})
	return letters, err
}

// DeadLetters returns some of the letters that wait to be sent; see intake.Letters.
func (s *Service) DeadLetters(ctx context.Context, c Caller, topic string, partitions []int32, count int32, limit int) (letters []*intake.Letter, err error) {
	err = s.oversee(ctx, c, access.Writer, func(r store.Reader) error {
		letters = intake.Letters(r, topic, partitions, count, limit)
		return nil
	})
	return letters, err
}

// ForgetDeadLetters removes letters that Kafka has acknowledged.
func (s *Service) ForgetDeadLetters(ctx context.Context, c Caller, letters []*intake.Letter) error {
	return s.administer(ctx, c, access.Writer, func(tx store.Tx) error {
		intake.Forget(tx, letters)
		return nil
	})
}

// Topics lists the topics that any node consumes, or did.
func (s *Service) Topics(ctx context.Context, c Caller) (topics []*intake.Topic, err error) {
	err = s.oversee(ctx, c, access.Admin, func(r store.Reader) error {
		topics = intake.Topics(r)
		return nil
	})
	return topics, err
}

// ReleaseTopic lets periods close without waiting for a topic, until a node consumes it again.
func (s *Service) ReleaseTopic(ctx context.Context, c Caller, name string) error {
	return s.administer(ctx, c, access.Admin, func(tx store.Tx) error {
		s.audit(tx, c, "topic.release", name, "")
		return intake.Release(tx, name)
	})
}

// awaitTopics returns once the events that Kafka holds now for a period that is to be closed by hand have been applied.
func (s *Service) awaitTopics(ctx context.Context, c Caller, at Address) error {
	asked := s.now()
	patience, cancel := context.WithTimeout(ctx, topicPatience)
	defer cancel()
	for {
		var behind *intake.Topic
		err := s.inspect(ctx, c, access.Admin, at.Board, func(r store.Reader, b *catalog.Board) error {
			period, err := moment.Period(r, b, at.Period)
			if behind = nil; err == nil && len(b.Feeds) > 0 {
				if in := b.In(period); in.Seal(r, "") == nil && (b.CheckPartition(at.Partition) != nil || in.Seal(r, at.Partition) == nil) {
					behind = intake.Behind(r, min(asked, b.Deadline(period)))
				}
			}
			return err
		})
		if err != nil || behind == nil {
			return err
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-patience.Done():
			return problem.New(problem.Conflict, "events for board %q may still be in the Kafka topic %q: "+
				"close it when consumption has caught up, or release the topic to go without them", at.Board, behind.Name)
		}
	}
}

// warnOfStalledTopic runs on every node, since the reason may be that none consumes any more.
func (s *Service) warnOfStalledTopic(ctx context.Context) error {
	const patience = 5 * time.Minute
	var stalled *intake.Topic
	err := s.store.View(ctx, func(r store.Reader) error {
		stalled = intake.Behind(r, s.now()-int64(patience))
		return nil
	})
	// A consumer that has just started has had no time to catch up.
	if err == nil && stalled != nil && max(stalled.Watermark, stalled.Since) < s.now()-int64(patience) {
		s.log.Warn("periods of boards with a feed stay open until a Kafka topic has been consumed: "+
			"if it is no longer used, run `laurel topics release TOPIC`", "topic", stalled.Name, "lag", stalled.Lag)
	}
	return err
}
