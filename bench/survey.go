package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// largestCluster is the largest size that the survey loads into a cluster.
const largestCluster = million

// spot is a place in the survey's tables, at one size.
type spot struct{ row, column string }

// findings are the times that one store gave at one size.
type findings map[spot]time.Duration

// surveySuite lets -only choose among names such as "ban embedded" and "my rank cluster".
func surveySuite(b *bench, sizes []int) error {
	stores := []struct {
		name  string
		sizes []int
		with  func(measure func(*service) error) error
	}{
		{"embedded", sizes, func(measure func(*service) error) error { return b.withEmbedded(arenaDefinition, measure) }},
		{"cluster", slices.DeleteFunc(slices.Clone(sizes), func(n int) bool { return n > largestCluster }), func(measure func(*service) error) error {
			return b.withNode(arenaDefinition, func(n node) error { return measure(n.service) })
		}},
	}
	for _, st := range stores {
		wanted := func(row string) bool { return b.only.MatchString(row + " " + st.name) }
		if len(st.sizes) == 0 || !slices.ContainsFunc(surveyRows(), wanted) {
			continue
		}
		report := surveyReport{store: st.name, sizes: st.sizes}
		for _, size := range st.sizes {
			e := &estate{bench: b, population: &population{members: size, shape: uniform}, wanted: wanted, found: findings{}}
			if err := st.with(e.survey); err != nil {
				return fmt.Errorf("%s, %s members: %w", st.name, count(size), err)
			}
			report.found = append(report.found, e.found)
		}
		report.printFeatures()
		report.printShapes()
		report.printChores()
	}
	if b.only.MatchString("slow disk embedded") {
		return b.surveySlowDisk(sizes[0])
	}
	return nil
}

func surveyRows() (rows []string) {
	for _, f := range features {
		rows = append(rows, f.name)
	}
	for _, s := range oddShapes {
		rows = append(rows, s.name)
	}
	for _, c := range chores {
		rows = append(rows, c.name)
	}
	return rows
}

// record notes the median time of an operation, of which it runs as many as a fortieth of -duration allows.
func (e *estate) record(at spot, operation func() error) (err error) {
	if e.found[at], err = medianTime(e.bench.rounds, e.bench.duration/40, operation); err != nil {
		return fmt.Errorf("%s, %s: %w", at.row, at.column, err)
	}
	return nil
}

func medianTime(rounds int, budget time.Duration, operation func() error) (time.Duration, error) {
	var times []time.Duration
	for start := time.Now(); len(times) < rounds || time.Since(start) < budget; {
		began := time.Now()
		if err := operation(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(began))
	}
	return medianOf(times), nil
}

// beside runs work while a load goes on, and returns what the load met with.
func beside(addr string, l load, work func() error) (result, error) {
	ctx, stop := context.WithCancel(context.Background())
	outcome := make(chan error)
	var met result
	go func() {
		var err error
		met, err = l.run(ctx, addr)
		outcome <- err
	}()
	err := work()
	stop()
	err = errors.Join(err, <-outcome)
	return met, err
}

// surveyReport holds one store's findings, a size each.
type surveyReport struct {
	store string
	sizes []int
	found []findings
}

func (r surveyReport) largest() findings { return r.found[len(r.found)-1] }

func (r surveyReport) largestName() string { return count(r.sizes[len(r.sizes)-1]) }

// growth compares the last size with the first.
func (r surveyReport) growth(at spot) float64 {
	return float64(r.largest()[at]) / float64(cmp.Or(r.found[0][at], 1))
}

func (r surveyReport) printSizesHeading(title string, more ...string) {
	columns := []string{""}
	for _, size := range r.sizes {
		columns = append(columns, count(size))
	}
	printHeading(title, append(append(columns, "Growth"), more...)...)
}

// printSizes prints a spot at each size, if it was measured, and then other columns of its row at the largest.
func (r surveyReport) printSizes(at spot, growth float64, more ...string) {
	if r.largest()[at] == 0 {
		return
	}
	cells := []string{at.row}
	for _, found := range r.found {
		cells = append(cells, brief(found[at]))
	}
	cells = append(cells, fmt.Sprintf("%.1f×", growth))
	for _, column := range more {
		cells = append(cells, brief(r.largest()[spot{at.row, column}]))
	}
	printRow(cells...)
}

func (r surveyReport) printFeatures() {
	r.printSizesHeading(fmt.Sprintf("Features, %s: median over HTTP by size, the worst growth of any door, and the other doors at %s",
		r.store, r.largestName()), doors[1:]...)
	for _, f := range features {
		var growth float64
		for _, door := range doors {
			growth = max(growth, r.growth(spot{f.name, door}))
		}
		r.printSizes(spot{f.name, doors[0]}, growth, doors[1:]...)
	}
}

func (r surveyReport) printShapes() {
	printHeading(fmt.Sprintf("Shapes, %s: median over HTTP at %s members, and growth since %s",
		r.store, count(tenthOf(r.sizes[len(r.sizes)-1])), count(tenthOf(r.sizes[0]))), append([]string{""}, shapeColumns...)...)
	for _, s := range oddShapes {
		cells := []string{s.name}
		for _, column := range shapeColumns {
			if at := (spot{s.name, column}); r.largest()[at] > 0 {
				cells = append(cells, fmt.Sprintf("%s (%.1f×)", brief(r.largest()[at]), r.growth(at)))
			}
		}
		if len(cells) > 1 {
			printRow(cells...)
		}
	}
}

func (r surveyReport) printChores() {
	r.printSizesHeading(fmt.Sprintf("Heavy work, %s: one run by size, and the longest wait on another board meanwhile at %s",
		r.store, r.largestName()), worstRead, worstWrite)
	for _, c := range chores {
		at := spot{c.name, choreTime}
		r.printSizes(at, r.growth(at), worstRead, worstWrite)
	}
	fmt.Println("\nThe segment, the sorted set, the import and the partition have a tenth of the members, up to 200k. There are as many boards, up to 100k.")
}

// brief writes a time in the unit that suits it, and nothing for one that was not measured.
func brief(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d < time.Millisecond:
		return fmt.Sprintf("%d µs", d.Microseconds())
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	default:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
}
