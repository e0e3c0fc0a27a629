package resp

import (
	"errors"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/laurel/laurel/internal/gate"
	"github.com/laurel/laurel/internal/limit"
)

// stall is how long a write blocks before the client counts as not reading.
const stall = 20 * time.Millisecond

var longAgo = time.Unix(1, 0)

// link is a client's socket, beneath TLS if there is any.
//
// Replies are not queued for a slow reader: the connection stops running
// commands until they are sent. But many clients write a whole pipeline before
// they read, and both sides would then wait for ever. So while a write is
// stalled the link takes in what the client sends, up to a limit.
type link struct {
	*gate.Conn
	budget *gate.Budget
	// eviction closes the link of a client that shows no key. It is nil once one has.
	eviction *time.Timer
	// draining says that the server takes no more input.
	draining atomic.Bool
	// backlog is what arrived during a stalled write.
	backlog []byte
}

func newLink(socket *gate.Conn, budget *gate.Budget) *link {
	l := &link{Conn: socket, budget: budget}
	l.eviction = time.AfterFunc(limit.StrangerTime, socket.Cut)
	_ = l.SetWriteDeadline(longAgo) // an error here comes again from the first write
	return l
}

// trust lifts the limits on a stranger.
func (l *link) trust() {
	if l.eviction != nil {
		l.eviction.Stop()
		l.eviction = nil
	}
}

// drain ends the present Read and all later ones.
func (l *link) drain() {
	l.draining.Store(true)
	_ = l.SetReadDeadline(longAgo) // fails only if the link is closed already
}

func (l *link) Read(p []byte) (int, error) {
	if l.draining.Load() {
		return 0, net.ErrClosed
	}
	if len(l.backlog) == 0 {
		l.backlog = nil
		l.Held.Release()
		return l.Conn.Read(p)
	}
	n := copy(p, l.backlog)
	l.backlog = l.backlog[n:]
	return n, nil
}

// Write sets a deadline only when the last one has passed, since that costs more than a small reply does.
func (l *link) Write(p []byte) (int, error) {
	sent, err := l.Conn.Write(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		sent, err = l.resume(p, sent, stall)
	}
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return sent, err
	}

	var reader sync.WaitGroup
	if l.eviction == nil {
		reader.Go(l.readAhead)
	}
	for before := -1; sent > before && errors.Is(err, os.ErrDeadlineExceeded); {
		before = sent
		sent, err = l.resume(p, sent, limit.UnreadTime)
	}
	stopped := l.SetDeadline(longAgo)
	reader.Wait()
	return sent, errors.Join(err, stopped, l.SetReadDeadline(time.Time{}))
}

func (l *link) resume(p []byte, sent int, patience time.Duration) (int, error) {
	if err := l.SetWriteDeadline(time.Now().Add(patience)); err != nil {
		return sent, err
	}
	n, err := l.Conn.Write(p[sent:])
	return sent + n, err
}

// readAhead ends at any error. One that lasts comes again from Read.
func (l *link) readAhead() {
	for len(l.backlog) < limit.UnreadBytes && l.Held.Hold(l.budget, cap(l.backlog)) {
		l.backlog = slices.Grow(l.backlog, smallInput)
		n, err := l.Conn.Read(l.backlog[len(l.backlog):cap(l.backlog)])
		if l.backlog = l.backlog[:len(l.backlog)+n]; err != nil {
			return
		}
	}
}
