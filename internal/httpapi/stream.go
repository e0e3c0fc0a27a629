package httpapi

import (
	"errors"
	"io"
	"net"
	"net/http"
	"time"
)

// stream is a long reply that fasthttp writes, and then closes, after the
// handler has returned. A failure cuts the connection before the reply's end.
type stream struct {
	io.Closer
	name   string
	write  func(io.Writer) error
	server *Server
	conn   net.Conn
}

// sendStream replies with what write writes, and closes source afterwards.
func (r *request) sendStream(name, contentType string, source io.Closer, write func(io.Writer) error) {
	setHeaders(r.http, http.StatusOK, contentType)
	r.http.SetBodyStream(&stream{Closer: source, name: name, write: write, server: r.server, conn: r.http.Conn()}, chunked)
}

// sendDownload is sendStream for a reply that is cut off when the caller's key ends.
func (r *request) sendDownload(name, contentType string, source io.Closer, write func(io.Writer) error) {
	caller, socket := r.caller, r.conn
	r.sendStream(name, contentType, source, func(w io.Writer) error {
		defer caller.OnEnd(func() { socket.Cut() })()
		return write(w)
	})
}

// SupportsBodyWriteTo has fasthttp call WriteTo in place of Read.
func (*stream) SupportsBodyWriteTo() bool { return true }

func (*stream) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

func (s *stream) WriteTo(w io.Writer) (int64, error) {
	out := streamWriter{stream: s, out: w}
	err := s.write(&out)
	if err != nil {
		s.server.opts.Logger.Warn(s.name+" broke off", "error", err)
	}
	return out.written, err
}

// streamWriter gives each part its own deadline, so only a client that stops reading is cut off.
type streamWriter struct {
	stream  *stream
	out     io.Writer
	written int64
}

func (w *streamWriter) Write(part []byte) (int, error) {
	if err := w.stream.conn.SetWriteDeadline(time.Now().Add(w.stream.server.opts.StallTimeout)); err != nil {
		return 0, err
	}
	n, err := w.out.Write(part)
	w.written += int64(n)
	return n, err
}
