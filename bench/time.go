package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
)

// figure is one store's cell of a row, with the target that the embedded store's is held to.
type figure struct {
	name, value string
	target      string
	met         bool
}

// experiment measures a board that starts empty.
type experiment struct {
	name, definition string
	run              func(*bench, *service, *population) ([]figure, error)
}

var experiments = []experiment{
	{"snapshot", `{"snapshots":{"retain":2}}`, (*bench).timeSnapshots},
	{"close", `{"period":{"every":"manual","retain":1}}`, (*bench).timeClosings},
	{"window", windowOf("1000h"), (*bench).timeWindowStep},
}

// timeSuite lets -only choose among names such as "close embedded" and "window cluster".
func timeSuite(b *bench, sizes []int) error {
	return each(b.populations(sizes, uniform), func(p *population) error {
		printHeading(fmt.Sprintf("Snapshots, closings and windows: %v", p), "", "Embedded", "Cluster on "+b.sql.Name, "Target, embedded")
		return each(experiments, func(e experiment) error { return b.onBothStores(e, p) })
	})
}

// onBothStores runs an experiment on the stores that -only allows, and prints its rows.
func (b *bench) onBothStores(e experiment, p *population) (err error) {
	var embedded, cluster []figure
	if b.only.MatchString(e.name + " embedded") {
		err = b.withEmbedded(e.definition, func(s *service) (err error) {
			embedded, err = e.run(b, s, p)
			return err
		})
	}
	if b.only.MatchString(e.name+" cluster") && err == nil {
		err = b.withNode(e.definition, func(n node) (err error) {
			cluster, err = e.run(b, n.service, p)
			return err
		})
	}
	if err == nil {
		printFigures(p, embedded, cluster)
	}
	return err
}

func printFigures(p *population, embedded, cluster []figure) {
	for i := range max(len(embedded), len(cluster)) {
		var name, left, right, target string
		if cluster != nil {
			name, right = cluster[i].name, cluster[i].value
		}
		if embedded != nil {
			f := embedded[i]
			name, left, target = f.name, f.value, verdict(f.target, f.target != "" && p.members == cmp.Or(p.targetSize, million), f.met)
		}
		printRow(name, left, right, target)
	}
}

// during times some work, and measures a load for just as long.
func (s *service) during(l load, work func() error) (took time.Duration, beside result, err error) {
	if err := s.settle(); err != nil {
		return 0, beside, err
	}
	ctx, stop := context.WithCancel(context.Background())
	var group errgroup.Group
	group.Go(func() (err error) {
		beside, err = l.run(ctx, s.Addr)
		return err
	})
	start := time.Now()
	err = work()
	took = time.Since(start)
	stop()
	err = errors.Join(err, group.Wait())
	return took, beside, err
}

// timeFreezing posts to a path that freezes the whole board, each round after prepare.
func (b *bench) timeFreezing(s *service, p *population, name, path string, prepare func() error) ([]figure, error) {
	var rounds []time.Duration
	var writes result
	for range b.rounds {
		if err := prepare(); err != nil {
			return nil, err
		}
		var frozen struct{ Total int }
		took, beside, err := s.during(p.changes(), func() error { return s.call(http.MethodPost, boardPath+path, "{}", &frozen) })
		if err == nil && frozen.Total != p.members {
			err = fmt.Errorf("%s: %w: it holds %d members", name, errWrongAnswer, frozen.Total)
		}
		if err != nil {
			return nil, err
		}
		rounds = append(rounds, took)
		writes.add(beside)
	}
	slices.Sort(rounds)
	median := rounds[len(rounds)/2]
	return []figure{
		{name + ", median", seconds(median), "under 1.5 s", median < 1500*time.Millisecond},
		{"p99 of 1,000 writes/s meanwhile", millis(writes.p99()), "under 20 ms", writes.p99() < 20*time.Millisecond},
		{name: "Slowest of those writes", value: millis(writes.worst())},
	}, nil
}

func (b *bench) timeSnapshots(s *service, p *population) ([]figure, error) {
	if err := s.fill(p); err != nil {
		return nil, err
	}
	figures, err := b.timeFreezing(s, p, "Snapshot", "/snapshots", func() error { return nil })
	if err != nil {
		return nil, err
	}

	top := func(compare string) workload {
		return workload{"top 100, compare=" + compare, load{
			conns: b.conns,
			request: func(dst []byte, _ int) []byte {
				return endGet(append(append(dst, "GET "+boardPath+"/entries?limit=100&compare="...), compare...))
			},
			verify: func(body []byte) error {
				// The first entry tells, and the rest would cost the load generator time.
				if bytes.Contains(body[:min(len(body), 200)], []byte(`"movement"`)) == (compare == "none") {
					return errWrongAnswer
				}
				return nil
			},
		}, p.changes()}
	}
	// They take turns, so that a machine whose speed drifts treats them alike.
	var plain, moving outcome
	for range b.rounds {
		if err := errors.Join(s.settle(), top("none").run(s, b.duration, &plain), top("snapshot").run(s, b.duration, &moving)); err != nil {
			return nil, err
		}
	}
	ratio := moving.rate() / plain.rate()
	return append(figures,
		figure{name: "Top 100 /s, at 1,000 changes/s", value: whole(plain.rate()) + top("none").shortfall(plain)},
		figure{
			"The same with `movement`", fmt.Sprintf("%s (%s)%s", whole(moving.rate()), times(ratio), top("snapshot").shortfall(moving)),
			"at least 0.5×", ratio >= 0.5,
		}), nil
}

func (b *bench) timeClosings(s *service, p *population) ([]figure, error) {
	figures, err := b.timeFreezing(s, p, "Close", "/periods/current/close", func() error { return s.fill(p) })
	if err != nil {
		return nil, err
	}
	// One connection, so that a latency is the cost of a rank and its round trip. The archive's cache starts empty.
	outcomes, err := b.measure(workload{name: "ranks in an archive", load: load{conns: 1, request: func(dst []byte, _ int) []byte {
		return endGet(append(appendMember(append(dst, "GET "+boardPath+"/members/"...), p.pick()), "?period=previous"...))
	}}}, s)
	if err != nil {
		return nil, err
	}
	ranks := outcomes[0]
	mean := ranks.elapsed / time.Duration(len(ranks.latencies))
	return append(figures,
		figure{"Own rank in the archive over HTTP, mean", micros(mean), "under 200 µs", mean < 200*time.Microsecond},
		figure{name: "Its p99", value: micros(ranks.p99())}), nil
}

func micros(d time.Duration) string { return whole(float64(d.Microseconds())) + " µs" }

func windowOf(length string) string {
	return `{"operator":"add","window":{"length":"` + length + `","step":"1h"}}`
}

// timeWindowStep makes a step that changes every entry: each member loses an old
// contribution, and half have no other. Shortening the window starts it at a known moment.
func (b *bench) timeWindowStep(s *service, p *population) ([]figure, error) {
	stayers, longAgo := (p.members+1)/2, `,"at":`+strconv.Quote(time.Now().Add(-500*time.Hour).Format(time.RFC3339))
	err := each([]load{
		batches(p.members, batchRows, func(dst []byte, i int) []byte { return append(p.appendFirst(dst, i), longAgo...) }),
		batches(stayers, batchRows, func(dst []byte, i int) []byte { return appendScore(dst, i, p.nextScore()) }),
	}, func(l load) error {
		_, err := l.run(context.Background(), s.Addr)
		return err
	})
	if err != nil {
		return nil, err
	}

	reads := load{conns: 8, perSecond: 5000, request: (&population{members: stayers, shape: uniform}).myRank}
	var shown time.Duration
	took, beside, err := s.during(reads, func() (err error) {
		start := time.Now()
		if err := errors.Join(s.wantTotal("", p.members), s.call(http.MethodPut, boardPath+"?force=true", windowOf("100h"), nil)); err != nil {
			return err
		}
		err = poll(func() (bool, error) {
			reply, err := s.standing("/entries?limit=1")
			if err == nil && reply.Total != int64(stayers) && reply.Total != int64(p.members) {
				err = fmt.Errorf("%w: %d members, which is half a step", errWrongAnswer, reply.Total)
			}
			return reply.Total == int64(stayers), err
		})
		if shown = time.Since(start); err != nil {
			return err
		}
		return poll(s.idle)
	})
	if err != nil {
		return nil, err
	}
	return []figure{
		{name: "Window step that changes every entry, until it shows", value: seconds(shown)},
		{name: "Until it has been tidied up", value: seconds(took)},
		{name: "p99 of 5,000 reads/s meanwhile", value: millis(beside.p99())},
		{name: "Slowest of those reads", value: millis(beside.worst())},
	}, nil
}

// idle reports whether every job is waiting for its time.
func (s *service) idle() (bool, error) {
	type job struct {
		State string
		Due   time.Time
	}
	var reply struct{ Jobs []job }
	err := s.call(http.MethodGet, "/v1/jobs", "", &reply)
	return !slices.ContainsFunc(reply.Jobs, func(j job) bool { return j.State != "waiting" || j.Due.Before(time.Now()) }), err
}

func poll(done func() (bool, error)) error {
	const patience = 20 * time.Minute
	for start := time.Now(); time.Since(start) < patience; time.Sleep(20 * time.Millisecond) {
		if ok, err := done(); ok || err != nil {
			return err
		}
	}
	return fmt.Errorf("the step has not ended in %v", patience)
}
