package server

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	leastHeadroomBytes   = 32 << 20
	leastHeadroomPercent = 8
	// Each collection scans the stack of every connection, so many of them call for fewer collections.
	headroomPerGoroutine = 32 << 10
	// The runtime applies the percentage to at least this much heap.
	runtimeHeapFloorBytes = 4 << 20

	// A process is quiet while it allocates less than quietBytes in a quietInterval.
	quietInterval = 5 * time.Second
	quietBytes    = 256 << 10
)

// LimitGarbage keeps this process's garbage small beside its data, unless GOGC
// or GOMEMLIMIT is set. By default the heap may double between collections.
// The tables hold no pointers, so collecting more often costs little.
func LimitGarbage() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		retune(struct{}{})
		go releaseWhenQuiet()
	}
}

// releaseWhenQuiet returns the garbage of a burst, such as an import, to the
// system once that is over. A process that allocates nothing would keep it for minutes.
func releaseWhenQuiet() {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var lastTick, lastRelease uint64
	for range time.Tick(quietInterval) {
		metrics.Read(allocated)
		total := allocated[0].Value.Uint64()
		if total-lastTick < quietBytes && total-lastRelease > leastHeadroomBytes {
			debug.FreeOSMemory()
			lastRelease = total
		}
		lastTick = total
	}
}

// retune runs again after each collection, which finds the object that it leaves behind.
func retune(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(headroomPercent(live[0].Value.Uint64(), runtime.NumGoroutine()))
	runtime.AddCleanup(new(*byte), retune, struct{}{})
}

func headroomPercent(liveBytes uint64, goroutines int) int {
	liveBytes = max(liveBytes, runtimeHeapFloorBytes)
	return max(leastHeadroomPercent, int(100*leastHeadroomBytes/liveBytes)) + int(100*headroomPerGoroutine*uint64(goroutines)/liveBytes)
}
