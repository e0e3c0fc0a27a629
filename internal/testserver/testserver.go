// Package testserver runs real Redis, Valkey, MySQL and MariaDB servers for
// tests and benchmarks, on free loopback ports and in temporary directories.
//
//	redis := testserver.Standalone(testserver.Valkey).For(t) // this test's own
//	dsn := testserver.SQL(testserver.MariaDB).Shared(t).Database(t)
//
// A test is skipped when its server is not installed, or fails if
// LAUREL_TEST_REQUIRE_SERVERS is set.
package testserver

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// ErrMissing says that a program is not installed.
var ErrMissing = errors.New("not installed")

// Flavour is one build of a server.
type Flavour struct {
	Name    string
	program string
	// dirVariable names the environment variable with the program's directory.
	dirVariable string
	// onPath says that a program of this name on PATH is surely this flavour.
	onPath bool
}

// The flavours. Redis is whichever version is on PATH.
var (
	Redis   = Flavour{"Redis", "redis-server", "LAUREL_TEST_REDIS_BIN", true}
	Redis8  = Flavour{"Redis8", "redis-server", "LAUREL_TEST_REDIS8_BIN", false}
	Valkey  = Flavour{"Valkey", "valkey-server", "LAUREL_TEST_VALKEY_BIN", true}
	MariaDB = Flavour{"MariaDB", "mariadbd", "LAUREL_TEST_MARIADB_BIN", true}
	MySQL   = Flavour{"MySQL", "mysqld", "LAUREL_TEST_MYSQL_BIN", false}
)

// Path returns the flavour's server program, or ErrMissing.
func (f Flavour) Path() (string, error) {
	if dir := os.Getenv(f.dirVariable); dir != "" {
		return exec.LookPath(filepath.Join(dir, f.program))
	}
	if path, err := exec.LookPath(f.program); err == nil && f.onPath {
		return path, nil
	}
	return "", fmt.Errorf("%w: set %s to the directory that holds %s's %s", ErrMissing, f.dirVariable, f.Name, f.program)
}

// Server is one or more running processes. Close kills them and removes their data.
type Server interface{ Close() }

// Recipe says how to start a server.
type Recipe[S Server] struct {
	name    string
	flavour Flavour
	start   func(program string) (S, error)
}

// Start starts a server that the caller closes.
func (r Recipe[S]) Start() (server S, err error) {
	program, err := r.flavour.Path()
	if err != nil {
		return server, err
	}
	return r.start(program)
}

// For starts a server that lasts until the test ends.
func (r Recipe[S]) For(t testing.TB) S {
	t.Helper()
	server := r.mustStart(t)
	t.Cleanup(server.Close)
	return server
}

var shared struct {
	sync.Mutex
	servers map[string]Server
}

// Shared returns the one server of this recipe that all of a package's tests
// use, and starts it if need be. The package's TestMain must call Main.
func (r Recipe[S]) Shared(t testing.TB) S {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.servers == nil {
		t.Fatal("a shared server needs a TestMain that calls testserver.Main")
	}
	name := r.flavour.Name + " " + r.name
	if shared.servers[name] == nil {
		shared.servers[name] = r.mustStart(t)
	}
	return shared.servers[name].(S)
}

// Main runs a package's tests and then closes the servers that they shared.
func Main(m *testing.M) {
	shared.servers = map[string]Server{}
	m.Run()
	for _, server := range shared.servers {
		server.Close()
	}
}

func (r Recipe[S]) mustStart(t testing.TB) S {
	t.Helper()
	server, err := r.Start()
	Need(t, err)
	return server
}

// Need ends a test if err is not nil: with a skip for ErrMissing, unless every program is required.
func Need(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, ErrMissing) && os.Getenv("LAUREL_TEST_REQUIRE_SERVERS") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
