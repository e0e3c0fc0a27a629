package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/server/servertest"
)

// shell runs command lines in an environment of its own.
type shell struct {
	t     *testing.T
	env   map[string]string
	stdin string
}

// newShell returns a shell whose commands reach a new server.
func newShell(t *testing.T) shell {
	t.Helper()
	return shell{t: t, env: map[string]string{"LAUREL_URL": servertest.Start(t).URL(), "LAUREL_KEY": servertest.AdminKey}}
}

func (s shell) piping(stdin string) shell {
	s.stdin = stdin
	return s
}

func (s shell) system(out, err *strings.Builder) System {
	return System{In: strings.NewReader(s.stdin), Out: out, Err: err, Getenv: func(name string) string { return s.env[name] }}
}

func (s shell) run(ctx context.Context, args []string) (status int, stdout, stderr string) {
	var out, err strings.Builder
	status = Run(ctx, args, s.system(&out, &err))
	return status, out.String(), err.String()
}

// ok returns the output of a command that must succeed.
func (s shell) ok(args ...string) string {
	s.t.Helper()
	status, stdout, stderr := s.run(s.t.Context(), args)
	if status != 0 {
		s.t.Fatalf("%q failed: %s", args, stderr)
	}
	return stdout
}

// prints checks the whole output of a command, given after a line break.
func (s shell) prints(want string, args ...string) {
	s.t.Helper()
	if got := s.ok(args...); got != strings.TrimPrefix(want, "\n") {
		s.t.Errorf("%q printed\n%swant%s", args, got, want)
	}
}

// says checks a part of a command's output.
func (s shell) says(want string, args ...string) {
	s.t.Helper()
	if got := s.ok(args...); !strings.Contains(got, want) {
		s.t.Errorf("%q printed\n%swithout %q", args, got, want)
	}
}

// fails checks a part of the message of a command that must fail.
func (s shell) fails(want string, args ...string) {
	s.t.Helper()
	if status, _, stderr := s.run(s.t.Context(), args); status != 1 || !strings.Contains(stderr, want) {
		s.t.Errorf("%q ended with status %d and %q, want 1 and %q", args, status, stderr, want)
	}
}

func (s shell) apply(boards string) {
	s.t.Helper()
	s.piping("boards: ["+boards+"]").ok("apply", "-")
}

func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
