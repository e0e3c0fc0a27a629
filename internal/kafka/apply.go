package kafka

import (
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/laurel/laurel/internal/intake"
	"github.com/laurel/laurel/internal/problem"
)

// batchEvents is about the size of a transaction: enough to share a commit, yet short for the writes that wait behind it.
const batchEvents = 2000

// fetch parses the next batch while the one before it is being applied.
func (s *session) fetch(ctx context.Context, batches chan<- []intake.Record) error {
	for {
		fetches := s.client.PollRecords(ctx, batchEvents)
		if err := s.check(fetches); err != nil {
			return err
		}
		fetches.EachPartition(s.noteFetched)
		rest := convert(fetches)
		for len(rest) > 0 {
			n := 0
			for events := 0; n < len(rest) && events < batchEvents; n++ {
				events += rest[n].Parse()
			}
			select {
			case batches <- rest[:n]:
				rest = rest[n:]
			case <-ctx.Done():
				return nil
			}
		}
	}
}

// check returns an error that ends the session. After most, the client would leave the partition alone for good.
func (s *session) check(fetches kgo.Fetches) (err error) {
	fetches.EachTopic(func(t kgo.FetchTopic) {
		if t.TopicID != [16]byte{} && t.TopicID != s.shape.log.ID {
			err = errReshaped
		}
	})
	fetches.EachError(func(_ string, partition int32, failure error) {
		if _, resumed := errors.AsType[*kgo.ErrDataLoss](failure); resumed {
			s.log.Error("a Kafka broker has lost records", "error", failure)
		} else if err = failure; partition >= 0 {
			err = fmt.Errorf("partition %d: %w", partition, failure)
		}
	})
	return err
}

func convert(fetches kgo.Fetches) []intake.Record {
	records := make([]intake.Record, 0, fetches.NumRecords())
	for r := range fetches.RecordsAll() {
		record := intake.Record{
			Partition: r.Partition, After: intake.Position{Epoch: r.LeaderEpoch, Next: r.Offset + 1},
			Key: r.Key, Value: r.Value, Marker: r.Attrs.IsControl(),
		}
		if r.Timestamp.UnixMilli() > 0 {
			record.Time = r.Timestamp
		}
		for _, h := range r.Headers {
			record.Headers = append(record.Headers, intake.Header(h))
		}
		records = append(records, record)
	}
	return records
}

func (s *session) applyAll(ctx context.Context, batches <-chan []intake.Record) error {
	for {
		select {
		case records := <-batches:
			if err := s.apply(ctx, records); err != nil {
				return err
			}
		case <-ctx.Done():
			return nil
		}
	}
}

// apply returns nil once the records are durable. While the store is out it
// keeps trying, and so holds up the fetching. Trying again is safe even if the last attempt did commit.
func (s *session) apply(ctx context.Context, records []intake.Record) error {
	batch := intake.Batch{Log: s.shape.log, Records: records, From: map[int32]intake.Position{}}
	ends := map[int32]intake.Position{}
	for i := range records {
		ends[records[i].Partition] = records[i].After
	}
	s.mu.Lock()
	for partition := range ends {
		batch.From[partition] = s.reached[partition]
	}
	s.mu.Unlock()

	for failures := 0; ; failures++ {
		letters, err := s.service.Consume(ctx, caller, &batch)
		switch half := len(records) / 2; {
		case err == nil:
			s.acknowledge(ends, letters)
			return nil
		case errors.Is(err, intake.ErrRewound):
			return err
		case problem.CodeOf(err) != problem.TooLarge:
			if !s.pause(ctx, failures, "Kafka consumption waits", err) {
				return ctx.Err()
			}
		case half == 0:
			records[0].Refuse(err)
		default:
			if err := s.apply(ctx, records[:half]); err != nil {
				return err
			}
			return s.apply(ctx, records[half:])
		}
	}
}

func (s *session) acknowledge(ends map[int32]intake.Position, letters int) {
	offsets := make(map[int32]kgo.EpochOffset, len(ends))
	s.mu.Lock()
	for partition, end := range ends {
		if s.reached[partition].Before(end) {
			s.reached[partition] = end
		}
	}
	for _, partition := range s.held {
		if end, ok := ends[partition]; ok {
			offsets[partition] = kgo.EpochOffset{Epoch: end.Epoch, Offset: end.Next}
		}
	}
	s.mu.Unlock()
	s.client.MarkCommitOffsets(map[string]map[int32]kgo.EpochOffset{s.config.Topic: offsets})
	if letters > 0 {
		select {
		case s.posted <- struct{}{}:
		default:
		}
	}
}
