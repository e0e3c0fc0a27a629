package metrics

import (
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Traffic says how a call counts in a Sample.
type Traffic uint8

// The kinds of traffic. Other is what operators and monitors ask, which samples leave out.
const (
	Other Traffic = iota
	Read
	Write
)

// A latency's bucket is its highest bit and the three after it, so a bucket's middle is at most 6.25% off.
const (
	fineBits       = 3
	latencyBuckets = 64 << fineBits
)

// totals counts since the process started.
var totals struct {
	calls     [Write + 1]atomic.Uint64
	latencies [latencyBuckets]atomic.Uint64
}

func observeLatency(d time.Duration) {
	nanos := max(uint64(d), 1<<fineBits)
	shift := bits.Len64(nanos) - fineBits - 1
	totals.latencies[shift<<fineBits+int(nanos>>shift)-1<<fineBits].Add(1)
}

func middleOf(bucket int) time.Duration {
	return time.Duration(math.Ldexp(float64(1<<fineBits+bucket%(1<<fineBits))+0.5, bucket>>fineBits))
}

// Sample is the traffic of both ports over the time that ends At.
type Sample struct {
	At time.Time
	// Reads and Writes are rates a second.
	Reads, Writes float64
	// P50 and P99 are zero if nothing was asked.
	P50, P99 time.Duration
}

// SampleEvery and keptSamples give a History five minutes.
const (
	SampleEvery = time.Second
	keptSamples = 300
)

// History keeps the latest samples. The zero History is ready for use.
type History struct {
	mu      sync.Mutex
	samples []Sample

	// These are the totals as of the last Record.
	at            time.Time
	reads, writes uint64
	latencies     [latencyBuckets]uint64
}

// Record adds a sample of the time since the last call.
func (h *History) Record(now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	var recent [latencyBuckets]uint64
	for i := range recent {
		total := totals.latencies[i].Load()
		recent[i], h.latencies[i] = total-h.latencies[i], total
	}
	reads, writes := totals.calls[Read].Load(), totals.calls[Write].Load()
	if seconds := now.Sub(h.at).Seconds(); !h.at.IsZero() && seconds > 0 {
		h.samples = append(h.samples[max(0, len(h.samples)+1-keptSamples):], Sample{
			At: now, Reads: float64(reads-h.reads) / seconds, Writes: float64(writes-h.writes) / seconds,
			P50: percentile(recent[:], 50), P99: percentile(recent[:], 99),
		})
	}
	h.at, h.reads, h.writes = now, reads, writes
}

func percentile(buckets []uint64, percent uint64) time.Duration {
	var all, seen uint64
	for _, n := range buckets {
		all += n
	}
	for i, n := range buckets {
		if seen += n; n > 0 && seen*100 >= all*percent {
			return middleOf(i)
		}
	}
	return 0
}

// Samples returns the samples, oldest first.
func (h *History) Samples() []Sample {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.samples)
}
