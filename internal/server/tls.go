package server

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
)

// loadTLS returns what both ports require of clients, or nil for plain text.
func loadTLS(c *Config) (*tls.Config, error) {
	if c.CertFile == "" && c.KeyFile == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(c.CertFile, c.KeyFile)
	if err != nil {
		return nil, fmt.Errorf("TLS needs a certificate file and its key file, both PEM: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}}, nil
}

// Transport reaches the server at its URL, through no proxy. With TLS it trusts
// the server's own certificate alone, whatever host that names.
func (s *Server) Transport() *http.Transport {
	if s.tls == nil {
		return &http.Transport{}
	}
	own := s.tls.Certificates[0].Leaf
	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	if trust.RootCAs.AddCert(own); len(own.DNSNames) > 0 {
		trust.ServerName = own.DNSNames[0]
	} else if len(own.IPAddresses) > 0 {
		trust.ServerName = own.IPAddresses[0].String()
	}
	return &http.Transport{TLSClientConfig: trust}
}
