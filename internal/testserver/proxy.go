package testserver

import (
	"bytes"
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// lossInterval lets most requests through, so that work goes on between losses.
const lossInterval = 5

// Proxy passes connections on to a server, and can lose replies.
type Proxy struct {
	Addr string

	mu         sync.Mutex
	marker     []byte
	seen, left int
}

// NewProxy stands in front of the server at addr until the test ends.
func NewProxy(t testing.TB, addr string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	p := &Proxy{Addr: listener.Addr().String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.relay(client, addr)
		}
	}()
	return p
}

// LoseReplies picks n of the coming requests that hold marker, and returns once
// it has. Each reaches the server, and its connection is cut in place of the reply.
func (p *Proxy) LoseReplies(marker string, n int) error {
	p.mu.Lock()
	p.marker, p.left = []byte(marker), n
	p.mu.Unlock()
	return await("requests with "+marker, func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.left == 0
	})
}

func (p *Proxy) picks(request []byte) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.left == 0 || !bytes.Contains(request, p.marker) {
		return false
	}
	if p.seen++; p.seen%lossInterval != 0 {
		return false
	}
	p.left--
	return true
}

func (p *Proxy) relay(client net.Conn, addr string) {
	server, err := net.Dial("tcp", addr)
	if err != nil {
		_ = client.Close()
		return
	}
	var picked atomic.Bool
	go forward(client, server, func([]byte) bool { return !picked.Load() })
	forward(server, client, func(request []byte) bool {
		if p.picks(request) {
			picked.Store(true)
		}
		return true
	})
}

// forward copies until a side fails or allow refuses, and then closes both.
func forward(to, from net.Conn, allow func([]byte) bool) {
	defer to.Close()
	defer from.Close()
	for buffer := make([]byte, 64<<10); ; {
		n, err := from.Read(buffer)
		if err != nil || !allow(buffer[:n]) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
