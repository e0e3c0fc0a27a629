package resp

import (
	"net/netip"

	"github.com/laurel/laurel/internal/gate"
	"github.com/laurel/laurel/internal/problem"
)

// screen refuses the calls that the client's key does not allow. Only those that
// reach the store count against its rate: were a MULTI refused, the commands
// after it would run one by one.
func (c *conn) screen() {
	if c.session == nil || len(c.calls) == 0 {
		return
	}
	svc := c.server.service
	unconfirmed := svc.Confirm(c.caller)
	if unconfirmed != nil && problem.CodeOf(unconfirmed) == problem.Unauthenticated {
		c.out.error("NOAUTH " + unconfirmed.Error())
		c.closing = true
	}
	if unconfirmed == nil && c.session.ReadOnly == nil && !c.caller.Metered() {
		return
	}
	for i := range c.calls {
		switch next := &c.calls[i]; {
		case next.cmd == nil || next.cmd.access < reading:
		case unconfirmed != nil:
			next.refused = unconfirmed
		case next.cmd.access == writing && c.session.ReadOnly != nil:
			next.refused = c.session.ReadOnly
		default:
			next.refused = svc.Admit(c.caller, netip.Addr{})
		}
	}
}

var errOverloaded = refusal("OOM the server holds as many large commands and replies as it can, and did not run this one: try again shortly")

// hold makes a share answer for what passes the memory that any connection may have.
func (c *conn) hold(share *gate.Share, bytes int) bool {
	return share.Hold(c.link.budget, max(0, bytes-roomyInput))
}

// holdReplies reports whether there is room for the replies from start on. Small ones always have it.
func (c *conn) holdReplies(start int) bool {
	return len(c.out.buf)-start <= roomyInput || c.output.Hold(&c.server.opts.Gate.RedisReplies, len(c.out.buf))
}
