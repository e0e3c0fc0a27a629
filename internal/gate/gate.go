// Package gate bounds what the clients of both doors can take from a server:
// connections, and the memory that waits on their sending or reading.
//
// Strangers, who have shown no key, have a budget of their own and give way
// first, so they cannot crowd out a game's servers.
package gate

import (
	"cmp"
	"errors"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/laurel/laurel/internal/limit"
)

const (
	// reservedFiles are descriptors that connections leave to the store.
	reservedFiles = 1_200
	// sampled is how many idle connections are compared to find one to close.
	sampled = 128
	// strangerWeight makes a stranger's silence count that many times a key holder's.
	strangerWeight = 1_000

	acceptPause = 50 * time.Millisecond
)

// Limits configures a Gate. A zero field takes its default from package limit.
type Limits struct {
	Connections int
	// StrangerBytes and KeyedBytes bound what all HTTP requests of each kind hold, and RedisBytes the Redis port's input, and again its replies.
	StrangerBytes, KeyedBytes, RedisBytes int
}

// Gate holds a server's connections. When it is full, a new one takes the place of one that has long been idle.
type Gate struct {
	Strangers, Keyed, Redis, RedisReplies Budget

	room int
	// arrivals counts connections. It is the clock by which idleness is told, and costs a request no system call.
	arrivals atomic.Int64

	mu    sync.Mutex
	conns map[*Conn]struct{}
}

// New returns an empty Gate. It takes fewer connections than it is asked to if the process may not open as many files.
func New(limits Limits) *Gate {
	files := openFileLimit()
	g := &Gate{conns: make(map[*Conn]struct{})}
	g.room = min(cmp.Or(limits.Connections, limit.Connections), max(files-reservedFiles, files/2))
	g.Strangers.size = int64(cmp.Or(limits.StrangerBytes, limit.StrangersHeldBytes))
	g.Keyed.size = int64(cmp.Or(limits.KeyedBytes, limit.KeyedHeldBytes))
	g.Redis.size = int64(cmp.Or(limits.RedisBytes, limit.RedisHeldBytes))
	g.RedisReplies.size = g.Redis.size
	return g
}

// Room returns how many connections the gate takes.
func (g *Gate) Room() int { return g.room }

// Listen passes the TCP connections of l through the gate, which makes each a *Conn.
// If all places are busy, a new one is sent refusal and closed.
func (g *Gate) Listen(l net.Listener, refusal string, log *slog.Logger) net.Listener {
	return &listener{l, g, refusal, log}
}

type listener struct {
	net.Listener
	gate    *Gate
	refusal string
	log     *slog.Logger
}

// Accept outlasts errors such as a lack of descriptors, which would end a server for good.
func (l *listener) Accept() (net.Conn, error) {
	for {
		socket, err := l.Listener.Accept()
		if failure, ok := errors.AsType[*os.SyscallError](err); ok {
			l.log.Warn("could not accept a client", "error", failure)
			time.Sleep(acceptPause)
			continue
		}
		tcp, ok := socket.(*net.TCPConn)
		if !ok {
			return socket, err
		}
		if c := l.gate.admit(tcp); c != nil {
			return c, nil
		}
		_, _ = tcp.Write([]byte(l.refusal)) // it fits the empty buffer, and is a courtesy
		_ = tcp.Close()
	}
}

func (g *Gate) admit(socket *net.TCPConn) *Conn {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := g.arrivals.Add(1)
	if len(g.conns) >= g.room {
		idlest := g.idlest(now)
		if idlest == nil {
			return nil
		}
		delete(g.conns, idlest)
		idlest.Cut()
	}
	c := &Conn{TCPConn: socket, gate: g}
	c.lastUsed.Store(now)
	g.conns[c] = struct{}{}
	return c
}

// idlest chooses among a sample, as a map is walked from a random place.
func (g *Gate) idlest(now int64) (idlest *Conn) {
	var longest int64
	compared := 0
	for c := range g.conns {
		if c.busy.Load() {
			continue
		}
		idle := now - c.lastUsed.Load()
		if !c.keyed.Load() {
			idle *= strangerWeight
		}
		if idlest == nil || idle > longest {
			idlest, longest = c, idle
		}
		if compared++; compared == sampled {
			break
		}
	}
	return idlest
}
