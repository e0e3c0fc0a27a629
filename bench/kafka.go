package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/laurel/laurel/internal/kafka/kafkatest"
	"github.com/laurel/laurel/internal/testserver"
)

const (
	kafkaPartitions = 6
	kafkaTarget     = 100_000
)

// kafkaSuite uses Apache Kafka if its jars are named, and else a broker in this process.
// It lets -only choose among "embedded" and "cluster".
func kafkaSuite(b *bench, sizes []int) error {
	broker, err := kafkatest.Apache()
	if errors.Is(err, testserver.ErrMissing) {
		broker, err = kafkatest.Fake()
	}
	if err != nil {
		return err
	}
	defer broker.Close()
	return each(b.populations(sizes, uniform), func(p *population) error {
		printHeading(fmt.Sprintf("A backlog in %d partitions on %s, each event changing three boards: %v", kafkaPartitions, broker.Name, p),
			"", "Embedded", "Cluster on "+b.sql.Name, "Target, embedded")
		run := func(b *bench, s *service, p *population) ([]figure, error) { return b.timeBacklogs(s, broker, p) }
		return b.onBothStores(experiment{"kafka", "{}", run}, p)
	})
}

// timeBacklogs restarts the server on a backlog for each round, sized to last about -duration.
func (b *bench) timeBacklogs(s *service, broker *kafkatest.Broker, p *population) ([]figure, error) {
	perSecond := 2.0 * kafkaTarget
	if len(s.backends) > 0 {
		perSecond = kafkaTarget / 4
	}
	topic := "events-" + strconv.Itoa(s.PID())
	if err := errors.Join(s.feedBoards(p), broker.CreateTopic(context.Background(), topic, kafkaPartitions)); err != nil {
		return nil, err
	}
	s.Command = append(s.Command, "--kafka-brokers", broker.Addr, "--kafka-topic", topic)
	events, rates := max(1, int(perSecond*b.duration.Seconds())), make([]float64, b.rounds)
	for round := range rates {
		s.Stop()
		err := broker.Fill(context.Background(), topic, kafkaPartitions, events, func(int) []byte { return appendEvent(nil, p.pick(), false) })
		if err != nil {
			return nil, err
		}
		if err := s.Start(); err != nil {
			return nil, err
		}
		// The time includes joining the group and the first fetch.
		start := time.Now()
		if err := poll(func() (bool, error) { return s.hasApplied(events) }); err != nil {
			return nil, err
		}
		rates[round] = float64(events) / time.Since(start).Seconds()
	}
	slices.Sort(rates)
	median := rates[len(rates)/2]
	return []figure{
		{"Events /s, median", whole(median), whole(kafkaTarget), median >= kafkaTarget},
		{name: "Events /s, slowest round", value: whole(rates[0])},
	}, s.wantTotal("", p.members)
}

var eventCounts = regexp.MustCompile(`(?m)^laurel_events_total\{outcome="(\w+)"\} (\S+)$`)

// hasApplied reports whether the process has applied so many events since its start. Any other outcome is an error.
func (s *service) hasApplied(events int) (done bool, err error) {
	var text []byte
	err = s.stream("/metrics", func(reply io.Reader) (err error) {
		text, err = io.ReadAll(reply)
		return err
	})
	if err != nil {
		return false, err
	}
	for _, match := range eventCounts.FindAllSubmatch(text, -1) {
		n, err := strconv.ParseFloat(string(match[2]), 64)
		if applied := string(match[1]) == "applied"; err != nil || n > 0 && !applied || n > float64(events) {
			return false, fmt.Errorf("%w: %s after %d events", errWrongAnswer, match[0], events)
		}
		done = done || n == float64(events)
	}
	return done, nil
}
