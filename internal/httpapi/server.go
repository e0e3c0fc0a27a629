// Package httpapi is the HTTP door: it decodes a request, calls the service
// and encodes the answer. The files in openapi/ describe it.
package httpapi

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/gate"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/live"
	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/pace"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/service"
)

const (
	headerBytes = 16 << 10
	// writeBufferBytes lets a page of 100 entries leave in one system call.
	writeBufferBytes = 16 << 10

	defaultStallTimeout = 30 * time.Second
	// idleTimeout is longer than that of common load balancers, which must be the side that closes.
	idleTimeout = 15 * time.Minute
)

// Options configures a Server. The zero value is usable.
type Options struct {
	Version string
	// StallTimeout is how long a client may take over a request's headers, a
	// reply, or the next part of a large body or an export.
	StallTimeout time.Duration
	// MaxViewers bounds the open streams, and Heartbeat is how often a quiet one shows that it is alive.
	MaxViewers int
	Heartbeat  time.Duration
	Logger     *slog.Logger

	// TLS, if set, is required of every client.
	TLS *tls.Config
	// Gate may be shared with the other door.
	Gate *gate.Gate
	// Origins are those whose pages may call any route, and ClientIPHeader is where a proxy gives the client's address.
	Origins        []string
	ClientIPHeader string
}

// Server answers HTTP requests. Until it has a service it is alive but not ready.
type Server struct {
	opts    Options
	http    fasthttp.Server
	service atomic.Pointer[service.Service]
	viewers *live.Hub

	// ctx outlives the start of a shutdown, so that requests in flight finish.
	ctx     context.Context
	abandon context.CancelFunc
}

// New returns a server that is not yet listening.
func New(opts Options) *Server {
	opts.StallTimeout = cmp.Or(opts.StallTimeout, defaultStallTimeout)
	opts.Logger = cmp.Or(opts.Logger, slog.Default())
	opts.Heartbeat = cmp.Or(opts.Heartbeat, defaultHeartbeat)
	if opts.Gate == nil {
		opts.Gate = gate.New(gate.Limits{})
	}
	// Viewers stay for hours, so they get at most half of the connections.
	s := &Server{opts: opts, viewers: live.NewHub(min(cmp.Or(opts.MaxViewers, limit.Viewers), opts.Gate.Room()/2))}
	s.ctx, s.abandon = context.WithCancel(context.Background())
	s.http = fasthttp.Server{
		Handler:      s.handle,
		ErrorHandler: refuseMalformed,
		ConnState:    noteState,
		Logger:       slog.NewLogLogger(opts.Logger.Handler(), slog.LevelDebug),

		ReadTimeout:     opts.StallTimeout,
		WriteTimeout:    opts.StallTimeout,
		IdleTimeout:     idleTimeout,
		ReadBufferSize:  headerBytes,
		WriteBufferSize: writeBufferBytes,
		// A body is read only once its caller and route are known.
		StreamRequestBody:            true,
		MaxRequestBodySize:           limit.BodyBytes,
		DisablePreParseMultipartForm: true,

		CloseOnShutdown:       true,
		LazyRequestTime:       true,
		SecureErrorLogMessage: true,
		NoDefaultServerHeader: true,
		NoDefaultContentType:  true,
	}
	return s
}

// Attach gives the server the service that it answers from.
func (s *Server) Attach(svc *service.Service) { s.service.Store(svc) }

// Serve accepts connections until the listener is closed.
func (s *Server) Serve(l net.Listener) error {
	if s.opts.TLS != nil {
		return s.http.Serve(tls.NewListener(s.opts.Gate.Listen(l, "", s.opts.Logger), s.opts.TLS))
	}
	return s.http.Serve(s.opts.Gate.Listen(l, noRoom, s.opts.Logger))
}

// Shutdown stops listening and waits for the requests in flight, or abandons them when ctx ends.
func (s *Server) Shutdown(ctx context.Context) error {
	defer s.abandon()
	s.viewers.Close()
	return s.http.ShutdownWithContext(ctx)
}

func (s *Server) handle(c *fasthttp.RequestCtx) {
	r, start := acquireRequest(s, c), metrics.Now()
	defer func() {
		// After a panic the request's buffers may still be in use, so they are not pooled.
		if cause := recover(); cause != nil {
			r.refuse(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	route, err := s.dispatch(r)
	if err != nil {
		r.refuse(err)
	}
	r.share(route)
	if r.bodyUnread() {
		lingerOnClose(c)
	}
	pace.Request()
	r.meter.Answered(c.Response.StatusCode(), start)
	r.release()
}

var (
	errStarting = problem.New(problem.Unavailable, "the server is still loading its data: try again shortly")
	errNotReady = problem.New(problem.Unavailable, "the store cannot take writes or answer exactly: the server's log has the cause")
)

// dispatch answers a request, and returns its route if it has one.
func (s *Server) dispatch(r *request) (*route, error) {
	path := r.http.URI().PathOriginal()
	if r.http.IsOptions() && r.preflight(path) {
		return nil, nil
	}
	route, err := r.match(r.http.Method(), path)
	if err == nil {
		err = s.answer(r, route)
	} else if r.servePage(string(path)) {
		return nil, nil
	}
	if err == nil {
		err = r.holdReply(route)
	}
	return route, err
}

func (s *Server) answer(r *request, route *route) (err error) {
	r.service, r.meter = s.service.Load(), route.meter
	if route.unguarded {
		return route.serve(r)
	}
	if r.service == nil {
		return errStarting
	}
	if err := r.admit(route); err != nil {
		return err
	}
	if err := r.query.parse(r.http.URI().QueryString(), route.parameters); err != nil {
		return err
	}
	if err = route.serve(r); err == nil && route.role == access.Anonymous && route.method == http.MethodGet {
		r.tagReply()
	}
	return err
}
