package cli

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/server"
)

// screen is a terminal that a test reads while a command writes to it.
type screen struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *screen) Write(b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(b)
}

func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// served is a serve command that is running.
type served struct {
	screen
	url  string
	stop func()
}

func eventually(t *testing.T, happened func() bool) bool {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if happened() {
			return true
		}
	}
	return false
}

var freePorts = []string{"serve", "--http", "127.0.0.1:0", "--resp", "127.0.0.1:0"}

// serve runs a server on free ports, and returns once it has printed until.
func serve(t *testing.T, until string, args ...string) *served {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	s, status := new(served), make(chan int, 1)
	go func() {
		status <- Run(ctx, append(freePorts, args...), System{Out: s, Err: s, Getenv: func(string) string { return "" }})
	}()
	s.stop = sync.OnceFunc(func() {
		if cancel(); <-status != 0 {
			t.Errorf("serve failed:\n%s", s)
		}
	})
	t.Cleanup(s.stop)
	if !eventually(t, func() bool { return strings.Contains(s.String(), until) || len(status) > 0 }) || len(status) > 0 {
		t.Fatalf("serve did not start:\n%s", s)
	}
	s.url = regexp.MustCompile(`http://[\d.:]+`).FindString(s.String())
	return s
}

// serveDir starts a server on dir, and returns a shell whose commands reach it.
func serveDir(t *testing.T, dir string, args ...string) (*served, shell) {
	t.Helper()
	s := serve(t, "msg=serving", append(args, "--data", dir)...)
	return s, shell{t: t, env: map[string]string{"LAUREL_URL": s.url, "LAUREL_DATA": dir}}
}

func TestServeKeepsItsDataAndItsSecret(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	boards := tempFile(t, "boards.yaml", "boards: [{id: b, operator: add}]")
	for _, total := range []string{"5", "10"} {
		s, sh := serveDir(t, dir, "--boards", boards)
		sh.says(`"score":`+total, "submit", "b", "ann", "5", "--json")
		sh.prints(sh.ok("version"), "version", "--remote")
		s.stop()
		if key, err := server.ReadAdminKey(dir); err != nil || strings.Contains(s.String(), key) {
			t.Errorf("the log shows the key, or there is none: %v\n%s", err, s)
		}
	}
	forgetful := tempFile(t, "boards.yaml", "boards: [{id: b}]")
	shell{t: t}.fails("apply --force", append(freePorts, "--data", dir, "--boards", forgetful)...)
}

func TestDemoPrintsCommandsThatWork(t *testing.T) {
	s, sh := serve(t, "Ctrl-C", "--demo"), shell{t: t}
	lines := regexp.MustCompile(`(?m)^  .* ((?:top|submit|rank|history|boards) .*--data (.+) --url .*)$`).FindAllStringSubmatch(s.String(), -1)
	if len(lines) != 7 {
		t.Fatalf("the demo printed:\n%s", s)
	}
	for _, line := range lines {
		sh.ok(strings.Fields(line[1])...)
	}
	top := strings.Fields(lines[0][1])
	sh.says("of 10001 entries", top...)
	sh.says("MOVE", top...)
	sh.says("Diamond", top...)
	remote := top[2:]
	sh.says("8 of 8 entries", append([]string{"top", "guilds"}, remote...)...)
	sh.says("held", append([]string{"review"}, remote...)...)
	if first := sh.ok(top...); !eventually(t, func() bool { return sh.ok(top...) != first }) {
		t.Error("the board stands still")
	}
	s.stop()
	if _, err := os.Stat(lines[0][2]); !os.IsNotExist(err) {
		t.Errorf("the temporary directory remains: %v", err)
	}
}

func TestDemoLeavesRealBoardsAlone(t *testing.T) {
	boards := tempFile(t, "boards.yaml", "boards: [{id: arena}]")
	shell{t: t}.fails(`your board "arena"`, append(freePorts, "--demo", "--data", t.TempDir(), "--boards", boards)...)
}
