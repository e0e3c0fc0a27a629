package live

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/laurel/laurel/internal/problem"
)

// counter is a page whose top, like each member's entry, is the number of times that it has been read.
type counter struct {
	mu             sync.Mutex
	reads, members int
	err            error
}

func (*counter) Check() error { return nil }

func (c *counter) Read(_ context.Context, members []string) ([]byte, map[string][]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reads, c.members = c.reads+1, len(members)
	top, entries := []byte(strconv.Itoa(c.reads)), map[string][]byte{}
	for _, member := range members {
		entries[member] = top
	}
	return top, entries, c.err
}

func (c *counter) fail(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.err = err
}

func withHub(t *testing.T, places int, test func(t *testing.T, h *Hub, join func(Watch) *Viewer)) {
	synctest.Test(t, func(t *testing.T) {
		h := NewHub(places)
		defer h.Close()
		test(t, h, func(w Watch) *Viewer {
			v, err := h.Join(w)
			if err != nil {
				t.Fatal(err)
			}
			return v
		})
	})
}

func TestViewersShareReadsAndSkipToThePresent(t *testing.T) {
	withHub(t, 1000, func(t *testing.T, _ *Hub, join func(Watch) *Viewer) {
		var c counter
		var viewers []*Viewer
		for i := range 500 {
			viewers = append(viewers, join(Watch{Page: 1, Source: &c, Member: fmt.Sprint("m", i)}))
		}
		time.Sleep(10*pace + pace/2)
		for _, v := range viewers {
			if u := v.Take(); string(u.Top) != "11" || string(u.Entry) != "11" || v.Take().Top != nil {
				t.Fatalf("after 11 reads, a viewer has %s and %s", u.Top, u.Entry)
			}
			v.Close()
		}
		time.Sleep(10 * pace)
		if c.fail(nil); c.reads != 11 || c.members != len(viewers) {
			t.Errorf("%d reads, the last of %d members", c.reads, c.members)
		}
	})
}

func TestManyPagesAreReadLessOften(t *testing.T) {
	withHub(t, 3000, func(t *testing.T, h *Hub, join func(Watch) *Viewer) {
		var c counter
		for i := range 2000 {
			join(Watch{Page: i, Source: &c})
		}
		time.Sleep(4 * time.Second)
		if h.Close(); c.reads < 18_000 || c.reads > 24_000 {
			t.Errorf("%d reads in 4 seconds", c.reads)
		}
	})
}

// slow is a counter whose first reads each take a second.
type slow struct {
	counter
	slowReads int
}

func (s *slow) Read(ctx context.Context, members []string) ([]byte, map[string][]byte, error) {
	if s.slowReads--; s.slowReads >= 0 {
		time.Sleep(time.Second)
	}
	return s.counter.Read(ctx, members)
}

func TestOnlyAPageThatStaysSlowRests(t *testing.T) {
	withHub(t, 2, func(t *testing.T, _ *Hub, join func(Watch) *Viewer) {
		once, always := join(Watch{Page: 1, Source: &slow{slowReads: 1}}), join(Watch{Page: 2, Source: &slow{slowReads: 100}})
		time.Sleep(time.Second + pace/2)
		if reads := string(once.Take().Top); reads != "2" {
			t.Errorf("%s reads just after one that was slow", reads)
		}
		time.Sleep(10 * time.Second)
		if reads := string(always.Take().Top); reads != "4" {
			t.Errorf("%s reads of a second each in 11 seconds", reads)
		}
	})
}

func TestViewersOutlastAShortOutage(t *testing.T) {
	withHub(t, 1, func(t *testing.T, _ *Hub, join func(Watch) *Viewer) {
		var c counter
		v, outage := join(Watch{Source: &c}), problem.New(problem.Unavailable, "down")
		for range 2 {
			c.fail(nil)
			time.Sleep(time.Second)
			c.fail(outage)
			if time.Sleep(patience - time.Second); v.Context().Err() != nil {
				t.Fatal("the viewer was ended early")
			}
		}
		if time.Sleep(2 * time.Second); !errors.Is(context.Cause(v.Context()), outage) {
			t.Errorf("after a long outage: %v", context.Cause(v.Context()))
		}
	})
}

func TestTheLastPlacesAreForTheTrusted(t *testing.T) {
	withHub(t, 10, func(t *testing.T, h *Hub, join func(Watch) *Viewer) {
		stranger, trusted := Watch{Source: new(counter)}, Watch{Source: new(counter), Trusted: true}
		for range 9 {
			join(stranger)
		}
		if _, err := h.Join(stranger); err == nil {
			t.Error("a stranger took the last place")
		}
		last := join(trusted)
		if _, err := h.Join(trusted); err == nil {
			t.Error("an eleventh viewer joined")
		}
		last.Close()
		join(trusted)
	})
}
