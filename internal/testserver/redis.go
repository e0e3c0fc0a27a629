package testserver

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/url"
	"strings"

	"github.com/redis/go-redis/v9"
)

const redisReady = "Ready to accept connections"

// RedisServer is one Redis or Valkey process.
type RedisServer struct {
	*Process
	// User, Password, TLS and CAFile are set on a Secured server.
	User, Password string
	TLS            *tls.Config
	CAFile         string
}

// Standalone is one server with default settings, changed by args such as "--appendonly", "yes".
func Standalone(flavour Flavour, args ...string) Recipe[*RedisServer] {
	return Recipe[*RedisServer]{fmt.Sprintf("standalone %q", args), flavour, func(program string) (*RedisServer, error) {
		return startRedis(program, args...)
	}}
}

func startRedis(program string, args ...string) (*RedisServer, error) {
	p, err := startProcess(func(p *Process) error {
		p.Command = append(redisCommand(program, "--port", portOf(p.Addr)), args...)
		p.Ready = p.logged(redisReady)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &RedisServer{Process: p}, nil
}

func redisCommand(program string, args ...string) []string {
	// A replica need not wait five seconds in case others join its first sync.
	return append([]string{program, "--bind", loopback, "--repl-diskless-sync-delay", "0"}, args...)
}

// URL returns the server's address with its scheme and credentials.
func (s *RedisServer) URL() string {
	if s.TLS == nil {
		return "redis://" + s.Addr
	}
	return (&url.URL{Scheme: "rediss", User: url.UserPassword(s.User, s.Password), Host: s.Addr}).String()
}

// Do runs one command on a connection of its own, and returns the RESP2 reply.
func (s *RedisServer) Do(args ...any) (any, error) {
	client := redis.NewClient(&redis.Options{
		Addr: s.Addr, Username: s.User, Password: s.Password, TLSConfig: s.TLS,
		Protocol: 2, MaxRetries: -1, DialerRetries: 1, ReadTimeout: patience,
	})
	defer client.Close()
	return client.Do(context.Background(), args...).Result()
}

// says reports whether the reply to a command holds text.
func (s *RedisServer) says(text string, command ...any) bool {
	reply, err := s.Do(command...)
	return err == nil && strings.Contains(fmt.Sprint(reply), text)
}

func (s *RedisServer) awaitSync() error {
	return await("a replica to sync", func() bool { return s.says("master_link_status:up", "INFO", "replication") })
}

func closeAll(servers ...*RedisServer) {
	for _, s := range servers {
		if s != nil {
			s.Close()
		}
	}
}
