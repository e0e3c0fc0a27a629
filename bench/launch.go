package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	launchRate  = 20_000 // scores a second, and as many reads
	launchConns = 10_000
	launchP99   = 10 * time.Millisecond
	// launchParts is how many rows the run is reported in.
	launchParts = 10
)

// day is the latency of each request of a run at a fixed arrival rate, in the order in which they were due.
type day struct{ reads, updates []time.Duration }

// play runs the studio's traffic for a time, and beside it the work of an operator.
func (st *studio) play(s *service, rate int, length time.Duration, operate func(context.Context) error) (d day, err error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	// The generator allocates little, and a collection of its 10,000 stacks would count against the server.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	group, ctx := errgroup.WithContext(context.Background())
	conns := max(min(launchConns*rate/launchRate, st.players/100), 1)
	for latencies, l := range map[*[]time.Duration]load{&d.reads: st.reads(rate, conns), &d.updates: st.updates(rate)} {
		l.requests = max(int(float64(l.perSecond)*length.Seconds()), launchParts)
		l.sinceDue = make([]time.Duration, l.requests)
		*latencies = l.sinceDue
		group.Go(func() error {
			_, err := l.run(ctx, s.Addr)
			return err
		})
	}
	group.Go(func() error { return operate(ctx) })
	return d, group.Wait()
}

func (d day) part(i int) day {
	cut := func(all []time.Duration) []time.Duration {
		return all[i*len(all)/launchParts : (i+1)*len(all)/launchParts]
	}
	return day{cut(d.reads), cut(d.updates)}
}

func (d day) percentile(p int) (reads, updates time.Duration) {
	of := func(all []time.Duration) time.Duration { return slices.Sorted(slices.Values(all))[(len(all)-1)*p/100] }
	return of(d.reads), of(d.updates)
}

func (d day) cells() (cells []string) {
	for _, p := range []int{50, 99, 100} {
		reads, updates := d.percentile(p)
		cells = append(cells, millis(reads), millis(updates))
	}
	return cells
}

var dayColumns = []string{"Read p50", "Batch p50", "Read p99", "Batch p99", "Worst read", "Worst batch"}

func launchSuite(b *bench, sizes []int) error {
	return each(sizes, func(players int) error {
		return b.withEmbedded("{}", func(s *service) error {
			st := newStudio(players)
			if err := st.open(s); err != nil {
				return err
			}
			return b.launch(s, st)
		})
	})
}

func (b *bench) launch(s *service, st *studio) error {
	chores := map[int]struct {
		name string
		do   func() error
	}{
		3: {"closing", func() error { return s.call(http.MethodPost, "/v1/boards/season/periods/current/close", "", nil) }},
		4: {"snapshot", func() error { return s.call(http.MethodPost, "/v1/boards/lifetime/snapshots", "{}", nil) }},
		5: {"backup", func() error {
			return s.stream("/v1/backup", func(body io.Reader) error {
				_, err := io.Copy(io.Discard, body)
				return err
			})
		}},
	}
	var notes [launchParts][]string
	d, err := st.play(s, launchRate, b.soak, func(ctx context.Context) error {
		start := time.Now()
		for i := 0; i < launchParts && ctx.Err() == nil; i++ {
			note := ""
			if chore, due := chores[i]; due {
				began := time.Now()
				if err := chore.do(); err != nil {
					return err
				}
				note = chore.name + ", " + seconds(time.Since(began))
			}
			time.Sleep(time.Until(start.Add(b.soak * time.Duration(i+1) / launchParts)))
			m, err := memoryOf(s.Process)
			if err != nil {
				return err
			}
			notes[i] = []string{megabytes(m.resident), megabytes(diskUse(s.Dir)), note}
		}
		return nil
	})
	if err != nil {
		return err
	}
	printHeading(fmt.Sprintf("Launch day: 12 boards of %s players, %s updates and as many reads a second for %v", count(st.players), whole(launchRate), b.soak),
		slices.Concat([]string{"Tenth"}, dayColumns, []string{"Memory", "Disk", "Meanwhile"})...)
	for i := range launchParts {
		printRow(slices.Concat([]string{fmt.Sprint(i + 1)}, d.part(i).cells(), notes[i])...)
	}
	reads, updates := d.percentile(99)
	printRow(slices.Concat([]string{"All"}, d.cells(), []string{"", "", verdict("p99 < 10 ms", st.players == million, max(reads, updates) < launchP99)})...)

	s.Kill()
	began := time.Now()
	if err := s.Start(); err != nil {
		return err
	}
	took := time.Since(began)
	if err := st.verify(s); err != nil {
		return err
	}
	fmt.Printf("\nNo request failed. After kill -9 the server was ready in %s, and every score and rank equalled an independent sort.\n", seconds(took))
	return nil
}

func diskUse(dir string) (bytes int) {
	// Files come and go during the walk, and one that has gone takes no room.
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				bytes += int(info.Size())
			}
		}
		return nil
	})
	return bytes
}

// launchClusterSuite raises the rate of the same traffic until the cluster misses the latency twice.
func launchClusterSuite(b *bench, sizes []int) error {
	return each(sizes, func(players int) error {
		return b.withNode("{}", func(n node) error {
			st := newStudio(players)
			if err := st.open(n.service); err != nil {
				return err
			}
			printHeading(fmt.Sprintf("Launch day on a cluster with %s: 12 boards of %s players", n.sql, count(players)),
				slices.Concat([]string{"Updates, and reads, a second"}, dayColumns, []string{"Target"})...)
			for rate, misses := 250, 0; rate <= launchRate && misses < 2; rate *= 2 {
				d, err := st.play(n.service, rate, b.soak/60, func(context.Context) error { return nil })
				if err != nil {
					return err
				}
				reads, updates := d.percentile(99)
				met := max(reads, updates) < launchP99
				if printRow(slices.Concat([]string{whole(float64(rate))}, d.cells(), []string{verdict("p99 < 10 ms", true, met)})...); !met {
					misses++
				}
			}
			return nil
		})
	})
}
