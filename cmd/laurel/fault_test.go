package main

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/testserver"
)

// fault breaks something while a load runs, and leaves the servers running.
type fault struct {
	name   string
	strike func(*load) error
}

func TestFaultsOnOneRedis(t *testing.T) {
	t.Parallel()
	redis := testserver.Standalone(testserver.Redis, "--user", "laurel", "on", ">"+password, "~*", "+@all").For(t)
	sql := testserver.SQL(testserver.MariaDB).For(t)
	toRedis, toSQL := testserver.NewProxy(t, redis.Addr), testserver.NewProxy(t, sql.Addr)
	nodes := startTwoNodes(t, "redis://laurel:"+password+"@"+toRedis.Addr, strings.Replace(database(t, sql), sql.Addr, toSQL.Addr, 1))

	withstand(t, nodes,
		fault{"kill a node", func(*load) error { return crash(nodes.a.Process) }},
		fault{"flush Redis", func(*load) error { return flush(redis) }},
		fault{"have Redis evict keys", func(l *load) error { return evict(l, redis) }},
		fault{"lose replies of MySQL", func(*load) error {
			return errors.Join(toSQL.LoseReplies(";COMMIT", 20), toSQL.LoseReplies("SELECT", 20))
		}},
		fault{"lose replies of Redis", func(*load) error { return toRedis.LoseReplies("EVALSHA", 20) }},
		fault{"lose replies of the nodes", func(*load) error {
			return errors.Join(nodes.fronts[0].LoseReplies("POST", 10), nodes.fronts[1].LoseReplies("POST", 10))
		}},
		fault{"restart Redis from an old dump", func(l *load) error {
			do(l.T, redis, "SAVE")
			l.flow()
			return crash(redis.Process)
		}},
		fault{"kill MySQL", func(*load) error { return crash(sql.Process) }},
		fault{"restart MySQL", func(*load) error { return sql.Restart() }},
	)
}

func TestFaultsOnARedisCluster(t *testing.T) {
	t.Parallel()
	redis := testserver.Cluster(testserver.Redis, true).For(t)
	nodes := startTwoNodes(t, redis.URL(), database(t, mariadb.Shared(t)))

	withstand(t, nodes,
		fault{"move a slot", func(l *load) error { return moveSlot(l, redis) }},
		fault{"flush Redis", func(*load) error { return flush(redis.Primaries...) }},
		fault{"fail over to a stale replica", func(l *load) error { return failOver(l, redis) }},
		fault{"kill a node", func(*load) error { return crash(nodes.b.Process) }},
	)
}

// withstand strikes with each fault in turn, while a load runs on new boards.
func withstand(t *testing.T, nodes *twoNodes, faults ...fault) {
	for round := 0; round < testserver.Rounds(t) && !t.Failed(); round++ {
		t.Run(fmt.Sprint("round=", round), func(t *testing.T) {
			l := startLoad(t, nodes, round)
			l.flow()
			for _, f := range faults {
				began := time.Now()
				must(t, f.strike(l))
				l.flow()
				t.Logf("%s: over after %v", f.name, time.Since(began).Round(time.Millisecond))
			}
			l.verify()
			nodes.a.run("", "check")
			// Later rounds flush Redis, and nobody would ask for these indexes again.
			for _, r := range l.races {
				must(t, nodes.b.client.Board(r.id).Delete(t.Context()))
			}
			must(t, nodes.b.client.Board(l.onceBoard).Delete(t.Context()))
		})
	}
}

func crash(p *testserver.Process) error {
	p.Kill()
	return p.Start()
}

func flush(servers ...*testserver.RedisServer) error {
	for _, server := range servers {
		if _, err := server.Do("FLUSHALL"); err != nil {
			return err
		}
	}
	return nil
}

// evict leaves Redis, for a while, a little less memory than it uses.
func evict(l *load, redis *testserver.RedisServer) error {
	number := func(name string) (n int) {
		_, rest, _ := strings.Cut(do(l.T, redis, "INFO").(string), "\n"+name+":")
		_, err := fmt.Sscan(rest, &n)
		must(l.T, err)
		return n
	}
	before := number("evicted_keys")
	eventually(l.T, "keys are evicted", func() bool {
		do(l.T, redis, "CONFIG", "SET", "maxmemory-policy", "allkeys-random", "maxmemory", number("used_memory")-100_000)
		return number("evicted_keys") > before+10
	})
	_, err := redis.Do("CONFIG", "SET", "maxmemory", 0)
	return err
}

// busiest returns the primary with the most tables, and their orders' keys.
func busiest(t *testing.T, redis *testserver.RedisCluster) (primary int, keys []any) {
	for i, server := range redis.Primaries {
		if held := do(t, server, "KEYS", "*}:order").([]any); len(held) > len(keys) {
			primary, keys = i, held
		}
	}
	return primary, keys
}

// moveSlot hands over each slot that the busiest primary uses, a key at a time,
// so that for a while an index lies on two servers.
func moveSlot(l *load, redis *testserver.RedisCluster) error {
	i, orders := busiest(l.T, redis)
	from, to := redis.Primaries[i], redis.Primaries[(i+1)%len(redis.Primaries)]
	fromID, toID := do(l.T, from, "CLUSTER", "MYID"), do(l.T, to, "CLUSTER", "MYID")
	host, port, err := net.SplitHostPort(to.Addr)
	if err != nil {
		return err
	}
	for _, order := range orders {
		slot := do(l.T, from, "CLUSTER", "KEYSLOT", order)
		do(l.T, to, "CLUSTER", "SETSLOT", slot, "IMPORTING", fromID)
		do(l.T, from, "CLUSTER", "SETSLOT", slot, "MIGRATING", toID)
		for do(l.T, from, "CLUSTER", "COUNTKEYSINSLOT", slot) != int64(0) {
			for _, key := range do(l.T, from, "CLUSTER", "GETKEYSINSLOT", slot, 1).([]any) {
				do(l.T, from, "MIGRATE", host, port, key, 0, 5000, "REPLACE")
			}
			time.Sleep(50 * time.Millisecond)
		}
		for _, server := range slices.Concat([]*testserver.RedisServer{to}, redis.Primaries) {
			do(l.T, server, "CLUSTER", "SETSLOT", slot, "NODE", toID)
		}
	}
	return nil
}

// failOver cuts off the busiest primary's replica, lets it fall behind, and
// then promotes it in place of the killed primary.
func failOver(l *load, redis *testserver.RedisCluster) error {
	i, _ := busiest(l.T, redis)
	primary, replica := redis.Primaries[i], redis.Replicas[i]
	linked := func(server *testserver.RedisServer) bool {
		return strings.Contains(do(l.T, server, "INFO", "replication").(string), "master_link_status:up")
	}
	eventually(l.T, "the replica follows", func() bool { return linked(replica) })
	do(l.T, replica, "CONFIG", "SET", "masterauth", "wrong")
	do(l.T, primary, "CLIENT", "KILL", "TYPE", "replica")
	l.flow()
	if linked(replica) {
		return errors.New("the replica has not fallen behind")
	}
	primary.Kill()
	do(l.T, replica, "CLUSTER", "FAILOVER", "TAKEOVER")
	do(l.T, replica, "CONFIG", "SET", "masterauth", "")
	redis.Primaries[i], redis.Replicas[i] = replica, primary
	l.flow()
	return primary.Start()
}
