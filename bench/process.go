package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/testserver"
)

// procField returns the value of a "name: value" line in a file under /proc.
func procField(path, name string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value), nil
		}
	}
	return "", fmt.Errorf("%s has no %s", path, name)
}

func cpuModel() string {
	if model, err := procField("/proc/cpuinfo", "model name"); err == nil {
		return model
	}
	return "Unknown processor"
}

// memory is the resident size of a process in bytes, now and at its highest.
type memory struct{ resident, peak int }

func memoryOf(p *testserver.Process) (m memory, err error) {
	for name, bytes := range map[string]*int{"VmRSS": &m.resident, "VmHWM": &m.peak} {
		value, err := procField(fmt.Sprintf("/proc/%d/status", p.PID()), name)
		if err != nil {
			return m, err
		}
		if *bytes, err = strconv.Atoi(strings.TrimSuffix(value, " kB")); err != nil {
			return m, err
		}
		*bytes <<= 10
	}
	return m, nil
}

// cpuTime returns the user and system time of a process and its running children.
func cpuTime(pid string) (total time.Duration, err error) {
	const tick = 10 * time.Millisecond
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	if err != nil {
		return 0, err
	}
	afterName := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	for _, field := range afterName[11:13] {
		ticks, err := strconv.Atoi(field)
		if err != nil {
			return 0, err
		}
		total += time.Duration(ticks) * tick
	}
	// Redis rewrites its log in a child, which may end at any moment.
	children, _ := os.ReadFile("/proc/" + pid + "/task/" + pid + "/children")
	for child := range strings.FieldsSeq(string(children)) {
		spent, _ := cpuTime(child)
		total += spent
	}
	return total, nil
}

// settle waits until the processes are nearly idle, so that one server's
// checkpoint or log rewrite does not fall into another's round.
func settle(processes ...*testserver.Process) error {
	const interval, patience = 100 * time.Millisecond, 2 * time.Minute
	previous := -time.Hour
	for start := time.Now(); time.Since(start) < patience; time.Sleep(interval) {
		var total time.Duration
		for _, p := range processes {
			spent, err := cpuTime(strconv.Itoa(p.PID()))
			if err != nil {
				return fmt.Errorf("%s has gone: %w\n%s", p.Command[0], err, p.Log())
			}
			total += spent
		}
		if (total - previous).Abs() <= interval/10 {
			return nil
		}
		previous = total
	}
	return fmt.Errorf("the servers are still busy %v after the load ended", patience)
}
