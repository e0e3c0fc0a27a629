// Package live keeps viewers up to date with a page of standings.
//
// It reads each watched page again and again, and passes on what has changed. Writers
// therefore do no work for viewers, and a change is seen whatever made it: a write on
// any node, a new period, a window's step or a renamed player.
package live

import (
	"context"
	"sync"
	"time"

	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/problem"
)

const (
	// pace is how often a page is read, and so the time over which changes coalesce.
	pace = 100 * time.Millisecond
	// pacePerPage slows all pages once there are many, to 5,000 reads a second in all.
	pacePerPage = 200 * time.Microsecond
)

// Source is one viewer's way to a page. The sources of a page's viewers must read the
// same, because any one of them reads for all.
type Source interface {
	// Check fails once this viewer may no longer watch.
	Check() error
	// Read returns the page, and the entries of those members who have one. It does not reuse their bytes.
	Read(ctx context.Context, members []string) (top []byte, entries map[string][]byte, err error)
}

// Hub holds the viewers of one server.
type Hub struct {
	maxViewers int
	ctx        context.Context
	stop       context.CancelCauseFunc
	running    sync.WaitGroup

	mu      sync.Mutex
	pages   map[any]*page
	viewers int
}

// NewHub returns a hub for up to maxViewers, which the caller closes.
func NewHub(maxViewers int) *Hub {
	h := &Hub{maxViewers: maxViewers, pages: map[any]*page{}}
	h.ctx, h.stop = context.WithCancelCause(context.Background())
	return h
}

var errStopping = problem.New(problem.Unavailable, "the server is stopping: connect again")

// Watch is what a viewer asks for.
type Watch struct {
	// Page is a comparable value that is equal for viewers who see the same.
	Page   any
	Source Source
	// Member is whose entry to follow, if anybody's.
	Member string
	// Trusted viewers may also take the last tenth of the places, so a crowd cannot lock out an operator.
	Trusted bool
}

// Join adds a viewer, which the caller closes. All that it is sent was read after this call.
func (h *Hub) Join(w Watch) (*Viewer, error) {
	places := h.maxViewers
	if !w.Trusted {
		places -= places / 10
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.ctx.Err() != nil:
		return nil, errStopping
	case h.viewers >= places:
		return nil, problem.New(problem.Unavailable, "this server has no room for more than %d viewers: try again later, or poll", places)
	}
	p := h.pages[w.Page]
	if p == nil {
		p = &page{hub: h, key: w.Page, viewers: map[*Viewer]struct{}{}}
		h.pages[w.Page] = p
		h.running.Go(p.run)
	}
	v := newViewer(p, w)
	p.viewers[v] = struct{}{}
	h.viewers++
	metrics.Viewers.Inc()
	return v, nil
}

func (h *Hub) leave(v *Viewer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, present := v.page.viewers[v]; present {
		delete(v.page.viewers, v)
		h.viewers--
		metrics.Viewers.Dec()
	}
}

// audience returns a page's viewers and the time until its next read. A page without any is retired.
func (h *Hub) audience(p *page) (viewers []*Viewer, interval time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	viewers = make([]*Viewer, 0, len(p.viewers))
	for v := range p.viewers {
		if v.ctx.Err() == nil {
			viewers = append(viewers, v)
		}
	}
	if len(viewers) == 0 {
		delete(h.pages, p.key)
	}
	return viewers, max(pace, time.Duration(len(h.pages))*pacePerPage)
}

// Close ends every viewer, and returns when the hub no longer reads.
func (h *Hub) Close() {
	h.mu.Lock()
	h.stop(errStopping)
	h.mu.Unlock()
	h.running.Wait()
}
