package live

import (
	"bytes"
	"context"
	"sync"
)

// Update is what a viewer has yet to be shown.
type Update struct {
	// Top is nil if the page is as it was. Its bytes are shared.
	Top []byte
	// Moved says that the member's entry is news. Entry is then nil if the member has none.
	Moved bool
	Entry []byte
}

// Viewer holds only the newest state, so one that falls behind skips to the
// present, and costs no more than one that keeps up.
type Viewer struct {
	page   *page
	source Source
	member string
	ctx    context.Context
	end    context.CancelCauseFunc
	news   chan struct{}

	// top and entry were offered last. Only the page's goroutine uses them.
	top, entry []byte

	mu      sync.Mutex
	pending Update
}

func newViewer(p *page, w Watch) *Viewer {
	v := &Viewer{page: p, source: w.Source, member: w.Member, news: make(chan struct{}, 1)}
	v.ctx, v.end = context.WithCancelCause(p.hub.ctx)
	return v
}

// Context ends when the viewer is closed, or with the reason why it may watch no longer as its cause.
func (v *Viewer) Context() context.Context { return v.ctx }

// News receives when there may be something to Take.
func (v *Viewer) News() <-chan struct{} { return v.news }

// Take returns what has changed since the last call.
func (v *Viewer) Take() (u Update) {
	v.mu.Lock()
	defer v.mu.Unlock()
	u, v.pending = v.pending, Update{}
	return u
}

// Close frees the viewer's place. It may be called again.
func (v *Viewer) Close() error {
	v.end(nil)
	v.page.hub.leave(v)
	return nil
}

// offer never waits for the viewer. It reports whether there was news.
func (v *Viewer) offer(top, entry []byte) bool {
	changed := !bytes.Equal(top, v.top)
	moved := v.member != "" && (v.top == nil || !bytes.Equal(entry, v.entry))
	if !changed && !moved {
		return false
	}
	v.top, v.entry = top, entry

	v.mu.Lock()
	if changed {
		v.pending.Top = top
	}
	if moved {
		v.pending.Moved, v.pending.Entry = true, entry
	}
	v.mu.Unlock()
	select {
	case v.news <- struct{}{}:
	default:
	}
	return true
}
