package resp

import (
	"errors"
	"fmt"
	"time"

	"github.com/laurel/laurel/internal/keyspace"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/sortedset"
)

const (
	// stretchRows is how much copying and scanning a stretch may do while other clients wait.
	stretchRows = 5_000

	busyPause    = 5 * time.Millisecond
	busyPatience = 5 * time.Minute
)

// stretch is consecutive commands that share one view or transaction. Unless it
// is atomic, it may end early: when enough replies have gathered, or before a
// command that must wait or run alone. A series may also end after any EXEC.
type stretch struct {
	calls          []call
	writes, atomic bool

	// start is where its replies begin, and done how many commands have one.
	start, done int
	// stopped is why calls[done] could not run, if it could not.
	stopped error
}

// runCalls runs the first of calls and as many more as can share its view or transaction, and returns how many ran.
func (c *conn) runCalls(calls []call) int {
	run := stretch{writes: calls[0].cmd.access == writing}
	end := 1
	for i := 1; i < len(calls) && calls[i].runnable() && (run.writes || calls[i].cmd.access != writing); i++ {
		// Reads after the last write are cheaper in a view.
		if !run.writes || calls[i].cmd.access == writing {
			end = i + 1
		}
	}
	run.calls = calls[:end]

	err := c.whileBusy(func() error {
		if err := c.attempt(run, stretchRows); err != nil || c.run.done > 0 {
			return err
		}
		switch {
		case errors.Is(c.run.stopped, keyspace.ErrBulk):
			return c.runAlone(calls[0])
		case errors.Is(c.run.stopped, sortedset.ErrNoRoom):
			return "ERR " + c.noRoom()
		}
		return c.run.stopped
	})
	if err == nil {
		return max(1, c.run.done)
	}
	if c.run.done == 0 && c.run.stopped != nil {
		end = 1 // the others were not tried
	}
	for range end {
		c.fail(err)
	}
	return end
}

// attempt runs a stretch once. If that fails, it leaves no reply.
func (c *conn) attempt(run stretch, budget int) (err error) {
	run.start = len(c.out.buf)
	c.run = run
	if run.writes {
		err = c.session.Update(c.server.ctx, budget)
	} else {
		err = c.session.View(c.server.ctx, budget)
	}
	if err != nil {
		c.out.buf = c.out.buf[:run.start]
	}
	c.run.atomic = false
	return err
}

// runStretch is what the session calls, perhaps several times, in the view or transaction.
func (c *conn) runStretch() error {
	run := &c.run
	c.out.buf, run.done, run.stopped = c.out.buf[:run.start], 0, nil
	for warmed := 0; run.done < len(run.calls); {
		if run.done == warmed {
			warmed += c.warm(run.calls[warmed:])
		}
		next := run.calls[run.done]
		framing := next.cmd.access == session
		if framing {
			c.frame(run.calls[run.done:])
		} else if err := c.call(next); stopsStretch(err) {
			if run.stopped = err; run.atomic {
				return err
			}
			return nil
		} else if err != nil {
			c.fail(err)
		}
		if run.atomic && len(c.out.buf)-run.start > limit.MultiBytes {
			run.stopped = errMultiReplies
			return run.stopped
		}
		if run.atomic && !c.holdReplies(run.start) {
			run.stopped = errOverloaded
			return run.stopped
		}
		if run.done++; len(c.out.buf) > flushBytes && (!run.atomic || framing && next.is("exec")) {
			break
		}
	}
	return nil
}

// stopsStretch reports whether a command that failed with err might succeed if it were run otherwise.
func stopsStretch(err error) bool {
	return err != nil && (errors.Is(err, keyspace.ErrBusy) || errors.Is(err, keyspace.ErrBulk) || errors.Is(err, sortedset.ErrNoRoom))
}

// noRoom refuses the command at which the last stretch stopped.
func (c *conn) noRoom() refusal {
	return refusal(fmt.Sprintf("%s would take one transaction past %d changed members, the limit on the cluster store: send it in parts",
		c.run.calls[c.run.done].args[0], c.keys.MaxChanges))
}

// runAlone runs a command that is too large for a stretch.
func (c *conn) runAlone(large call) error {
	c.alone = true
	defer func() { c.alone = false }()
	return c.call(large)
}

// warm readies the members of the next calls on one key, so that their cache
// misses overlap, and returns how many calls that covers.
func (c *conn) warm(calls []call) int {
	if len(calls) < 2 || calls[0].cmd.member == 0 {
		return 1
	}
	key, ranks := calls[0].args[1], false
	c.ids = c.ids[:0]
	for _, next := range calls[:min(len(calls), sortedset.WarmStride)] {
		member := next.cmd.member
		if member == 0 || string(next.args[1]) != string(key) {
			break
		}
		if member < 0 {
			member += len(next.args)
		}
		c.ids, ranks = append(c.ids, next.args[member]), ranks || next.cmd.ranked
	}
	if len(c.ids) > 1 {
		if set, err := c.keys.Set(key); err == nil {
			set.Warm(c.ids, ranks)
		}
	}
	return len(c.ids)
}

// whileBusy repeats try for as long as it meets a key that is being replaced, perhaps from another node.
func (c *conn) whileBusy(try func() error) error {
	for waited := time.Duration(0); ; waited += busyPause {
		if err := try(); !errors.Is(err, keyspace.ErrBusy) {
			return err
		}
		if waited > busyPatience || c.server.ctx.Err() != nil {
			return refusal("ERR a key is being replaced by another client's command, and this one did not run: try again")
		}
		time.Sleep(busyPause)
	}
}
