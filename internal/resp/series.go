package resp

import (
	"slices"
)

// A series is whole MULTI...EXEC blocks that write and have arrived together.
// They run as one stretch, so that a pipeline of them does not pay for a commit
// each. A block that cannot run so is left to be queued command by command.

func (c call) is(name string) bool { return c.cmd != nil && c.cmd.name == name && len(c.args) == 1 }

// seriesLen returns how many of the first calls make up a series.
func seriesLen(calls []call) (n int) {
	for n < len(calls) && calls[n].is("multi") {
		end, writes := n+1, false
		for ; end < len(calls) && calls[end].runnable(); end++ {
			writes = writes || calls[end].cmd.access == writing
		}
		if !writes || end == len(calls) || !calls[end].is("exec") {
			break
		}
		n = end + 1
	}
	return n
}

// runSeries answers the series that calls start with, or its first blocks, and returns how many calls those are.
func (c *conn) runSeries(calls []call) int {
	if c.multi != nil {
		return 0
	}
	for n := seriesLen(calls); n > 0; n = seriesLen(calls[:c.run.done]) {
		err := c.attempt(stretch{calls: calls[:n], writes: true, atomic: true}, stretchRows)
		if err == nil {
			return c.run.done
		}
		if c.run.stopped == nil {
			c.failSeries(calls[:n], err)
			return n
		}
	}
	return 0
}

// frame answers the MULTI or EXEC that calls start with. All that precedes a block's results goes out at its MULTI.
func (c *conn) frame(calls []call) {
	if !calls[0].is("multi") {
		return
	}
	queued := slices.IndexFunc(calls, func(next call) bool { return next.is("exec") }) - 1
	c.out.ok()
	for range queued {
		c.out.status("QUEUED")
	}
	c.out.array(queued)
}

func (c *conn) failSeries(calls []call, err error) {
	for _, next := range calls {
		switch {
		case next.is("multi"):
			c.out.ok()
		case next.is("exec"):
			c.fail(err)
		default:
			c.out.status("QUEUED")
		}
	}
}
