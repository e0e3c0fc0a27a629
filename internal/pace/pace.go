// Package pace has long work, such as a checkpoint or a closing, give way to
// requests. Go has no priorities, and on a small machine one busy goroutine
// makes them queue for tens of milliseconds. Without requests the work never waits.
package pace

import (
	"runtime"
	"sync/atomic"
	"time"
)

const (
	stint = 500 * time.Microsecond
	// Each request that came in since the last rest began earns the next one this much, on two cores.
	restPerRequest = 100 * time.Microsecond
	// maxRestFactor leaves the work a fifth of a core however busy the server is.
	maxRestFactor = 4
	maxRest       = 20 * time.Millisecond
)

// resting counts the pieces of work that are waiting, which share that fifth.
var requests, resting atomic.Int64

// Request counts a request, or a pipeline of commands.
func Request() { requests.Add(1) }

// Pacer paces one piece of work. Its zero value is ready.
type Pacer struct {
	resumed time.Time
	seen    int64
}

// Step is called often by the work, which holds no lock that requests need.
func (p *Pacer) Step() {
	worked := time.Since(p.resumed)
	if worked < stint {
		return
	}
	seen := requests.Load()
	if !p.resumed.IsZero() {
		time.Sleep(rest(worked*time.Duration(resting.Add(1)), seen-p.seen, runtime.GOMAXPROCS(0)))
		resting.Add(-1)
	}
	p.resumed, p.seen = time.Now(), seen
}

func rest(worked time.Duration, requests int64, cores int) time.Duration {
	return min(time.Duration(requests)*restPerRequest/time.Duration(max(cores-1, 1)), maxRestFactor*worked, maxRest)
}
