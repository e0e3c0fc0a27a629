package testserver

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"
)

// Secured is a server that speaks only TLS and has only one ACL user. The
// user has the given ACL rules, such as "~game:*", "+@all", or else every right.
func Secured(flavour Flavour, rules ...string) Recipe[*RedisServer] {
	if len(rules) == 0 {
		rules = []string{"~*", "&*", "+@all"}
	}
	return Recipe[*RedisServer]{fmt.Sprintf("secured %q", rules), flavour, func(program string) (*RedisServer, error) {
		s := &RedisServer{User: "laurel", Password: rand.Text()}
		_, err := startProcess(func(p *Process) (err error) {
			s.Process, s.CAFile = p, filepath.Join(p.Dir, "cert.pem")
			keyFile := filepath.Join(p.Dir, "key.pem")
			p.Command = append(redisCommand(program, "--port", "0", "--tls-port", portOf(p.Addr),
				"--tls-cert-file", s.CAFile, "--tls-key-file", keyFile, "--tls-auth-clients", "no",
				"--user", "default", "off", "--user", s.User, "on", ">"+s.Password), rules...)
			p.Ready = p.logged(redisReady)

			s.TLS, err = WriteCertificate(p.Dir)
			return err
		})
		if err != nil {
			return nil, err
		}
		return s, nil
	}}
}

// WriteCertificate puts cert.pem and key.pem for the loopback address in dir, and returns a client's trust in them.
func WriteCertificate(dir string) (*tls.Config, error) {
	cert, key, err := selfSign()
	if err != nil {
		return nil, err
	}
	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AppendCertsFromPEM(cert)
	return trust, errors.Join(os.WriteFile(filepath.Join(dir, "cert.pem"), cert, 0o600), os.WriteFile(filepath.Join(dir, "key.pem"), key, 0o600))
}

// selfSign makes a certificate for the loopback address, and its key, in PEM.
func selfSign() (certPEM, keyPEM []byte, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "Laurel test server"},
		IPAddresses:           []net.IP{net.ParseIP(loopback)},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().Add(24 * time.Hour),
		KeyUsage:              x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		IsCA:                  true,
		BasicConstraintsValid: true,
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, nil, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, nil, err
	}
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), nil
}
