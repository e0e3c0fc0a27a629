package main

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"
)

// workload is a load to measure, perhaps with a paced one running behind it.
type workload struct {
	name   string
	load   load
	behind load
}

// outcome is what one service made of a workload.
type outcome struct {
	result
	behind result
}

// measure runs a workload on each service in turn, round after round, so that
// a machine whose speed drifts treats them alike.
func (b *bench) measure(w workload, services ...*service) ([]outcome, error) {
	// One thread, like wrk: a second would take a core from the servers.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	outcomes := make([]outcome, len(services))
	for range b.rounds {
		for i, s := range services {
			var warmUp outcome
			if err := each(services, (*service).settle); err != nil {
				return nil, err
			}
			if err := w.run(s, b.duration/10, &warmUp); err != nil {
				return nil, err
			}
			if err := w.run(s, b.duration, &outcomes[i]); err != nil {
				return nil, err
			}
		}
	}
	return outcomes, nil
}

// run adds one round to an outcome.
func (w workload) run(s *service, duration time.Duration, o *outcome) error {
	ctx, cancel := context.WithTimeout(context.Background(), duration)
	defer cancel()
	var group errgroup.Group
	for total, l := range map[*result]load{&o.result: w.load, &o.behind: w.behind} {
		group.Go(func() error {
			round, err := l.run(ctx, s.Addr)
			total.add(round)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("%s: %w", w.name, err)
	}
	return nil
}

// shortfall is a remark for a figure that was won by starving the load behind it.
func (w workload) shortfall(o outcome) string {
	if w.behind.perSecond == 0 || o.behind.rate() > 0.9*float64(w.behind.perSecond) {
		return ""
	}
	return fmt.Sprintf(" (only %s changes/s)", whole(o.behind.rate()))
}
