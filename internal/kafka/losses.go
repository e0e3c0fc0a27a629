package kafka

import (
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/laurel/laurel/internal/metrics"
)

// noteFetched sees every gap that retention has left, which the client passes over in silence.
func (s *session) noteFetched(p kgo.FetchTopicPartition) {
	if len(p.Records) == 0 {
		return
	}
	s.noteStart(p.Partition, p.LogStartOffset)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expected[p.Partition] = p.Records[len(p.Records)-1].Offset + 1
}

// noteStart reports, once, the records that lay between what has been fetched of a partition and its present start.
func (s *session) noteStart(partition int32, start int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if next, begun := s.expected[partition]; begun && next < start && slices.Contains(s.held, partition) {
		s.expected[partition] = start
		metrics.KafkaLost.Add(float64(start - next))
		s.log.Error("Kafka has deleted records that were never consumed: give the topic a longer retention",
			"partition", partition, "from", next, "until", start)
	}
}
