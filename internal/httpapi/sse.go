package httpapi

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"github.com/valyala/bytebufferpool"

	"github.com/laurel/laurel/internal/gate"
	"github.com/laurel/laurel/internal/live"
	"github.com/laurel/laurel/internal/metrics"
)

const (
	// defaultHeartbeat is shorter than the time after which common proxies close a quiet connection.
	defaultHeartbeat = 15 * time.Second
	// farewell is how long a viewer may take to read the end of a stream.
	farewell = 2 * time.Second
	// backlogBytes bounds the old events that the kernel holds for a slow viewer. It would grow to megabytes.
	backlogBytes = 64 << 10
)

// sendEvents replies with a viewer's updates as server-sent events, and closes the viewer afterwards.
func (r *request) sendEvents(viewer *live.Viewer) {
	s, socket := r.server, r.http.Conn()
	r.sendStream("a stream", "text/event-stream", viewer, func(w io.Writer) error {
		tend(socket, viewer)
		err := s.writeEvents(w, viewer)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			metrics.StalledViewers.Inc()
		}
		return nil // a viewer's leaving is the usual end of a stream
	})
	r.http.Response.Header.Set("X-Accel-Buffering", "no")
	r.http.SetConnectionClose()
}

// tend ties a viewer and its connection together, so that neither outlives the other for long.
func tend(socket net.Conn, viewer *live.Viewer) {
	if tcp := gate.Of(socket); tcp != nil {
		_ = tcp.SetWriteBuffer(backlogBytes) // if the connection is broken, the first write says so
		context.AfterFunc(viewer.Context(), func() { time.AfterFunc(farewell, tcp.Cut) })
	}
	_ = socket.SetReadDeadline(time.Time{})
	go func() {
		// A viewer has nothing to say, so a read returns only when they have gone.
		_, _ = socket.Read(make([]byte, 1))
		_ = viewer.Close()
	}()
}

func (s *Server) writeEvents(w io.Writer, viewer *live.Viewer) error {
	heartbeat := time.NewTicker(s.opts.Heartbeat)
	defer heartbeat.Stop()
	_, err := io.WriteString(w, "retry: 1000\n\n")
	for ended := viewer.Context().Done(); err == nil; {
		select {
		case <-viewer.News():
			err = writeUpdate(w, viewer.Take())
		case <-heartbeat.C:
			_, err = io.WriteString(w, ":\n\n")
		case <-ended:
			return s.writeEnd(w, context.Cause(viewer.Context()))
		}
	}
	return err
}

func writeUpdate(w io.Writer, u live.Update) error {
	out := bytebufferpool.Get()
	defer bytebufferpool.Put(out)
	switch {
	case len(u.Top) > writeBufferBytes:
		// Viewers share these bytes. A copy would stay for each one that is slow to take it.
		if _, err := io.WriteString(w, "event: top\ndata: "); err != nil {
			return err
		}
		if _, err := w.Write(u.Top); err != nil {
			return err
		}
		out.B = append(out.B, "\n\n"...)
	case u.Top != nil:
		out.B = appendEvent(out.B, "top", u.Top)
	}
	if u.Entry != nil {
		out.B = appendEvent(out.B, "member", u.Entry)
	} else if u.Moved {
		out.B = appendEvent(out.B, "member", []byte("null"))
	}
	if out.Len() == 0 {
		return nil
	}
	_, err := w.Write(out.B)
	return err
}

func (s *Server) writeEnd(w io.Writer, cause error) error {
	why, told := reasonOf(cause)
	if errors.Is(cause, context.Canceled) {
		return nil
	} else if !told {
		s.opts.Logger.Error("a stream failed", "error", cause)
	}
	data, err := json.Marshal(why)
	if err == nil {
		_, err = w.Write(appendEvent(nil, "end", data))
	}
	return err
}

// appendEvent takes data of one line, which JSON is here: meta and profiles are stored compact.
func appendEvent(dst []byte, name string, data []byte) []byte {
	dst = append(append(append(dst, "event: "...), name...), "\ndata: "...)
	return append(append(dst, data...), "\n\n"...)
}
