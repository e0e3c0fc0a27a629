package testserver

import (
	"errors"
	"fmt"
	"slices"
)

const primaries, slots = 3, 16384

// RedisCluster is three primaries, each with a third of the slots, in order.
// Replicas[i], if there are replicas, started as the replica of Primaries[i].
type RedisCluster struct {
	Primaries, Replicas []*RedisServer

	// Nodes find each other through the first node's cluster bus.
	firstBus string
}

// Cluster is a Redis Cluster that serves every slot. Each node gets args.
func Cluster(flavour Flavour, replicas bool, args ...string) Recipe[*RedisCluster] {
	return Recipe[*RedisCluster]{fmt.Sprintf("cluster %t %q", replicas, args), flavour, func(program string) (*RedisCluster, error) {
		c := &RedisCluster{}
		if err := c.start(program, replicas, args); err != nil {
			c.Close()
			return nil, err
		}
		return c, nil
	}}
}

func (c *RedisCluster) start(program string, replicas bool, args []string) error {
	for i := range primaries {
		if err := c.join(&c.Primaries, program, args, []any{"CLUSTER", "SET-CONFIG-EPOCH", i + 1},
			[]any{"CLUSTER", "ADDSLOTSRANGE", i * slots / primaries, (i+1)*slots/primaries - 1}); err != nil {
			return err
		}
		if !replicas {
			continue
		}
		if err := c.join(&c.Replicas, program, args); err != nil {
			return err
		}
	}
	if err := c.awaitAll("cluster_state:ok", "CLUSTER", "INFO"); err != nil {
		return err
	}
	for i, replica := range c.Replicas {
		id, err := c.Primaries[i].Do("CLUSTER", "MYID")
		if err != nil {
			return err
		}
		if _, err := replica.Do("CLUSTER", "REPLICATE", id); err != nil {
			return err
		}
	}
	for i, replica := range c.Replicas {
		id, err := c.Primaries[i].Do("CLUSTER", "MYID")
		if err == nil {
			err = errors.Join(replica.awaitSync(), c.awaitAll(replica.Addr, "CLUSTER", "REPLICAS", id))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// join starts a node, adds it to list, prepares it with commands and introduces it.
func (c *RedisCluster) join(list *[]*RedisServer, program string, args []string, commands ...[]any) error {
	bus, err := FreeAddr()
	if err != nil {
		return err
	}
	node, err := startRedis(program, append([]string{
		"--cluster-enabled", "yes", "--cluster-port", portOf(bus), "--cluster-announce-ip", loopback,
		"--cluster-node-timeout", "2000", "--cluster-replica-validity-factor", "0", "--repl-ping-replica-period", "1",
	}, args...)...)
	if err != nil {
		return err
	}
	*list = append(*list, node)
	if c.firstBus == "" {
		c.firstBus = bus
	} else {
		commands = append(commands, []any{"CLUSTER", "MEET", loopback, portOf(c.Primaries[0].Addr), portOf(c.firstBus)})
	}
	for _, command := range commands {
		if _, err := node.Do(command...); err != nil {
			return fmt.Errorf("%v: %w", command, err)
		}
	}
	return nil
}

func (c *RedisCluster) awaitAll(text string, command ...any) error {
	return await(fmt.Sprintf("%q from every node", text), func() bool {
		return !slices.ContainsFunc(c.Nodes(), func(node *RedisServer) bool { return !node.says(text, command...) })
	})
}

// Nodes returns the primaries and then the replicas.
func (c *RedisCluster) Nodes() []*RedisServer { return slices.Concat(c.Primaries, c.Replicas) }

// URL returns an address that lists the three primaries.
func (c *RedisCluster) URL() string {
	return fmt.Sprintf("%s?addr=%s&addr=%s", c.Primaries[0].URL(), c.Primaries[1].Addr, c.Primaries[2].Addr)
}

// Close implements Server.
func (c *RedisCluster) Close() { closeAll(c.Nodes()...) }
