package main

import (
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/laurel/laurel/internal/testserver"
)

// drill is a command for redis-benchmark, and the ratio to the faster peer that Laurel aims for.
type drill struct {
	name, command string
	pipeline      int
	target        float64
	// byCPU compares the server's time for a call, where the client limits the rate.
	byCPU bool
	// durable has the peers sync each write before they reply, as Laurel always does.
	durable bool
}

// drills lists reads first, while the servers hold the same data, and durable
// writes last, as a peer's log stays on. Each __rand_int__ becomes a number of its own below members.
func drills(members int) []drill {
	const (
		member = " player:__rand_int__"
		add    = "ZADD " + boardID + " __rand_int__" + member
		incr   = "ZINCRBY " + boardID + " __rand_int__" + member
		rank   = "ZREVRANK " + boardID + member
		score  = "ZSCORE " + boardID + member
		top    = "ZREVRANGE " + boardID + " 0 99"
	)
	deep := fmt.Sprintf("ZREVRANGE %s %d %d", boardID, members/2, members/2+99)
	return []drill{
		{name: "ZREVRANK, pipeline 32", command: rank, pipeline: 32, target: 2.5},
		{name: "ZSCORE, pipeline 32", command: score, pipeline: 32, target: 1},
		{name: "Top 100, by CPU", command: top, pipeline: 32, target: 2, byCPU: true},
		{name: "Top 100 with scores, by CPU", command: top + " WITHSCORES", pipeline: 32, target: 2, byCPU: true},
		{name: "Deep page, by CPU", command: deep, pipeline: 32, target: 2, byCPU: true},
		{name: "Random pages by score, by CPU", command: "ZRANGE " + boardID + " __rand_int__ -inf BYSCORE REV LIMIT 0 100", pipeline: 32, target: 2, byCPU: true},
		{name: "ZREVRANK, no pipeline", command: rank, pipeline: 1, target: 1},
		{name: "ZSCORE, no pipeline", command: score, pipeline: 1, target: 1},
		{name: "Top 100, no pipeline", command: top, pipeline: 1, target: 1},
		{name: "Deep page, no pipeline", command: deep, pipeline: 1, target: 1},
		{name: "ZADD, pipeline 32, volatile peers", command: add, pipeline: 32, target: 2},
		{name: "ZINCRBY, pipeline 32, volatile peers", command: incr, pipeline: 32, target: 2},
		{name: "ZADD, pipeline 32, durable peers", command: add, pipeline: 32, target: 3, durable: true},
		{name: "ZINCRBY, pipeline 32, durable peers", command: incr, pipeline: 32, target: 3, durable: true},
		{name: "ZADD, no pipeline, durable peers", command: add, pipeline: 1, target: 1, durable: true},
		{name: "ZINCRBY, no pipeline, durable peers", command: incr, pipeline: 1, target: 1, durable: true},
	}
}

// race is a Laurel for each style of board and then the peers, all with the same members.
type race struct {
	*bench
	rig     rig
	members int
	all     []*contender
	laurels int
}

func respSuite(b *bench, sizes []int) error {
	rig, err := newRig()
	if err != nil {
		return err
	}
	return each(sizes, func(members int) error {
		r := &race{bench: b, rig: rig, members: members}
		defer func() {
			for _, c := range r.all {
				c.process.Close()
			}
		}()
		if err := r.start(); err != nil {
			return err
		}
		if err := r.fill(); err != nil {
			return err
		}
		return r.report()
	})
}

func (r *race) start() error {
	enter := func(c *contender, err error) error {
		if err != nil {
			return err
		}
		r.all = append(r.all, c)
		return r.rig.pin(c.process)
	}
	styles := chosen(r.styles, defaultStyle, redisStyle)
	r.laurels = len(styles)
	if err := each(styles, func(s style) error { return enter(r.startLaurelContender(s)) }); err != nil {
		return err
	}
	if err := enter(startPeer("Redis", testserver.Redis8)); err != nil {
		return err
	}
	return enter(startPeer("Valkey", testserver.Valkey))
}

// fill spreads the scores over the range that redis-benchmark draws from, so that a write lands anywhere on the board.
func (r *race) fill() error {
	score := func(member int) int64 { return int64(scramble(uint64(member)) % uint64(r.members)) }
	var group errgroup.Group
	for _, c := range r.all {
		group.Go(func() error { return fillSortedSet(c.port, r.members, score) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return each([][]any{
		{"ZSCORE", boardID, appendMember(nil, r.members-1)},
		{"ZCOUNT", boardID, r.members / 3, r.members / 2},
	}, func(command []any) error { return wantSameReply(r.all, command...) })
}

func (r *race) settle() error {
	var processes []*testserver.Process
	for _, c := range r.all {
		processes = append(processes, c.process)
	}
	return settle(processes...)
}

func (r *race) report() error {
	columns := []string{""}
	for _, c := range r.all {
		columns = append(columns, c.name)
	}
	for _, c := range r.all[:r.laurels] {
		columns = append(columns, c.name+" to the better peer")
	}
	printHeading(fmt.Sprintf("Redis port: %s members; `redis-benchmark -c %d` on one core, the server on another; calls a second and server CPU a call",
		count(r.members), respConns), columns...)
	if err := r.reportMemory("after loading"); err != nil {
		return err
	}
	makeDurable := sync.OnceValue(func() error { return each(r.all[r.laurels:], (*contender).makeDurable) })
	err := each(drills(r.members), func(d drill) error {
		if !r.only.MatchString(d.name) {
			return nil
		}
		if d.durable {
			if err := makeDurable(); err != nil {
				return err
			}
		}
		return r.reportDrill(d)
	})
	if err != nil {
		return err
	}
	return r.reportMemory("after the calls above")
}

func (r *race) reportMemory(when string) error {
	const target = 0.7
	if err := r.settle(); err != nil {
		return err
	}
	r.rest()
	cells := []string{"Resident bytes a member, at rest " + when}
	var sizes []float64
	for _, c := range r.all {
		m, err := memoryOf(c.process)
		if err != nil {
			return err
		}
		size := float64(m.resident) / float64(r.members)
		sizes, cells = append(sizes, size), append(cells, whole(size))
	}
	for i, c := range r.all[:r.laurels] {
		ratio := sizes[i] / slices.Min(sizes[r.laurels:])
		cells = append(cells, judged(ratio, target, r.members == 10*million && c.style == redisStyle, ratio <= target))
	}
	printRow(cells...)
	return nil
}

func (r *race) reportDrill(d drill) error {
	tallies, err := r.measure(d)
	if err != nil {
		return err
	}
	cells := []string{d.name}
	var speeds []float64
	for _, t := range tallies {
		speed := t.rate()
		if d.byCPU {
			speed = 1 / t.microsACall()
		}
		speeds, cells = append(speeds, speed), append(cells, fmt.Sprintf("%s, %.2f µs", whole(t.rate()), t.microsACall()))
	}
	for _, speed := range speeds[:r.laurels] {
		ratio := speed / slices.Max(speeds[r.laurels:])
		cells = append(cells, judged(ratio, d.target, r.members >= million, ratio >= d.target))
	}
	printRow(cells...)
	return nil
}

func judged(ratio, target float64, applies, met bool) string {
	if !applies {
		return times(ratio)
	}
	return fmt.Sprintf("%s (%s)", times(ratio), verdict(fmt.Sprintf("%g×", target), true, met))
}

// measure gives the servers turns, round after round, so that a machine whose speed drifts treats them alike.
func (r *race) measure(d drill) ([]tally, error) {
	tallies := make([]tally, len(r.all))
	for range r.rounds {
		for i, c := range r.all {
			if err := r.settle(); err != nil {
				return nil, err
			}
			pace, err := r.rig.warmUp(c, d, r.members, r.duration/20)
			if err != nil {
				return nil, err
			}
			round, err := r.rig.run(c, d, r.members, int(pace.rate()*r.duration.Seconds()))
			if err != nil {
				return nil, err
			}
			tallies[i] = tallies[i].plus(round)
		}
	}
	// Had redis-benchmark named a member that was not loaded, a write would have added it.
	return tallies, each(r.all, func(c *contender) error { return c.wantReply(int64(r.members), "ZCARD", boardID) })
}
