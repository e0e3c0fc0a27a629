package service

import (
	"cmp"
	"context"
	"io"
	"runtime/pprof"
	"runtime/trace"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/problem"
)

// readyPatience lets a scrape succeed while the store hangs, which is when it is needed most.
const readyPatience = 2 * time.Second

// WriteMetrics writes the process's metrics in Prometheus's text format.
func (s *Service) WriteMetrics(ctx context.Context, c Caller, w io.Writer) error {
	if err := c.Require(access.Reader); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, readyPatience)
	defer cancel()
	ready := 0.0
	if s.Ready(ctx) == nil {
		ready = 1
	}
	metrics.Ready.Set(ready)
	return metrics.Print(w)
}

// Stats returns this node's traffic of the last minutes, oldest first.
func (s *Service) Stats(c Caller) ([]metrics.Sample, error) {
	if err := c.Require(access.Reader); err != nil {
		return nil, err
	}
	return s.traffic.Samples(), nil
}

func (s *Service) sampleTraffic(context.Context) error {
	s.traffic.Record(time.Now())
	return nil
}

// countVerdicts adds a committed batch to the metrics, a run of equal verdicts at a time.
func countVerdicts(verdicts ...Verdict) {
	first := 0
	for i, v := range verdicts {
		if i+1 == len(verdicts) || verdicts[i+1].label() != v.label() {
			metrics.Submissions.WithLabelValues(v.label()).Add(float64(i + 1 - first))
			first = i + 1
		}
	}
}

func (v Verdict) label() string {
	if v.Err != nil {
		return "refused"
	}
	return string(v.Outcome)
}

// WriteRuntimeProfile writes one of the Go runtime's profiles. The CPU's, named "profile", and
// "trace" are recorded for some seconds, or until ctx ends. The others are text if debug is above 0.
func (s *Service) WriteRuntimeProfile(ctx context.Context, c Caller, name string, seconds, debug int, w io.Writer) error {
	if err := cmp.Or(c.Require(access.Admin), checkRange("seconds", seconds, 1, limit.RecordingSeconds), checkRange("debug", debug, 0, 2)); err != nil {
		return err
	}
	start, stop := pprof.StartCPUProfile, pprof.StopCPUProfile
	switch name {
	case "profile":
	case "trace":
		start, stop = trace.Start, trace.Stop
	case "heap", "allocs", "goroutine":
		return pprof.Lookup(name).WriteTo(w, debug)
	default:
		return problem.New(problem.NotFound, "there is no profile %.40q: ask for profile, trace, heap, allocs or goroutine", name)
	}
	if start(w) != nil {
		return problem.New(problem.Conflict, "another %s is being recorded: try again when it has ended", name)
	}
	defer stop()
	select {
	case <-time.After(time.Duration(seconds) * time.Second):
	case <-ctx.Done():
	}
	return nil
}
