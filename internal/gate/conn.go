package gate

import (
	"crypto/tls"
	"io"
	"net"
	"net/netip"
	"sync/atomic"
	"time"
)

const lingerTime = 2 * time.Second

// Conn is a connection that has passed a Gate. Apart from Close and Cut, its methods are for the goroutine that serves it.
type Conn struct {
	*net.TCPConn
	gate *Gate
	// Held is the memory that waits on this client. Whoever serves it releases that.
	Held Share

	lastUsed atomic.Int64
	// keyed says that its last request had a key, and busy that this is still being served.
	keyed, busy atomic.Bool
	linger      atomic.Bool
}

// Of returns the Conn beneath a connection that may have TLS, or nil if it has passed no gate.
func Of(socket net.Conn) *Conn {
	if secured, ok := socket.(*tls.Conn); ok {
		socket = secured.NetConn()
	}
	c, _ := socket.(*Conn)
	return c
}

// Peer returns the client's address.
func (c *Conn) Peer() netip.Addr {
	addr, _ := c.RemoteAddr().(*net.TCPAddr)
	return addr.AddrPort().Addr()
}

// Begin notes a request. One with a key keeps its place until End.
func (c *Conn) Begin(keyed bool) {
	c.lastUsed.Store(c.gate.arrivals.Load())
	c.keyed.Store(keyed)
	c.busy.Store(keyed)
}

// End notes that a request has been answered.
func (c *Conn) End() { c.busy.Store(false) }

// Linger has Close wait for the client to stop sending. Closing with input unread
// resets the connection, and the client would lose the refusal that explains why.
func (c *Conn) Linger() { c.linger.Store(true) }

// Cut ends the connection at once. Whoever serves it gets an error, and then calls Close.
func (c *Conn) Cut() { _ = c.TCPConn.Close() } // it fails only if it is closed already

// Close gives up the connection's place.
func (c *Conn) Close() error {
	c.End()
	if c.linger.Load() && c.CloseWrite() == nil && c.SetReadDeadline(time.Now().Add(lingerTime)) == nil {
		_, _ = io.Copy(io.Discard, c.TCPConn) // however this ends, the connection is done with
	}
	c.gate.mu.Lock()
	delete(c.gate.conns, c)
	c.gate.mu.Unlock()
	return c.TCPConn.Close()
}
