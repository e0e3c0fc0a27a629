package testserver

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// patience bounds each wait for a server. It is generous because tests share
// their machine, and because a server may have much data to load.
const patience = 2 * time.Minute

// watchdog waits for a line that dismisses it. If its input ends first, the
// parent has died, so it kills the server ($1) and removes its directory ($2).
const watchdog = `trap '' HUP INT TERM; read -r _ || { kill -9 "$1"; sleep 1; rm -rf "$2"; }`

// Process is a server with an address and a directory of its own, which it
// keeps across restarts. It does not outlive this process, however that ends.
// It is not for concurrent use.
type Process struct {
	Addr string
	Dir  string
	// Command and Env are used at each start. Env adds to the environment.
	Command []string
	Env     []string
	// Ready reports whether a server that was started now takes requests.
	Ready func() bool

	running *os.Process
	exited  chan struct{}
}

// NewProcess reserves an address and a directory. The caller sets Command and
// Ready, and calls Start.
func NewProcess() (*Process, error) {
	addr, err := FreeAddr()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "laurel-")
	if err != nil {
		return nil, err
	}
	return &Process{Addr: addr, Dir: dir}, nil
}

// Start runs the server, which must not be running, and waits until it is ready.
func (p *Process) Start() error {
	if err := p.launch(); err != nil {
		return err
	}
	err := await("the server to be ready", func() bool { return p.hasExited() || p.Ready() })
	if err == nil && p.hasExited() {
		err = errors.New("exited while starting")
	}
	if err != nil {
		p.Kill()
		return fmt.Errorf("%s: %w; its log:\n%s", p.Command[0], err, p.Log())
	}
	return nil
}

func (p *Process) launch() error {
	log, err := os.Create(p.logPath())
	if err != nil {
		return err
	}
	defer log.Close()
	server := exec.Command(p.Command[0], p.Command[1:]...)
	server.Dir, server.Env, server.Stdout, server.Stderr = p.Dir, append(os.Environ(), p.Env...), log, log
	if err := server.Start(); err != nil {
		return err
	}

	guard := exec.Command("sh", "-c", watchdog, "watchdog", strconv.Itoa(server.Process.Pid), p.Dir)
	leash, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return errors.Join(err, server.Process.Kill(), server.Wait())
	}

	exited := make(chan struct{})
	p.running, p.exited = server.Process, exited
	go func() {
		defer close(exited)
		_ = server.Wait() // being killed is a normal end here
		fmt.Fprintln(leash)
		_ = guard.Wait()
	}()
	return nil
}

func (p *Process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Stop asks the server to shut down, and waits until it has.
func (p *Process) Stop() { p.end(syscall.SIGTERM) }

// Kill ends the server at once, as a crash would.
func (p *Process) Kill() { p.end(os.Kill) }

func (p *Process) end(signal os.Signal) {
	if p.running == nil {
		return
	}
	_ = p.running.Signal(signal) // it may have exited already
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.Kill()
	}
}

// Restart stops the server if it is running, and starts it again.
func (p *Process) Restart() error {
	p.Stop()
	return p.Start()
}

// Close kills the server and removes its directory.
func (p *Process) Close() {
	p.Kill()
	_ = os.RemoveAll(p.Dir)
}

// PID returns the process id of the latest start.
func (p *Process) PID() int { return p.running.Pid }

// Log returns what the server has printed since its latest start.
func (p *Process) Log() string {
	log, _ := os.ReadFile(p.logPath())
	return string(log)
}

func (p *Process) logPath() string { return filepath.Join(p.Dir, "server.log") }

// logged makes a Ready that waits for the server to print text.
func (p *Process) logged(text string) func() bool {
	return func() bool { return strings.Contains(p.Log(), text) }
}

// startProcess starts a new process once configure has prepared it.
func startProcess(configure func(*Process) error) (*Process, error) {
	p, err := NewProcess()
	if err != nil {
		return nil, err
	}
	if err = configure(p); err == nil {
		err = p.Start()
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func await(what string, done func() bool) error {
	for start := time.Now(); !done(); {
		waited := time.Since(start)
		if waited > patience {
			return fmt.Errorf("waited %v for %s", patience, what)
		}
		// Pauses grow with the wait, so a start is timed to within a few percent.
		time.Sleep(time.Millisecond + min(waited/50, 50*time.Millisecond))
	}
	return nil
}
