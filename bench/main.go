// Command bench measures Laurel against its targets and prints Markdown tables.
//
//	go run ./bench                                     # everything, at full size
//	go run ./bench -members 1M -shapes uniform http    # one table
//
// It builds the laurel binary and starts every server itself, on loopback and
// under TMPDIR, which should be on a real disk. It needs Linux, and finds Redis 8,
// Valkey and the SQL server as the tests do: see internal/testserver.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/testserver"
)

// suite is one group of measurements. To add one, give it a file and a line in suites.
type suite struct {
	name, about string
	// members are the board sizes that it runs at, unless -members names others.
	members []int
	run     func(b *bench, sizes []int) error
}

var suites = []suite{
	{"http", "reads and durable submits, beside the textbook service", []int{10_000, million, 10 * million}, httpSuite},
	{"resp", "redis-benchmark on the Redis port, beside Redis and Valkey", []int{million, 10 * million}, respSuite},
	{"tree", "update and rank in process", []int{10_000, million, 10 * million}, treeSuite},
	{"memory", "resident bytes a member", []int{10 * million}, memorySuite},
	{"partitions", "resident memory of many partitions of 20", nil, partitionsSuite},
	{"ids", "batched submits with request ids, with many ids stored", []int{million}, idsSuite},
	{"events", "events from HTTP batches into three boards each, on both stores", []int{million}, eventsSuite},
	{"guards", "submits to a board with every guard, beside one with none", []int{million}, guardsSuite},
	{"import", "laurel import of a CSV file", []int{million}, importSuite},
	{"restart", "a start after a clean stop and after kill -9", []int{million}, restartSuite},
	{"time", "snapshots, closings, archives, movement and window steps, on both stores", []int{million}, timeSuite},
	{"stream", "how soon 5,000 viewers see a change, under 20,000 writes a second", []int{million}, streamSuite},
	{"profiles", "pages with profiles and their memory, on both stores", []int{million}, profilesSuite},
	{"kafka", "a backlog of Kafka events into three boards each, on both stores", []int{million}, kafkaSuite},
	{"players", "the board among friends, and monthly actives, on both stores", []int{million, 10 * million}, playersSuite},
	{"cluster", "a node on Redis and SQL, beside the textbook service", []int{million}, clusterSuite},
	{"cold", "ranks below the hot tier of a cluster, and their cost to writes", []int{million, 10 * million}, coldSuite},
	{"survey", "every feature through every door, odd shapes, and whom heavy work holds up", []int{10_000, million, 10 * million}, surveySuite},
	{"launch", "twelve boards under a launch day's traffic for -soak, then kill -9 and a check of every rank", []int{million}, launchSuite},
	{"launch-cluster", "the rate at which a cluster holds the launch day's latency", []int{million}, launchClusterSuite},
}

// bench holds the settings of a run.
type bench struct {
	members         []int
	shapes          []shape
	styles          []style
	only            *regexp.Regexp
	partitions, ids int
	conns, rounds   int
	duration, soak  time.Duration
	sql             testserver.Flavour
	// laurel is the binary under test, and dir holds what the run builds and writes.
	laurel, dir string
}

func main() {
	b := &bench{only: regexp.MustCompile(""), partitions: million, ids: 50 * million, sql: testserver.MariaDB}
	b.defineFlags()
	flag.Parse()
	if err := b.run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) defineFlags() {
	flag.Func("members", "board `sizes`, such as 10k,1M (default: each suite's own)", func(s string) (err error) {
		b.members, err = parseList(s, parseCount)
		return err
	})
	flag.Func("shapes", "`list` of uniform, ties, hot and rising (default: each suite's own)", func(s string) (err error) {
		b.shapes, err = parseList(s, parseShape)
		return err
	})
	flag.Func("boards", "`list` of default and redis, the styles of board in the resp suite (default: both)", func(s string) (err error) {
		b.styles, err = parseList(s, parseStyle)
		return err
	})
	flag.Func("only", "compare only the workloads whose names match this `regexp`", func(s string) (err error) {
		b.only, err = regexp.Compile("(?i)" + s)
		return err
	})
	flag.Func("partitions", "`count` of partitions in the partitions suite (default 1M)", func(s string) (err error) {
		b.partitions, err = parseCount(s)
		return err
	})
	flag.Func("ids", "`count` of request ids that the ids suite stores first (default 50M)", func(s string) (err error) {
		b.ids, err = parseCount(s)
		return err
	})
	flag.BoolFunc("mysql", "use MySQL in place of MariaDB", func(string) error {
		b.sql = testserver.MySQL
		return nil
	})
	flag.IntVar(&b.conns, "conns", 32, "HTTP connections, each with one request in flight")
	flag.IntVar(&b.rounds, "rounds", 3, "rounds of each workload; servers take turns")
	flag.DurationVar(&b.duration, "duration", 2*time.Second, "length of a round")
	flag.DurationVar(&b.soak, "soak", 10*time.Minute, "length of the launch day")
	flag.StringVar(&b.laurel, "laurel", "", "measure this `binary` in place of building one")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, "Usage: go run ./bench [flags] [suite]...\n\nSuites (default: all):\n")
		for _, s := range suites {
			fmt.Fprintf(os.Stderr, "  %-15s %s\n", s.name, s.about)
		}
		fmt.Fprint(os.Stderr, "\nFlags:\n")
		flag.PrintDefaults()
	}
}

func (b *bench) run(names []string) (err error) {
	for _, name := range names {
		if !slices.ContainsFunc(suites, func(s suite) bool { return s.name == name }) {
			return fmt.Errorf("no suite is called %q: flags go first, and -help lists the suites", name)
		}
	}
	if b.conns < 1 || b.rounds < 1 || b.duration <= 0 {
		return errors.New("-conns, -rounds and -duration must be above zero")
	}
	if err := forgetLaurelSettings(); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "laurel-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if b.laurel == "" {
		if b.laurel, err = b.build("cmd/laurel"); err != nil {
			return err
		}
	}

	fmt.Printf("%s, %d cores shared by the servers and the load generator; %s; %d rounds of %v.\n",
		cpuModel(), runtime.NumCPU(), runtime.Version(), b.rounds, b.duration)
	for _, s := range suites {
		if len(names) > 0 && !slices.Contains(names, s.name) {
			continue
		}
		if err := s.run(b, chosen(b.members, s.members...)); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

// forgetLaurelSettings keeps the caller's environment from pointing the servers at real data.
func forgetLaurelSettings() error {
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "LAUREL_") && !strings.HasPrefix(name, "LAUREL_TEST_") {
			if err := os.Unsetenv(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// chosen returns what a flag asked for, or else the defaults.
func chosen[T any](asked []T, defaults ...T) []T {
	if asked != nil {
		return asked
	}
	return defaults
}

func parseList[T any](list string, parse func(string) (T, error)) (items []T, err error) {
	for text := range strings.SplitSeq(list, ",") {
		item, err := parse(text)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// each runs measure on each item in turn, until one fails.
func each[T any](items []T, measure func(T) error) error {
	for _, item := range items {
		if err := measure(item); err != nil {
			return err
		}
	}
	return nil
}
