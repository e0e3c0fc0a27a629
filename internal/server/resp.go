package server

import (
	"crypto/tls"
	"fmt"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/resp"
	"github.com/laurel/laurel/internal/service"
)

// DefaultRESPAddr is where the command line puts the Redis port.
const DefaultRESPAddr = "127.0.0.1:7379"

func listenRESP(c *Config, svc *service.Service) (*resp.Server, error) {
	opts := resp.Options{ProfilePrefixes: c.ProfilePrefixes, Logger: c.Logger}
	if c.RESPCertFile != "" || c.RESPKeyFile != "" {
		certificate, err := tls.LoadX509KeyPair(c.RESPCertFile, c.RESPKeyFile)
		if err != nil {
			return nil, fmt.Errorf("TLS on the Redis port needs a certificate file and its key file: %w", err)
		}
		opts.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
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
