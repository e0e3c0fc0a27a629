//go:build !race

package resp_test

import (
	"io"
	"strings"
	"testing"
)

// The race detector makes pools lose what they are given, so this file is left out under it.
func TestHotCommandsAllocateNothing(t *testing.T) {
	const depth = 200
	s := newSite(t)
	s.mustDefine("tiers", `{"partitions":"independent","redis_key":"tier:{partition}"}`)
	w := s.connect()
	for _, key := range []string{"set", "tier:gold"} {
		w.fill(key, 500)
		for _, command := range []string{"ZSCORE ? m7", "ZREVRANK ? m7", "ZREVRANGE ? 0 99 WITHSCORES", "ZADD ? 7 m7", "ZINCRBY ? 0 m7"} {
			args := strings.Fields(strings.Replace(command, "?", key, 1))
			pipeline, replies := []byte(strings.Repeat(encode(args), depth)), make([]byte, depth*len(w.do(args...).raw))
			allocations := testing.AllocsPerRun(20, func() {
				must(w.Write(pipeline))
				must(io.ReadFull(w.in, replies))
			})
			// The store may allocate a little for each transaction.
			if allocations > depth/20 {
				t.Errorf("%s: %v allocations for %d commands", args, allocations, depth)
			}
		}
	}
}
