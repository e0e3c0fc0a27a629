package server

import (
	"fmt"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/resp"
	"github.com/laurel/laurel/internal/service"
)

// DefaultRESPAddr is where the command line puts the Redis port.
const DefaultRESPAddr = "127.0.0.1:7379"

func (s *Server) listenRESP(svc *service.Service) (*resp.Server, error) {
	c := &s.config
	opts := resp.Options{TLS: s.tls, Gate: s.gate, ProfilePrefixes: c.ProfilePrefixes, Logger: c.Logger}
	if c.Clustered() {
		opts.MaxChanges = limit.ClusterRows
	}
	door, err := resp.Listen(c.RESPAddr, svc, opts)
	if err != nil {
		return nil, fmt.Errorf("cannot open the Redis port: %w", err)
	}
	return door, nil
}

// RESPAddr returns the address of the Redis port, or "" if it is off.
func (s *Server) RESPAddr() string {
	if s.resp == nil {
		return ""
	}
	return s.resp.Addr()
}
