package live

import (
	"bytes"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/problem"
)

const (
	// patience is how long viewers are kept while the store cannot answer.
	patience = 5 * time.Second
	// A page spends at most 1/readShare of the time reading, however many members it follows.
	readShare = 4
	// Viewers are woken in waves, so that requests never queue behind thousands of them.
	waveViewers = 100
	wavePause   = time.Millisecond
)

// page is the viewers who see the same, and the goroutine that reads for them.
type page struct {
	hub *Hub
	key any
	// viewers is guarded by the hub's lock.
	viewers map[*Viewer]struct{}

	top      []byte
	answered time.Time
}

func (p *page) run() {
	metrics.StreamPages.Inc()
	defer metrics.StreamPages.Dec()
	p.answered = time.Now()
	for before := time.Duration(0); ; {
		viewers, interval := p.hub.audience(p)
		if len(viewers) == 0 {
			return
		}
		start := time.Now()
		reading := p.refresh(viewers)
		// One slow read is a hiccup of the store's, which a long rest would only prolong.
		interval, before = max(interval, readShare*min(reading, before)), reading
		select {
		case <-time.After(interval - time.Since(start)):
		case <-p.hub.ctx.Done():
		}
	}
}

// refresh reads the page once for its viewers, and returns how long a successful read took.
func (p *page) refresh(viewers []*Viewer) (reading time.Duration) {
	start := time.Now()
	top, entries, err := p.read(viewers)
	if err != nil {
		if problem.CodeOf(err) != problem.Unavailable || time.Since(p.answered) > patience {
			for _, v := range viewers {
				v.end(err)
			}
		}
		return 0
	}
	p.answered = time.Now()

	// An unchanged page keeps its bytes, which then compare equal by their address.
	if !bytes.Equal(top, p.top) {
		p.top = top
	}
	woken := 0
	for _, v := range viewers {
		if v.ctx.Err() != nil || !v.offer(p.top, entries[v.member]) {
			continue
		}
		if woken++; woken%waveViewers == 0 {
			time.Sleep(wavePause)
		}
	}
	return p.answered.Sub(start)
}

// read first ends the viewers who may no longer watch.
func (p *page) read(viewers []*Viewer) (top []byte, entries map[string][]byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	var source Source
	var members []string
	for _, v := range viewers {
		switch err := v.source.Check(); {
		case err == nil:
			if source = v.source; v.member != "" {
				members = append(members, v.member)
			}
		case problem.CodeOf(err) == problem.Unavailable:
			return nil, nil, err // the others would each wait for the store in vain
		default:
			v.end(err)
		}
	}
	if source == nil {
		return nil, nil, nil
	}
	return source.Read(p.hub.ctx, members)
}
