package cli

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/server"
	"github.com/laurel/laurel/internal/server/servertest"
	"github.com/laurel/laurel/internal/testserver"
)

func TestKeysAndTheAuditLog(t *testing.T) {
	s := newShell(t)
	s.apply("{id: arena}, {id: other}")
	key := strings.TrimSpace(s.ok("keys", "create", "game", "--role", "writer", "--board", "arena*", "--rate", "500", "--expires", "90d"))
	s.says("game  writer  arena*  500/s  2", "keys")
	s.ok("submit", "arena", "ann", "1", "--key", key)
	s.fails("not among the boards", "submit", "other", "ann", "1", "--key", key)
	s.fails("role admin", "keys", "--key", key)
	s.fails("--expires", "keys", "create", "late", "--expires", "soon")

	next := strings.TrimSpace(s.ok("keys", "rotate", "game", "--overlap", "1d"))
	s.ok("top", "arena", "--key", key)
	s.ok("top", "arena", "--key", next)
	s.says("Revoked", "keys", "revoke", "game")
	s.fails("does not accept the key", "top", "arena", "--key", next)

	s.says("admin  key.rotate  game    overlap 24h0m0s", "audit", "--action", "key.rotate", "--since", "1h")
	if got := s.ok("audit", "--limit", "1"); !strings.HasSuffix(got, "key.revoke  game\n") || strings.Count(got, "\n") != 2 {
		t.Errorf("the newest act: %s", got)
	}
}

func TestAServerWithTLS(t *testing.T) {
	dir := t.TempDir()
	if _, err := testserver.WriteCertificate(dir); err != nil {
		t.Fatal(err)
	}
	certificate, key := filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
	running := servertest.Start(t, func(c *server.Config) { c.CertFile, c.KeyFile = certificate, key })
	s := shell{t: t, env: map[string]string{"LAUREL_URL": running.URL(), "LAUREL_KEY": servertest.AdminKey}}
	s.says("no boards", "boards", "--ca", certificate)
	s.fails("--ca", "boards")
	s.fails("no PEM certificate", "boards", "--ca", key)
	s.fails("", "boards", "--retry-for", "0", "--url", strings.Replace(running.URL(), "https", "http", 1))
	s.fails("TLS needs", "serve", "--tls-cert", certificate, "--data", dir)

	reply, err := (&http.Client{Transport: running.Transport()}).Get(running.URL() + "/healthz")
	if err != nil {
		t.Fatal(err)
	}
	reply.Body.Close()
}
