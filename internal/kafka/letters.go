package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/laurel/laurel/internal/intake"
	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/store"
)

const (
	lettersAtOnce = 100
	headerPrefix  = "laurel-"
)

// producerOptions make a letter that cannot be sent fail, which by default it never would. It then stays in the store.
var producerOptions = []kgo.Opt{
	// A producer with sequence numbers cannot time out, and after a purge the broker might take its letters for repeats.
	kgo.DisableIdempotentWrite(),
	kgo.RecordDeliveryTimeout(30 * time.Second),
	kgo.UnknownTopicRetries(2),
	kgo.MetadataMinAge(250 * time.Millisecond),
	kgo.ProducerLinger(0),
}

// sendLetters moves dead letters from the store to their topic until ctx ends.
// A failure here holds up no event.
func (s *session) sendLetters(ctx context.Context) {
	for failures, exists := 0, false; ; {
		s.mu.Lock()
		held := slices.Clone(s.held)
		s.mu.Unlock()
		letters, err := s.service.DeadLetters(ctx, caller, s.config.Topic, held, s.shape.partitions, lettersAtOnce)
		if err == nil && len(letters) > 0 {
			var createErr error
			if !exists {
				// Whether this was needed, or allowed, shows when the letters are sent.
				createErr = s.createDeadLetterTopic(ctx)
			}
			err = s.send(ctx, letters)
			if exists = err == nil; !exists {
				err = errors.Join(err, createErr)
			}
		}
		if err == nil {
			if failures = 0; len(letters) < lettersAtOnce && !sleep(ctx, s.options.Interval, s.posted) {
				return
			}
		} else if failures++; !s.pause(ctx, failures, "dead letters wait in the store", err) {
			return
		}
	}
}

// send forgets the letters that Kafka has acknowledged, and returns why one was not.
func (s *session) send(ctx context.Context, letters []*intake.Letter) (failure error) {
	type receipt struct {
		letter *intake.Letter
		err    error
	}
	// ProduceSync could hold up a shutdown until a request in flight has timed out.
	receipts := make(chan receipt, len(letters))
	for _, letter := range letters {
		s.admin.Produce(ctx, s.recordOf(letter), func(_ *kgo.Record, err error) { receipts <- receipt{letter, err} })
	}
	var sent []*intake.Letter
	for range letters {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case r := <-receipts:
			if r.err == nil {
				sent = append(sent, r.letter)
				metrics.DeadLetters.WithLabelValues(string(r.letter.Reasons[0].Code)).Inc()
			} else {
				failure = fmt.Errorf("cannot write to the topic %s: %w", s.config.DeadLetterTopic, r.err)
			}
		}
	}
	if failure != nil {
		s.admin.PurgeTopicsFromProducing(s.config.DeadLetterTopic) // or the client would never write to one that was created anew
	}
	return errors.Join(failure, s.service.ForgetDeadLetters(ctx, caller, sent))
}

// recordOf gives the record the present time, or retention could delete an old letter at once.
func (s *session) recordOf(letter *intake.Letter) *kgo.Record {
	record := &kgo.Record{Topic: s.config.DeadLetterTopic, Key: letter.Key, Value: letter.Value}
	for _, h := range letter.Headers {
		if !strings.HasPrefix(h.Key, headerPrefix) { // left from an earlier refusal, on a letter that was sent back
			record.Headers = append(record.Headers, kgo.RecordHeader(h))
		}
	}
	header := func(name, value string) {
		record.Headers = append(record.Headers, kgo.RecordHeader{Key: headerPrefix + name, Value: []byte(value)})
	}
	header("source", fmt.Sprintf("%s/%d/%d/%d", s.config.Topic, letter.Partition, letter.Offset, letter.Index))
	header("code", string(letter.Reasons[0].Code))
	header("reasons", string(store.MustJSON(letter.Reasons)))
	if letter.Time != 0 {
		header("timestamp", time.UnixMilli(letter.Time).UTC().Format(time.RFC3339Nano))
	}
	if letter.Partial {
		header("partial", "true")
	}
	if letter.Truncated {
		header("truncated", "true")
	}
	return record
}

// createDeadLetterTopic asks for one partition, with the brokers' default replication and retention.
func (s *session) createDeadLetterTopic(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request := kmsg.NewPtrCreateTopicsRequest()
	request.Topics = []kmsg.CreateTopicsRequestTopic{{Topic: s.config.DeadLetterTopic, NumPartitions: 1, ReplicationFactor: -1}}
	reply, err := request.RequestWith(ctx, s.admin)
	if err == nil && len(reply.Topics) == 1 {
		err = kerr.ErrorForCode(reply.Topics[0].ErrorCode)
	}
	if err == nil || errors.Is(err, kerr.TopicAlreadyExists) {
		return nil
	}
	return fmt.Errorf("cannot create it: %w", err)
}
