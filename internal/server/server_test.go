package server_test

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/server"
	"github.com/laurel/laurel/internal/server/servertest"
	"github.com/laurel/laurel/internal/testserver"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestRestartKeepsTheScoresAndTheKey(t *testing.T) {
	ctx, dir := t.Context(), filepath.Join(t.TempDir(), "new")
	ownKey := func(c *server.Config) { c.DataDir, c.AdminKey = dir, "" }

	first := servertest.Start(t, ownKey)
	key := must(server.ReadAdminKey(dir))
	if len(key) < 26 || key != first.AdminKey() {
		t.Fatalf("stored key %q, server's key %q", key, first.AdminKey())
	}
	if mode := must(os.Stat(filepath.Join(dir, server.AdminKeyFile))).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the key's file has mode %v", mode)
	}
	board := must(client.New(first.URL(), key)).Board("b")
	must(board.Define(ctx, client.Definition{}, client.DefineOptions{}))
	must(board.Submit(ctx, client.Submission{Member: "ann", Score: "7"}))
	if err := first.Shutdown(ctx); err != nil {
		t.Fatal(err)
	}

	board = must(client.New(servertest.Start(t, ownKey).URL(), key)).Board("b")
	if ann := must(board.Member(ctx, "ann")); ann.Rank != 1 || ann.Score != "7" {
		t.Errorf("after the restart: %+v", ann)
	}
}

func TestNodesOfAClusterShareTheirData(t *testing.T) {
	redis, dsn := testserver.Standalone(testserver.Redis).For(t).URL(), testserver.SQL(testserver.MariaDB).For(t).Database(t)
	node := func() client.Board {
		s := servertest.Start(t, func(c *server.Config) { c.RedisURL, c.MySQLDSN = redis, dsn })
		return must(client.New(s.URL(), servertest.AdminKey)).Board("b")
	}
	ctx, one, other := t.Context(), node(), node()
	must(one.Define(ctx, client.Definition{Operator: client.Add}, client.DefineOptions{}))
	must(other.Submit(ctx, client.Submission{Member: "ann", Score: "7"}))
	must(one.Submit(ctx, client.Submission{Member: "ann", Score: "1"}))
	if ann := must(other.Member(ctx, "ann")); ann.Score != "8" {
		t.Errorf("on the other node: %+v", ann)
	}
	if err := one.Delete(ctx); err != nil {
		t.Fatal(err)
	}
	followWrites(t, one, other)
}

func TestAGivenKeyIsNotStored(t *testing.T) {
	dir := t.TempDir()
	servertest.Start(t, func(c *server.Config) { c.DataDir = dir })
	if _, err := server.ReadAdminKey(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading the key: %v", err)
	}
}

func TestAGivenKeyMayEndItsLine(t *testing.T) {
	s := servertest.Start(t, func(c *server.Config) { c.AdminKey = "secret\r\n" })
	if _, err := must(client.New(s.URL(), "secret")).Version(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestNobodyIsServedUntilTheServerIsPrepared(t *testing.T) {
	free := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	addr := free.Addr().String()
	if err := free.Close(); err != nil {
		t.Fatal(err)
	}
	outsider := must(client.New("http://"+addr, servertest.AdminKey, client.WithRetryFor(0)))
	servertest.Start(t, func(c *server.Config) {
		c.HTTPAddr = addr
		c.Prepare = func(ctx context.Context, self *client.Client) error {
			_, err := self.Board("b").Define(ctx, client.Definition{}, client.DefineOptions{})
			_, early := outsider.Board("b").Definition(ctx)
			if ready := outsider.Ready(ctx); !errors.Is(ready, client.ErrUnavailable) || !errors.Is(early, client.ErrUnavailable) {
				t.Errorf("while it was prepared, readiness gave %v and a read %v", ready, early)
			}
			return err
		}
	})
	must(outsider.Board("b").Definition(t.Context()))
}

func TestShutdownSaysWhatItCutOff(t *testing.T) {
	s := must(server.Start(t.Context(), server.Config{DataDir: t.TempDir(), HTTPAddr: "127.0.0.1:0", AdminKey: "key"}))
	conn := must(new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.URL(), "http://")))
	defer conn.Close()
	// The go-ahead shows that the server has begun on the request, whose body never comes.
	must(conn.Write([]byte("PUT /v1/boards/b HTTP/1.1\r\nHost: h\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n")))
	must(conn.Read(make([]byte, 100)))
	ended, end := context.WithCancel(t.Context())
	end()
	if err := s.Shutdown(ended); err == nil || !strings.Contains(err.Error(), "still in flight") {
		t.Errorf("got %v", err)
	}
}

func TestRefusedStarts(t *testing.T) {
	busyDir := t.TempDir()
	running := servertest.Start(t, func(c *server.Config) { c.DataDir = busyDir })
	for _, test := range []struct {
		name, want string
		prepare    func(c *server.Config) error
	}{
		{"empty key", "is empty", func(c *server.Config) error {
			return os.WriteFile(filepath.Join(c.DataDir, server.AdminKeyFile), []byte(" \n"), 0o600)
		}},
		{"unreadable key", "cannot read the admin key", func(c *server.Config) error {
			return os.Mkdir(filepath.Join(c.DataDir, server.AdminKeyFile), 0o700)
		}},
		{"key of two lines", "one line of text", func(c *server.Config) error {
			c.AdminKey = "two\nlines"
			return nil
		}},
		{"blank key", "is blank", func(c *server.Config) error {
			c.AdminKey = "\n"
			return nil
		}},
		{"half a cluster", "both Redis and MySQL", func(c *server.Config) error {
			c.AdminKey, c.RedisURL = "key", "redis://unused"
			return nil
		}},
		{"cluster without a key", "LAUREL_ADMIN_KEY", func(c *server.Config) error {
			c.RedisURL, c.MySQLDSN = "redis://unused", "unused"
			return nil
		}},
		{"port in use", "another address", func(c *server.Config) error {
			c.HTTPAddr = strings.TrimPrefix(running.URL(), "http://")
			return nil
		}},
		{"directory in use", busyDir, func(c *server.Config) error {
			c.DataDir = busyDir
			return nil
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			config := server.Config{DataDir: t.TempDir(), HTTPAddr: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)}
			if err := test.prepare(&config); err != nil {
				t.Fatal(err)
			}
			if _, err := server.Start(t.Context(), config); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		})
	}
}
