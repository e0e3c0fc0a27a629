// Package servertest starts real servers for tests.
package servertest

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/server"
)

// AdminKey is the key of every server that Start returns.
const AdminKey = "test-admin-key"

// Start runs a server on an empty embedded store and a free port until the
// test ends. Each adjust may change its configuration first.
func Start(t testing.TB, adjust ...func(*server.Config)) *server.Server {
	t.Helper()
	config := server.Config{
		DataDir:  t.TempDir(),
		HTTPAddr: "127.0.0.1:0",
		AdminKey: AdminKey,
		Version:  "test",
		Logger:   slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	for _, change := range adjust {
		change(&config)
	}
	s, err := server.Start(t.Context(), config)
	if err != nil {
		t.Fatalf("starting a server: %v", err)
	}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
		defer cancel()
		if err := s.Shutdown(ctx); err != nil {
			t.Errorf("stopping the server: %v", err)
		}
	})
	return s
}
