package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/laurel/laurel/internal/intake"
	"github.com/laurel/laurel/internal/metrics"
)

// shape is what a session takes for granted about its topic.
type shape struct {
	log        intake.Log
	partitions int32
}

// describe asks a broker, not the client's cache, which may not know of a new partition.
func (s *session) describe(ctx context.Context) (shape, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{{Topic: &s.config.Topic}}
	reply, err := request.RequestWith(ctx, s.admin)
	if err != nil {
		return shape{}, fmt.Errorf("cannot ask the brokers: %w", err)
	}
	if len(reply.Topics) != 1 {
		return shape{}, fmt.Errorf("the brokers described %d topics in place of one", len(reply.Topics))
	}
	topic := reply.Topics[0]
	if err := kerr.ErrorForCode(topic.ErrorCode); err != nil {
		return shape{}, fmt.Errorf("the topic must exist, and Laurel must be allowed to read it: %w", err)
	}
	return shape{intake.Log{Topic: s.config.Topic, ID: topic.TopicID}, int32(len(topic.Partitions))}, nil
}

// The times that stand for the ends of a log in a request for offsets.
const (
	logEnd   = -1
	logStart = -2
)

// offsets returns one end of every partition. A log's end counts the records of
// open transactions, so those that commit late are waited for too.
func (s *session) offsets(ctx context.Context, end int64) ([]int64, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	topic := kmsg.ListOffsetsRequestTopic{Topic: s.config.Topic}
	for partition := range s.shape.partitions {
		asked := kmsg.NewListOffsetsRequestTopicPartition()
		asked.Partition, asked.Timestamp = partition, end
		topic.Partitions = append(topic.Partitions, asked)
	}
	request := kmsg.NewPtrListOffsetsRequest()
	request.Topics = append(request.Topics, topic)
	reply, err := request.RequestWith(ctx, s.admin)
	if err != nil {
		return nil, err
	}
	offsets, answered := make([]int64, s.shape.partitions), int32(0)
	for _, t := range reply.Topics {
		for _, p := range t.Partitions {
			if err := kerr.ErrorForCode(p.ErrorCode); err != nil {
				return nil, fmt.Errorf("partition %d: %w", p.Partition, err)
			}
			offsets[p.Partition] = p.Offset
			answered++
		}
	}
	if answered != s.shape.partitions {
		return nil, fmt.Errorf("the brokers told the offsets of %d of %d partitions", answered, s.shape.partitions)
	}
	return offsets, nil
}

// goal is where the partitions ended just after a moment. Once the store's
// positions have reached it, that moment is the watermark. So an idle partition
// holds nothing back, no record's timestamp is trusted, and every consumer can
// tell how far the whole group has come.
type goal struct {
	moment int64
	ends   []int64
}

// maxGoals bounds the goals that a stalled consumer remembers.
const maxGoals = 256

// watcher keeps the watermark and the lag up to date.
type watcher struct {
	*session
	goals     []goal
	positions []intake.Position
}

// watch returns when the topic has changed its shape, or the store has gone back.
func (s *session) watch(ctx context.Context) error {
	w := watcher{session: s}
	for failures := 0; ; {
		moment := s.options.Now().UnixNano()
		found, err := s.describe(ctx)
		if err == nil && found != s.shape {
			return errReshaped
		} else if err == nil {
			err = w.look(ctx, moment)
		}
		if errors.Is(err, intake.ErrRewound) {
			return err
		} else if err == nil {
			if failures = 0; !sleep(ctx, s.options.Interval, nil) {
				return nil
			}
		} else if failures++; !s.pause(ctx, failures, "cannot tell how far Kafka has been consumed, so periods wait", err) {
			return nil
		}
	}
}

func (w *watcher) look(ctx context.Context, moment int64) error {
	starts, startsErr := w.offsets(ctx, logStart)
	ends, err := w.offsets(ctx, logEnd)
	if err = cmp.Or(startsErr, err); err != nil {
		return err
	}
	w.goals = append(w.goals[:min(len(w.goals), maxGoals-1)], goal{moment, ends})

	w.mu.Lock()
	reached := maps.Clone(w.reached)
	w.mu.Unlock()
	positions, err := w.service.Positions(ctx, caller, w.shape.log, w.shape.partitions)
	if err == nil {
		for partition, known := range reached {
			if positions[partition].Before(known) {
				return intake.ErrRewound
			}
		}
		w.positions = positions
		for partition, start := range starts {
			w.noteStart(int32(partition), start)
		}
	} else if w.positions == nil {
		return err
	}
	// While the store is out, its last positions still tell the growing lag.
	found := intake.Topic{Name: w.config.Topic, Lag: w.lag(starts, ends), CheckedAt: moment}
	if metrics.KafkaLag.Set(float64(found.Lag)); err != nil {
		return err
	}

	met := 0
	for ; met < len(w.goals) && w.lag(starts, w.goals[met].ends) == 0; met++ {
		found.Watermark = w.goals[met].moment
	}
	if err := w.service.ReportTopic(ctx, caller, found); err != nil {
		return err
	}
	if w.goals = w.goals[met:]; met > 0 {
		metrics.KafkaWatermark.Set(time.Duration(found.Watermark).Seconds())
	}
	return nil
}

// lag counts the records before some ends that Kafka still has and the store does not.
func (w *watcher) lag(starts, ends []int64) (records int64) {
	for partition, end := range ends {
		records += max(0, end-max(w.positions[partition].Next, starts[partition]))
	}
	return records
}
