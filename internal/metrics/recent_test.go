package metrics

import (
	"net/http"
	"testing"
	"time"
)

func TestSamplesGiveRatesAndPercentilesOfTheirOwnTime(t *testing.T) {
	var h History
	start := time.Unix(0, 0)
	observeLatency(time.Hour)
	h.Record(start)

	NewCommand("get", Read).Received(300)
	NewCommand("set", Write).Received(50)
	NewCommand("ping", Other).Received(7)
	for i := range 1000 {
		observeLatency(time.Duration(i+1) * 10 * time.Microsecond)
	}
	h.Record(start.Add(2 * time.Second))
	h.Record(start.Add(3 * time.Second))

	busy, idle := h.Samples()[0], h.Samples()[1]
	near := func(got, want time.Duration) bool { return (got - want).Abs() <= want/16 }
	if busy.Reads != 150 || busy.Writes != 25 || !near(busy.P50, 5*time.Millisecond) || !near(busy.P99, 9900*time.Microsecond) {
		t.Errorf("the busy sample is %+v", busy)
	}
	if idle != (Sample{At: start.Add(3 * time.Second)}) {
		t.Errorf("the idle sample is %+v", idle)
	}

	for i := range 2 * keptSamples {
		h.Record(start.Add(time.Duration(i+4) * time.Second))
	}
	if kept := h.Samples(); len(kept) != keptSamples || kept[keptSamples-1].At.Sub(start) != (2*keptSamples+3)*time.Second {
		t.Errorf("%d samples are kept, the last of %v", len(kept), kept[len(kept)-1].At)
	}
}

func BenchmarkRequest(b *testing.B) {
	route := NewRoute("GET /", Read)
	for b.Loop() {
		route.Answered(http.StatusOK, Now())
	}
}

func BenchmarkRedisBatch(b *testing.B) {
	command := NewCommand("get", Read)
	for b.Loop() {
		start := Now()
		command.Received(32)
		BatchRan(start)
	}
}
