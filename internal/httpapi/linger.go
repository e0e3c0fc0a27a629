package httpapi

import (
	"io"
	"net"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"
)

const lingerTime = 2 * time.Second

type listener struct{ net.Listener }

func (l listener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if tcp, ok := c.(*net.TCPConn); ok {
		return &conn{TCPConn: tcp}, nil
	}
	return c, err
}

// conn can close gently. Closing with input unread resets the connection, and
// a client that is still sending would lose the refusal that explains why.
type conn struct {
	*net.TCPConn
	linger atomic.Bool
}

// lingerOnClose notes that c's request was answered without being read to its end.
func lingerOnClose(c *fasthttp.RequestCtx) {
	if gentle, ok := c.Conn().(*conn); ok {
		c.SetConnectionClose()
		gentle.linger.Store(true)
	}
}

func (c *conn) Close() error {
	if c.linger.Load() && c.CloseWrite() == nil && c.SetReadDeadline(time.Now().Add(lingerTime)) == nil {
		_, _ = io.Copy(io.Discard, c.TCPConn) // however this ends, the connection is done with
	}
	return c.TCPConn.Close()
}
