package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/testserver"
)

const adminKey = "the-admin-key-of-the-binary-tests"

// binary is the path of the program, built once for all tests.
var binary string

func TestMain(m *testing.M) {
	if err := runWithBinary(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runWithBinary(m *testing.M) error {
	dir, err := os.MkdirTemp("", "laurel-binary-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if binary = filepath.Join(dir, "laurel"); runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("building: %w\n%s", err, output)
	}
	testserver.Main(m)
	return nil
}

// node is `laurel serve` in a process of its own.
type node struct {
	*testserver.Process
	t      *testing.T
	client *client.Client
}

// startNode runs the embedded store, unless env names a cluster.
func startNode(t *testing.T, env ...string) *node {
	t.Helper()
	process, err := testserver.NewProcess()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(process.Close)
	n := &node{Process: process, t: t}
	if n.client, err = client.New("http://"+n.Addr, adminKey, client.WithRetryFor(0)); err != nil {
		t.Fatal(err)
	}
	n.Command = []string{binary, "serve", "--http", n.Addr, "--resp", "off"}
	n.Env = append([]string{"LAUREL_ADMIN_KEY=" + adminKey}, env...)
	n.Ready = func() bool { return n.client.Ready(t.Context()) == nil }
	n.start()
	return n
}

func (n *node) start() {
	n.t.Helper()
	if err := n.Start(); err != nil {
		n.t.Fatal(err)
	}
}

// command is a command line that reaches the node.
func (n *node) command(stdin string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(n.t.Context(), binary, args...)
	cmd.Env = append(os.Environ(), "LAUREL_URL=http://"+n.Addr, "LAUREL_KEY="+adminKey)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), new(strings.Builder)
	return cmd
}

// run returns the output of a command line that must succeed.
func (n *node) run(stdin string, args ...string) string {
	n.t.Helper()
	cmd := n.command(stdin, args...)
	output, err := cmd.Output()
	if err != nil {
		n.t.Fatalf("%q: %v: %s", args, err, cmd.Stderr)
	}
	return string(output)
}
