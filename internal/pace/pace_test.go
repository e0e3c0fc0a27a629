package pace

import (
	"testing"
	"time"
)

func TestRestFollowsTheLoad(t *testing.T) {
	const ms = time.Millisecond
	for _, test := range []struct {
		worked   time.Duration
		requests int64
		cores    int
		want     time.Duration
	}{{ms, 0, 2, 0}, {ms, 10, 1, ms}, {ms, 100, 2, 4 * ms}, {ms, 100, 11, ms}, {time.Second, 1e6, 2, maxRest}} {
		if got := rest(test.worked, test.requests, test.cores); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}
