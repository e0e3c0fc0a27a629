package main

import (
	"fmt"
	"time"
)

const (
	hotRows = 10_000
	// coldConns is small so that latency shows the cost of a rank, not of a queue for the cores.
	coldConns  = 2
	coldTarget = 3 * time.Millisecond
)

// coldSuite asks for members at random, of whom 99% or more are cold. Up to a
// million members, a board held wholly in Redis shows what the tier costs.
func coldSuite(b *bench, sizes []int) error {
	printHeading(fmt.Sprintf("Cold ranks on %s: %d connections read, %d submit, %d send batches of %d", b.sql.Name, coldConns, b.conns, batchConns, batchRows),
		"", "Ranks /s", "Rank p99", "Rank p99, 1,000 changes/s", "Submits /s", "Batched rows /s", "Target")
	return each(b.populations(sizes, uniform, ties, rising), func(p *population) error {
		if p.members <= million {
			if err := b.measureTier(p, false); err != nil {
				return err
			}
		}
		return b.measureTier(p, true)
	})
}

func (b *bench) measureTier(p *population, tiered bool) error {
	name, definition := "all in Redis", "{}"
	if tiered {
		name, definition = fmt.Sprintf("`hot: %d`", hotRows), fmt.Sprintf(`{"hot":%d}`, hotRows)
	}
	return b.withNode(definition, func(n node) error {
		if err := n.fill(p); err != nil {
			return err
		}
		ranks := load{conns: coldConns, request: p.myRank}
		changing := workload{"ranks while scores change", ranks, p.changes()}
		var outcomes []outcome
		for _, w := range []workload{
			{name: "ranks", load: ranks},
			changing,
			{name: "submits", load: load{conns: b.conns, request: p.submit}},
			{name: "batches", load: batches(0, batchRows, p.appendNext)},
		} {
			measured, err := b.measure(w, n.service)
			if err != nil {
				return err
			}
			outcomes = append(outcomes, measured...)
		}
		atRest, inPlay, single, batched := outcomes[0], outcomes[1], outcomes[2], outcomes[3]
		printRow(fmt.Sprintf("%v, %s", p, name), whole(atRest.rate()), millis(atRest.p99()), millis(inPlay.p99())+changing.shortfall(inPlay),
			whole(single.rate()), whole(batched.rate()*batchRows),
			verdict("both under 3 ms", tiered && p.members >= million, max(atRest.p99(), inPlay.p99()) < coldTarget))
		return nil
	})
}
