package server

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestTheHeadroomFollowsTheLiveHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	LimitGarbage()
	for _, test := range []struct{ liveMiB, headroomMiB int64 }{{100, 32}, {1000, 80}, {16, 32}} {
		data := make([]byte, test.liveMiB<<20) // never touched, so it takes no memory
		heap := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}, {Name: "/gc/heap/live:bytes"}}
		for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(10 * time.Millisecond) {
			runtime.GC()
			metrics.Read(heap)
			headroom := int64(heap[0].Value.Uint64()-heap[1].Value.Uint64()) >> 20
			if max(headroom-test.headroomMiB, test.headroomMiB-headroom) <= 4+int64(runtime.NumGoroutine())/32 {
				break
			}
			if time.Now().After(deadline) {
				t.Fatalf("%d MiB of headroom above %d MiB, want about %d", headroom, test.liveMiB, test.headroomMiB)
			}
		}
		runtime.KeepAlive(data)
	}
}
