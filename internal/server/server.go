// Package server assembles a running Laurel: a store, the service on it and the doors to that.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/backup"
	"github.com/laurel/laurel/internal/gate"
	"github.com/laurel/laurel/internal/httpapi"
	"github.com/laurel/laurel/internal/kafka"
	"github.com/laurel/laurel/internal/resp"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster"
	"github.com/laurel/laurel/internal/store/embedded"
)

// The defaults of Config.
const (
	DefaultDataDir  = "laurel-data"
	DefaultHTTPAddr = "127.0.0.1:7380"
)

// Config says what to run. The zero value is the embedded store with its defaults.
type Config struct {
	DataDir string
	// HTTPAddr is a host and a port. Port 0 picks a free one.
	HTTPAddr string
	// AdminKey, if empty, is read from DataDir, where the first start stores a new one.
	// A cluster has no directory, so its nodes must be given the key.
	AdminKey string

	// CertFile and KeyFile, together, make both ports require TLS.
	CertFile, KeyFile string
	// Origins are those whose pages may send keys and tokens, and ClientIPHeader is where a proxy gives the client's address.
	Origins        []string
	ClientIPHeader string
	Rates          access.Rates
	Gate           gate.Limits

	// RESPAddr is where Redis clients connect. If it is empty, that port is off.
	RESPAddr string
	// ProfilePrefixes are cut from a key on the Redis port to leave a player's id.
	ProfilePrefixes []string

	// RedisURL and MySQLDSN, together, make the server one node of a cluster.
	RedisURL, MySQLDSN string
	// KeyPrefix starts the cluster's keys in Redis.
	KeyPrefix string

	// Kafka, if it is enabled, makes the server a consumer of events.
	Kafka kafka.Config

	// Prepare, if set, is the only caller until it returns: the server is not
	// ready and its Redis port is closed. An error from it stops the start.
	Prepare func(ctx context.Context, self *client.Client) error

	// RequestTTL is how long request ids are remembered.
	RequestTTL time.Duration
	// MaxViewers bounds the open streams.
	MaxViewers int
	// Version is what the server says it is.
	Version string
	Now     func() time.Time
	Logger  *slog.Logger
}

// Clustered reports whether c names a cluster, in place of the embedded store.
func (c *Config) Clustered() bool { return c.RedisURL != "" || c.MySQLDSN != "" }

// Server is a running Laurel.
type Server struct {
	config   Config
	listener net.Listener
	tls      *tls.Config
	gate     *gate.Gate
	http     *httpapi.Server
	resp     *resp.Server
	store    store.Store

	background     sync.WaitGroup
	stopBackground context.CancelFunc
	shutdown       sync.Once
	shutdownErr    error
}

// Start returns once the server is ready. It listens first, so that health
// checks are answered while the data loads. ctx bounds only the start.
func Start(ctx context.Context, config Config) (*Server, error) {
	var err error
	if config.AdminKey, err = usableKey(config.AdminKey); err != nil {
		return nil, err
	}
	if config.Clustered() && config.AdminKey == "" {
		return nil, errors.New("a cluster has no directory to keep an admin key in: give every node the same one as LAUREL_ADMIN_KEY")
	}
	if min(config.Rates.Anonymous, config.Rates.Player, config.Gate.Connections) < 0 {
		return nil, errors.New("a rate or a number of connections cannot be negative")
	}
	secured, err := loadTLS(&config)
	if err = cmp.Or(err, httpapi.CheckOrigins(config.Origins)); err != nil {
		return nil, err
	}
	config.DataDir = cmp.Or(config.DataDir, DefaultDataDir)
	config.Logger = cmp.Or(config.Logger, slog.Default())
	var consumer *kafka.Consumer
	if config.Kafka.Enabled() {
		if consumer, err = kafka.New(config.Kafka, kafka.Options{Now: config.Now, Logger: config.Logger}); err != nil {
			return nil, err
		}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(config.HTTPAddr, DefaultHTTPAddr))
	if err != nil {
		return nil, fmt.Errorf("cannot serve HTTP, so choose another address: %w", err)
	}
	running, stop := context.WithCancel(context.Background())
	s := &Server{
		config:         config,
		listener:       listener,
		tls:            secured,
		gate:           gate.New(config.Gate),
		stopBackground: stop,
	}
	s.http = httpapi.New(httpapi.Options{
		Version: config.Version, MaxViewers: config.MaxViewers, Logger: config.Logger,
		TLS: secured, Gate: s.gate, Origins: config.Origins, ClientIPHeader: config.ClientIPHeader,
	})
	if room := s.gate.Room(); room < config.Gate.Connections {
		config.Logger.Info("the limit on open files lowers that on connections", "connections", room)
	}
	s.background.Go(func() {
		if err := s.http.Serve(listener); err != nil {
			config.Logger.Error("HTTP has stopped", "error", err)
		}
	})

	svc, err := s.openService(ctx)
	if err == nil && consumer != nil {
		err = consumer.Attach(ctx, svc)
	}
	if err == nil && config.Prepare != nil {
		err = s.prepare(ctx, svc)
	}
	if err == nil && config.RESPAddr != "" {
		s.resp, err = s.listenRESP(svc)
	}
	if err != nil {
		return nil, errors.Join(err, s.Shutdown(context.WithoutCancel(ctx)))
	}
	s.http.Attach(svc)
	s.background.Go(func() { svc.Housekeep(running) })
	if consumer != nil {
		s.background.Go(func() { consumer.Run(running) })
	}
	return s, nil
}

// OpenStore opens the store that c names.
func OpenStore(ctx context.Context, c Config) (st store.Store, err error) {
	switch {
	case !c.Clustered():
		st, err = embedded.Open(c.DataDir, embedded.Options{Logger: c.Logger})
	case c.RedisURL == "" || c.MySQLDSN == "":
		err = errors.New("a cluster needs both Redis and MySQL: give both, or neither for the embedded store")
	default:
		st, err = cluster.Open(ctx, cluster.Options{RedisURL: c.RedisURL, MySQLDSN: c.MySQLDSN, KeyPrefix: c.KeyPrefix, Logger: c.Logger})
	}
	if err != nil {
		return nil, err
	}
	return st, nil
}

func (s *Server) openService(ctx context.Context) (*service.Service, error) {
	c := &s.config
	st, err := OpenStore(ctx, *c)
	if err != nil {
		return nil, err
	}
	s.store = st
	if err := backup.CheckFinished(ctx, st); err != nil {
		return nil, err
	}
	// The store's lock is held by now, so no other process can be making a key too.
	if c.AdminKey == "" {
		if c.AdminKey, err = ensureAdminKey(c.DataDir); err != nil {
			return nil, err
		}
	}
	return service.New(s.store, service.Options{AdminKey: c.AdminKey, Rates: c.Rates, RequestTTL: c.RequestTTL, Now: c.Now, Logger: c.Logger})
}

// URL returns the address at which a client on this machine reaches the HTTP API.
func (s *Server) URL() string {
	addr := *s.listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	if s.tls != nil {
		return "https://" + addr.String()
	}
	return "http://" + addr.String()
}

// AdminKey returns the key that the server was given or has stored.
func (s *Server) AdminKey() string { return s.config.AdminKey }

// Shutdown lets the requests in flight finish, for as long as ctx lasts, and
// closes the store. Later calls return the result of the first.
func (s *Server) Shutdown(ctx context.Context) error {
	s.shutdown.Do(func() {
		var respErr error
		if s.resp != nil {
			s.background.Go(func() { respErr = s.resp.Shutdown(ctx) })
		}
		if err := s.http.Shutdown(ctx); err != nil {
			s.shutdownErr = fmt.Errorf("HTTP requests were still in flight and are cut off, but no acknowledged write is lost: %w", err)
		}
		_ = s.listener.Close() // closed already, unless Serve had yet to begin
		s.stopBackground()
		s.background.Wait()
		if s.store != nil {
			s.shutdownErr = errors.Join(s.shutdownErr, respErr, s.store.Close())
		}
	})
	return s.shutdownErr
}
