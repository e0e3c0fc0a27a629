// Package resp is the Redis-protocol door. It parses commands, hands them to
// the service's key sessions and encodes the answers as Redis 8 does.
package resp

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"runtime/debug"
	"sync"
	"time"

	"github.com/laurel/laurel/internal/gate"
	"github.com/laurel/laurel/internal/keyspace"
	"github.com/laurel/laurel/internal/service"
)

// Options configures a Server. Only Gate is needed.
type Options struct {
	// TLS, if set, is required of every client.
	TLS *tls.Config
	// ProfilePrefixes are cut from a key to leave a player's id.
	ProfilePrefixes []string
	// MaxChanges, unless 0, is the most rows that a command or MULTI may change.
	MaxChanges int
	// Gate is shared with the other door.
	Gate   *gate.Gate
	Logger *slog.Logger
}

// Server answers Redis clients on one listener.
type Server struct {
	service  *service.Service
	opts     Options
	listener net.Listener
	started  time.Time
	listings keyspace.Listings
	// ctx ends when a shutdown runs out of time.
	ctx     context.Context
	abandon context.CancelFunc
	running sync.WaitGroup

	mu sync.Mutex
	// links is nil once a shutdown has begun.
	links    map[*link]struct{}
	accepted int64
}

// Listen starts to serve at a TCP address.
func Listen(addr string, svc *service.Service, opts Options) (*Server, error) {
	if err := keyspace.CheckPrefixes(opts.ProfilePrefixes); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, err
	}
	noRoom := "-ERR max number of clients reached\r\n"
	if opts.TLS != nil {
		noRoom = ""
	}
	opts.Logger = cmp.Or(opts.Logger, slog.Default())
	listener = opts.Gate.Listen(listener, noRoom, opts.Logger)
	s := &Server{service: svc, opts: opts, listener: listener, started: time.Now(), links: make(map[*link]struct{})}
	s.ctx, s.abandon = context.WithCancel(context.Background())
	s.running.Go(s.accept)
	return s, nil
}

// Addr returns the address that the server listens on.
func (s *Server) Addr() string { return s.listener.Addr().String() }

func (s *Server) accept() {
	for {
		socket, err := s.listener.Accept()
		if err != nil {
			return // the gate outlasts all but a closing
		}
		s.running.Go(func() { s.serve(gate.Of(socket)) })
	}
}

func (s *Server) serve(socket *gate.Conn) {
	c := &conn{server: s, link: newLink(socket, &s.opts.Gate.Redis)}
	if c.stream = c.link; s.opts.TLS != nil {
		c.stream = tls.Server(c.link, s.opts.TLS)
	}
	defer func() {
		if cause := recover(); cause != nil {
			s.opts.Logger.Error("a command on the Redis port panicked", "cause", cause, "stack", string(debug.Stack()))
		}
		_ = c.stream.Close() // the client has had every reply that it will read
		c.link.trust()
		c.link.Held.Release()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.links, c.link)
	}()
	if s.register(c) {
		c.serve()
	}
}

func (s *Server) register(c *conn) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.links == nil {
		return false
	}
	s.accepted++
	s.links[c.link], c.id = struct{}{}, s.accepted
	return true
}

func (s *Server) connections() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.links)
}

// Shutdown answers the commands that have been read and closes every
// connection. When ctx ends it stops waiting for clients and large commands.
func (s *Server) Shutdown(ctx context.Context) error {
	err := s.listener.Close()
	s.mu.Lock()
	links := s.links
	s.links = nil
	s.mu.Unlock()
	for l := range links {
		l.drain()
	}
	stop := context.AfterFunc(ctx, func() {
		s.abandon()
		for l := range links {
			l.Cut()
		}
	})
	s.running.Wait()
	if s.abandon(); !stop() {
		return ctx.Err()
	}
	return err
}
