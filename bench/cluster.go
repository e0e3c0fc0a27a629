package main

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/laurel/laurel/internal/testserver"
)

// node is one Laurel node with its own Redis and SQL servers.
type node struct {
	*service
	redis *testserver.RedisServer
	sql   string // name and version
}

// withNode runs measure on a new node with one empty board.
func (b *bench) withNode(definition string, measure func(node) error) error {
	redis, err := durableRedis.Start()
	if err != nil {
		return err
	}
	defer redis.Close()
	// The default pool, 128 MB, would make this a measure of the disk.
	sql, err := testserver.SQL(b.sql, "--innodb-buffer-pool-size=4G").Start()
	if err != nil {
		return err
	}
	defer sql.Close()
	dsn, err := sql.NewDatabase()
	if err != nil {
		return err
	}
	laurel, err := startService(b.laurel, "serve", "--resp", "off", "--redis", redis.URL(), "--mysql", dsn)
	if err != nil {
		return err
	}
	defer laurel.Close()
	laurel.backends = []*testserver.Process{redis.Process, sql.Process}
	if err := laurel.call(http.MethodPut, boardPath, definition, nil); err != nil {
		return err
	}
	return measure(node{laurel, redis, describe(b.sql.Name, sql.Process)})
}

func clusterSuite(b *bench, sizes []int) error {
	return each(b.populations(sizes, uniform), func(p *population) error {
		return b.withNode("{}", func(n node) error {
			if err := b.compare("Cluster on "+n.sql, n.service, n.redis, p, b.contests(p, targets{member: 1, top: 2, submit: 0.6})); err != nil {
				return err
			}
			if err := b.clusterBatches(n, p); err != nil {
				return err
			}
			return b.clusterRebuilds(n, p)
		})
	})
}

func (b *bench) clusterBatches(n node, p *population) error {
	printHeading(fmt.Sprintf("Cluster, batches of %d: %v; %d connections", batchRows, p, batchConns), "", "Rows /s", "Batch p99", "Target")
	return each([]contest{
		{workload{name: "Batched submits", load: batches(0, batchRows, p.appendNext)}, 50_000},
		{workload{name: "Batched submits with request ids", load: batches(0, batchRows, p.appendNextWithID)}, 30_000},
	}, func(c contest) error {
		if !b.only.MatchString(c.name) {
			return nil
		}
		outcomes, err := b.measure(c.workload, n.service)
		if err != nil {
			return err
		}
		rate := outcomes[0].rate() * batchRows
		printRow(c.name, whole(rate), millis(outcomes[0].p99()), verdict(whole(c.target), p.members == million, rate >= c.target))
		return nil
	})
}

func (b *bench) clusterRebuilds(n node, p *population) (err error) {
	const name = "Rebuild"
	if !b.only.MatchString(name) {
		return nil
	}
	rounds := make([]time.Duration, b.rounds)
	for i := range rounds {
		if rounds[i], err = n.timeRebuild(p); err != nil {
			return err
		}
	}
	printTimesHeading("Cluster, from an emptied Redis to exact answers from a full one")
	printTimes(name, p, rounds, 5*time.Second)
	return nil
}

// timeRebuild keeps asking, since a node may notice the loss only when it reads.
func (n node) timeRebuild(p *population) (time.Duration, error) {
	path := memberPath(0) + "/around"
	before, err := n.standing(path)
	if err != nil {
		return 0, err
	}
	if _, err := n.redis.Do("FLUSHALL", "SYNC"); err != nil {
		return 0, err
	}
	for start := time.Now(); time.Since(start) < replyTimeout; time.Sleep(20 * time.Millisecond) {
		if err = n.wantStanding(path, before); errors.Is(err, errWrongAnswer) {
			return 0, err
		}
		if err == nil {
			if err = n.wantIndexed(p.members); err == nil {
				return time.Since(start), nil
			}
		}
	}
	return 0, fmt.Errorf("no rebuild in %v: %w", replyTimeout, err)
}

const countIndexed = `
local rows = 0
for _, key in ipairs(redis.call('KEYS', '*')) do
  if redis.call('TYPE', key).ok == 'zset' then rows = rows + redis.call('ZCARD', key) end
end
return rows`

// wantIndexed tells a finished rebuild from answers that come out of SQL meanwhile.
func (n node) wantIndexed(members int) error {
	rows, err := n.redis.Do("EVAL", countIndexed, 0)
	if err == nil && rows.(int64) < int64(members) {
		return fmt.Errorf("the index holds %d of %d members", rows, members)
	}
	return err
}
