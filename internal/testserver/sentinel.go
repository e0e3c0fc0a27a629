package testserver

import (
	"fmt"
	"os"
	"path/filepath"
)

// MasterName is the name under which a sentinel knows its primary.
const MasterName = "laurel"

const sentinelConfig = `bind %[1]s
port %[2]s
sentinel monitor %[3]s %[1]s %[4]s 1
sentinel down-after-milliseconds %[3]s 1000
sentinel failover-timeout %[3]s 3000
`

// SentinelSet is a primary and a replica, watched by one sentinel. Primary and
// Replica name the roles that the servers started with.
type SentinelSet struct {
	Sentinel, Primary, Replica *RedisServer
}

// Sentinel is a set that is ready to fail over. Both data servers get args.
func Sentinel(flavour Flavour, args ...string) Recipe[*SentinelSet] {
	return Recipe[*SentinelSet]{fmt.Sprintf("sentinel %q", args), flavour, func(program string) (*SentinelSet, error) {
		set := &SentinelSet{}
		if err := set.start(program, args); err != nil {
			set.Close()
			return nil, err
		}
		return set, nil
	}}
}

func (s *SentinelSet) start(program string, args []string) (err error) {
	if s.Primary, err = startRedis(program, args...); err != nil {
		return err
	}
	if s.Replica, err = startRedis(program, append([]string{"--replicaof", loopback, portOf(s.Primary.Addr)}, args...)...); err != nil {
		return err
	}
	if err := s.Replica.awaitSync(); err != nil {
		return err
	}
	p, err := startProcess(func(p *Process) error {
		config := filepath.Join(p.Dir, "sentinel.conf")
		p.Command, p.Ready = []string{program, config, "--sentinel"}, p.logged("+monitor")
		return os.WriteFile(config, fmt.Appendf(nil, sentinelConfig, loopback, portOf(p.Addr), MasterName, portOf(s.Primary.Addr)), 0o600)
	})
	if err != nil {
		return err
	}
	s.Sentinel = &RedisServer{Process: p}
	return await("the sentinel to find the replica", func() bool {
		return s.Sentinel.says("master-link-status ok", "SENTINEL", "REPLICAS", MasterName)
	})
}

// URL returns the sentinel's address with the primary's name.
func (s *SentinelSet) URL() string { return s.Sentinel.URL() + "?master_set=" + MasterName }

// AwaitPrimary waits until the sentinel names server as the primary.
func (s *SentinelSet) AwaitPrimary(server *RedisServer) error {
	return await("a failover", func() bool {
		return s.Sentinel.says(portOf(server.Addr), "SENTINEL", "GET-MASTER-ADDR-BY-NAME", MasterName)
	})
}

// Close implements Server.
func (s *SentinelSet) Close() { closeAll(s.Sentinel, s.Replica, s.Primary) }
