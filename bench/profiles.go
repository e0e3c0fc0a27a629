package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"
)

// appendProfile adds the request that gives a member a profile of six fields, about 150 bytes.
func appendProfile(dst []byte, member int) []byte {
	n := scramble(uint64(member))
	body := fmt.Sprintf(`{"profile":{"name":"Player %d","avatar":"https://cdn.example.com/avatars/%016x.png","country":"%c%c","level":%d,"guild":"guild-%d","vip":%t}}`,
		member, n, 'A'+n%26, 'A'+n>>8%26, n>>16%100, n>>24%10_000, n>>63 == 1)
	dst = append(appendMember(append(dst, "PUT /v1/players/"...), member), headers...)
	return fmt.Appendf(dst, "Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
}

// pages reads pages of 100 with profiles, at the offsets that choose gives.
func (b *bench) pages(p *population, choose func() int) load {
	return load{
		conns: b.conns,
		request: func(dst []byte, _ int) []byte {
			return endGet(strconv.AppendInt(append(dst, "GET "+boardPath+"/entries?include=profile&limit=100&offset="...), int64(choose()), 10))
		},
		verify: func(body []byte) error {
			if found := bytes.Count(body, []byte(`"vip":`)); found != min(100, p.members) {
				return fmt.Errorf("%w: a page has %d profiles", errWrongAnswer, found)
			}
			return nil
		},
	}
}

func profilesSuite(b *bench, sizes []int) error {
	return each(b.populations(sizes, uniform), func(p *population) error {
		err := b.withEmbedded("{}", func(laurel *service) error { return b.measureProfiles("Embedded", laurel, p) })
		if err != nil {
			return err
		}
		return b.withNode("{}", func(n node) error { return b.measureProfiles("Cluster on "+n.sql, n.service, p) })
	})
}

func (b *bench) measureProfiles(title string, laurel *service, p *population) error {
	if err := laurel.fill(p); err != nil {
		return err
	}
	if _, err := (load{conns: 256, requests: p.members, request: appendProfile}).run(context.Background(), laurel.Addr); err != nil {
		return err
	}
	targeted := laurel.backends == nil && p.members == million
	top, anywhere := b.pages(p, func() int { return 0 }), b.pages(p, func() int { return rand.IntN(max(p.members-99, 1)) })

	printHeading(fmt.Sprintf("%s, pages with six-field profiles: %v", title, p), "", "Requests /s", "p99", "Server CPU a request", "Resident", "Target")
	err := each([]workload{
		{name: "Top 100", load: top},
		{"Top 100, 1,000 changes/s", top, p.changes()},
		{name: "100 at a random offset", load: anywhere},
	}, func(w workload) error {
		o, cpu, err := b.measureCPU(w, laurel)
		if err != nil {
			return err
		}
		m, err := memoryOf(laurel.Process)
		printRow(w.name+w.shortfall(o), whole(o.rate()), millis(o.p99()), fmt.Sprint(cpu.Microseconds(), " µs"), megabytes(m.resident),
			verdict("under 200 µs", targeted && w.name == "Top 100", cpu < 200*time.Microsecond))
		return err
	})
	if err != nil || laurel.backends != nil {
		return err
	}
	b.rest()
	return reportMemory(laurel, func() error { return laurel.wantTotal("?include=profile", p.members) }, func(when string, m memory) {
		printRow("At rest, "+when, "", "", "", megabytes(m.resident), verdict("under 130 MB", targeted, m.resident < 130*million))
	})
}

// measureCPU also returns the time that the service and its backends spend for each request of the workload.
func (b *bench) measureCPU(w workload, laurel *service) (o outcome, cpu time.Duration, err error) {
	spent := func() (total time.Duration) {
		for _, p := range append(laurel.backends, laurel.Process) {
			used, _ := cpuTime(strconv.Itoa(p.PID())) // a server that has gone fails the load
			total += used
		}
		return total
	}
	if err := w.run(laurel, b.duration/10, new(outcome)); err != nil {
		return o, 0, err
	}
	if err := laurel.settle(); err != nil {
		return o, 0, err
	}
	before := spent()
	if err := w.run(laurel, time.Duration(b.rounds)*b.duration, &o); err != nil {
		return o, 0, err
	}
	return o, (spent() - before) / time.Duration(len(o.latencies)), nil
}
