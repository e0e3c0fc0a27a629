package metrics

import (
	"io"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/common/expfmt"
)

// The metrics of the server's core.
var (
	Refusals    = counters("http_refusals_total", "HTTP requests that were refused or failed, by the problem's code.", "code")
	Submissions = counters("submissions_total", "Scores submitted singly or in batches, by outcome.", "outcome")
	Ready       = gauge("store_ready", "1 if the store takes writes and every answer is exact.")

	Viewers        = gauge("stream_viewers", "Open streams.")
	StreamPages    = gauge("stream_pages", "Distinct pages that the open streams watch.")
	StalledViewers = counters("stream_stalls_total", "Streams that were dropped because the viewer stopped reading.").WithLabelValues()

	syncs = timings("sync_seconds", "The wait for the disk, or for MySQL, to make a commit durable.").WithLabelValues()

	commits      = timings("commit_seconds", "The time to decide, sync and publish one group of transactions.").WithLabelValues()
	transactions = counters("transactions_total", "Transactions that those groups held.").WithLabelValues()

	jobRuns   = counters("job_runs_total", "Attempts at timed work, by kind and result.", "kind", "result")
	jobDelays = register.NewHistogramVec(prometheus.HistogramOpts{
		Namespace: namespace, Name: "job_delay_seconds", Help: "How long a job waited once it could have started.",
		Buckets: []float64{0.1, 1, 10, 60, 600},
	}, []string{"kind"})
)

func init() {
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
}

// timings has buckets from 50 µs, since that is what a read takes.
func timings(name, help string, labels ...string) *prometheus.HistogramVec {
	return register.NewHistogramVec(prometheus.HistogramOpts{
		Namespace: namespace, Name: name, Help: help,
		Buckets: []float64{50e-6, 100e-6, 250e-6, 500e-6, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5},
	}, labels)
}

// Committed records a group of transactions that was taken up at start.
func Committed(group int, start time.Time) {
	commits.Observe(time.Since(start).Seconds())
	transactions.Add(float64(group))
}

// Synced records the wait for durability that began at start.
func Synced(start time.Time) { syncs.Observe(time.Since(start).Seconds()) }

// JobRan records an attempt that started this long after it was due.
func JobRan(kind string, late time.Duration, failed bool) {
	result := "done"
	if failed {
		result = "failed"
	}
	jobRuns.WithLabelValues(kind, result).Inc()
	jobDelays.WithLabelValues(kind).Observe(late.Seconds())
}

// ContentType is that of the text which Print writes.
const ContentType = "text/plain; version=0.0.4; charset=utf-8"

// Print writes every metric in Prometheus's text format.
func Print(w io.Writer) error {
	families, err := registry.Gather()
	if err != nil {
		return err
	}
	for _, family := range families {
		if _, err := expfmt.MetricFamilyToText(w, family); err != nil {
			return err
		}
	}
	return nil
}
