package metrics

import (
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

var (
	httpRequests  = timings("http_request_seconds", "The time to answer an HTTP request, up to the start of its reply.", "route", "status")
	redisCommands = counters("redis_commands_total", "Commands received on the Redis port.", "command")
	redisBatches  = timings("redis_batch_seconds", "The time to run the commands that a Redis client had sent at once.").WithLabelValues()
)

var processStart = time.Now()

// Instant is a reading of the monotonic clock, which costs half of a time.Now.
type Instant time.Duration

// Now returns the present Instant.
func Now() Instant { return Instant(time.Since(processStart)) }

// Route measures one HTTP route. It looks each series up once, when it is first needed.
type Route struct {
	traffic  Traffic
	byStatus [6]func() prometheus.Observer
}

// NewRoute returns the meter of a route, named by its method and pattern.
func NewRoute(name string, traffic Traffic) *Route {
	r := &Route{traffic: traffic}
	for class := range r.byStatus {
		r.byStatus[class] = sync.OnceValue(func() prometheus.Observer {
			return httpRequests.WithLabelValues(name, strconv.Itoa(class)+"xx")
		})
	}
	return r
}

// Answered records a request that was taken up at start.
func (r *Route) Answered(status int, start Instant) {
	took := time.Duration(Now() - start)
	r.byStatus[status/100]().Observe(took.Seconds())
	if r.traffic != Other {
		totals.calls[r.traffic].Add(1)
		observeLatency(took)
	}
}

// Command counts one command of the Redis port.
type Command struct {
	traffic Traffic
	counter func() prometheus.Counter
}

// NewCommand returns the meter of a command.
func NewCommand(name string, traffic Traffic) *Command {
	return &Command{traffic, sync.OnceValue(func() prometheus.Counter { return redisCommands.WithLabelValues(name) })}
}

// Received counts n calls.
func (c *Command) Received(n int) {
	c.counter().Add(float64(n))
	totals.calls[c.traffic].Add(uint64(n))
}

// BatchRan records a batch of Redis commands that was taken up at start.
func BatchRan(start Instant) {
	took := time.Duration(Now() - start)
	redisBatches.Observe(took.Seconds())
	observeLatency(took)
}
