package service

import (
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/events"
	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/store"
)

// SubmitEvents applies events in order and in one commit, to the boards that c's key is for.
func (s *Service) SubmitEvents(ctx context.Context, c Caller, batch []events.Event) (results []events.Result, err error) {
	if err := checkRows("events", len(batch)); err != nil {
		return nil, err
	}
	err = s.feed(ctx, c, catalog.Timely, func(_ store.Tx, apply ApplyEvents) (err error) {
		results, err = apply(batch)
		return err
	})
	return results, err
}

// ApplyEvents returns a result for each event. Its error must end the transaction.
type ApplyEvents func(batch []events.Event) ([]events.Result, error)

// ConsumeEvents runs consume as one transaction, in which it may apply events
// and keep its own position. Like any transaction it may run several times.
// Its events still count in a period that is past its deadline, until that is sealed.
func (s *Service) ConsumeEvents(ctx context.Context, c Caller, consume func(store.Tx, ApplyEvents) error) error {
	return s.feed(ctx, c, catalog.Late, consume)
}

func (s *Service) feed(ctx context.Context, c Caller, reach catalog.Reach, consume func(store.Tx, ApplyEvents) error) error {
	var done [][]events.Result
	err := s.administer(ctx, c, access.Writer, func(tx store.Tx) error {
		feeder := events.Feeder{Writer: *s.writer(tx), MayWrite: c.MaySee}
		if c.Confined() {
			feeder.Patterns = c.Describe().Boards
		}
		feeder.Writer.Reach, done = reach, done[:0]
		return consume(tx, func(batch []events.Event) ([]events.Result, error) {
			results, err := feeder.Apply(batch)
			done = append(done, results)
			return results, err
		})
	})
	if err == nil {
		countEvents(done)
	}
	return err
}

func countEvents(batches [][]events.Result) {
	counts := map[scores.Outcome]float64{}
	for _, results := range batches {
		for i := range results {
			counts[results[i].Outcome]++
		}
	}
	for outcome, n := range counts {
		metrics.Events.WithLabelValues(string(outcome)).Add(n)
	}
}
