package main

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"net"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/testserver"
)

const respConns = 50

// rig is Redis's own load generator on one core, and another core for the servers.
type rig struct{ program, clientCore, serverCore string }

func newRig() (rig, error) {
	server, err := testserver.Redis8.Path()
	if err != nil {
		return rig{}, err
	}
	allowed, err := procField("/proc/self/status", "Cpus_allowed_list")
	if err != nil {
		return rig{}, err
	}
	cores := strings.FieldsFunc(allowed, func(c rune) bool { return c == ',' || c == '-' })
	if len(cores) < 2 {
		return rig{}, fmt.Errorf("two cores are needed, and only core %s is allowed", allowed)
	}
	return rig{filepath.Join(filepath.Dir(server), "redis-benchmark"), cores[len(cores)-1], cores[0]}, nil
}

// pin restarts a server on its core, because Go counts its cores when it starts.
func (r rig) pin(p *testserver.Process) error {
	p.Command = append([]string{"taskset", "--cpu-list", r.serverCore}, p.Command...)
	return p.Restart()
}

// tally sums runs of redis-benchmark. Its cpu is the server's.
type tally struct {
	calls        int
	elapsed, cpu time.Duration
}

func (t tally) plus(u tally) tally {
	return tally{t.calls + u.calls, t.elapsed + u.elapsed, t.cpu + u.cpu}
}

func (t tally) rate() float64        { return float64(t.calls) / t.elapsed.Seconds() }
func (t tally) microsACall() float64 { return t.cpu.Seconds() * million / float64(t.calls) }

// run makes at least so many calls. It fails if any reply is an error, as redis-benchmark does.
func (r rig) run(c *contender, d drill, members, calls int) (tally, error) {
	inFlight := respConns * d.pipeline
	calls = (calls + inFlight - 1) / inFlight * inFlight
	host, port, err := net.SplitHostPort(c.port.Addr)
	if err != nil {
		return tally{}, err
	}
	// A seed that came twice would write scores that are there already, which is no work.
	args := strings.Fields(fmt.Sprintf("-h %s -p %s -c %d -P %d -n %d -r %d --seed %d --csv",
		host, port, respConns, d.pipeline, calls, members, rand.Int32()))
	if c.port.Password != "" {
		args = append(args, "-a", c.port.Password)
	}
	cmd := exec.Command("taskset", append(append([]string{"--cpu-list", r.clientCore, r.program}, args...), strings.Fields(d.command)...)...)
	var complaints strings.Builder
	cmd.Stderr = &complaints

	pid := strconv.Itoa(c.process.PID())
	before, err := cpuTime(pid)
	if err != nil {
		return tally{}, err
	}
	output, err := cmd.Output()
	if err != nil {
		return tally{}, fmt.Errorf("redis-benchmark %s on %s: %w\n%s", d.command, c.name, err, &complaints)
	}
	after, err := cpuTime(pid)
	if err != nil {
		return tally{}, err
	}
	rate, err := parseRate(string(output))
	return tally{calls, time.Duration(float64(calls) / rate * float64(time.Second)), after - before}, err
}

func parseRate(report string) (float64, error) {
	rows, err := csv.NewReader(strings.NewReader(report)).ReadAll()
	if err != nil || len(rows) != 2 || len(rows[0]) < 2 || rows[0][1] != "rps" {
		return 0, fmt.Errorf("redis-benchmark printed no rate: %q", report)
	}
	return strconv.ParseFloat(rows[1][1], 64)
}

// warmUp doubles a run until it lasts long enough to tell the server's pace, as
// redis-benchmark takes a number of calls and not a time.
func (r rig) warmUp(c *contender, d drill, members int, atLeast time.Duration) (t tally, err error) {
	for err == nil && t.elapsed <= atLeast {
		t, err = r.run(c, d, members, max(1, 2*t.calls))
	}
	return t, err
}
