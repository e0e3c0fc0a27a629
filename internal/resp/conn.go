package resp

import (
	"errors"
	"net"
	"strings"

	"github.com/laurel/laurel/internal/gate"
	"github.com/laurel/laurel/internal/keyspace"
	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/sortedset"
)

const (
	// The input buffer starts small, grows to roomyInput while reads fill it, and beyond only for one large command.
	smallInput = 4 << 10
	roomyInput = 64 << 10
	// batchCalls bounds the commands that are taken at once, and so one stretch.
	batchCalls = 1024
	// flushBytes is how many replies gather before they are sent.
	flushBytes = 256 << 10
)

// call is one command as it was sent. Its cmd is nil if there is none of that name.
type call struct {
	cmd  *command
	args [][]byte
	// refused is why the client's key does not allow it, if it does not.
	refused error
}

// runnable reports whether the call may be part of a stretch.
func (c call) runnable() bool {
	return c.cmd != nil && c.cmd.access >= plain && c.cmd.takes(len(c.args)) && c.refused == nil
}

// conn is one client. It takes all the commands that have arrived, runs them in
// stretches, and answers with one write.
type conn struct {
	server *Server
	link   *link
	// stream is the link, or TLS on it.
	stream net.Conn
	id     int64

	// These answer for a large input buffer, the open MULTI and large replies that have yet to be sent.
	input, queued, output gate.Share

	in     []byte
	parser parser
	out    replies

	name, libraryName, libraryVersion string
	// These are zero until the client has shown a key. unwatch keeps that key's end from closing the connection.
	caller  service.Caller
	unwatch func() bool
	session *service.KeySession
	keys    *keyspace.Keys
	multi   *transaction
	closing bool

	run stretch
	// alone says that the running command is outside any view or transaction, and takes its own.
	alone bool

	// These only keep memory from one command for the next.
	args    [][]byte
	calls   []call
	ids     [][]byte
	numbers []sortedset.Number
	query   sortedset.Query
}

func (c *conn) serve() {
	c.in, c.parser.stranger = make([]byte, 0, smallInput), true
	c.unwatch = func() bool { return true }
	defer func() {
		c.unwatch()
		c.input.Release()
		c.queued.Release()
		c.output.Release()
	}()
	for !c.closing {
		n, err := c.stream.Read(c.in[len(c.in):cap(c.in)])
		c.in = c.in[:len(c.in)+n]
		rest := c.answer(c.in)
		c.flush()
		if err != nil {
			return
		}
		if c.keep(rest); c.multi == nil {
			c.queued.Release()
		}
	}
}

// keep makes the input buffer hold only the start of an incomplete command, with room for more.
func (c *conn) keep(rest []byte) {
	size := cap(c.in)
	switch {
	case len(rest) == size, len(c.in) == size && size < roomyInput:
		size *= 2
	case size > roomyInput && len(rest) < roomyInput/2:
		size = roomyInput
	case len(rest) == len(c.in):
		return
	}
	if !c.hold(&c.input, size) {
		c.out.error(string(errOverloaded))
		c.flush()
		c.closing = true
		c.link.Linger()
		return
	}
	if size != cap(c.in) {
		c.in = make([]byte, 0, size)
		// These point into the old buffer, and may have grown with it.
		c.args, c.calls, c.ids, c.numbers, c.query, c.run = nil, nil, nil, nil, sortedset.Query{}, stretch{}
	}
	c.in = append(c.in[:0], rest...)
}

// answer runs the complete commands in input, and returns what follows them.
func (c *conn) answer(input []byte) []byte {
	for !c.closing {
		var err error
		input, err = c.take(input)
		c.screen()
		start := metrics.Now()
		for calls := c.calls; len(calls) > 0 && !c.closing; {
			if calls = calls[c.dispatch(calls):]; len(c.out.buf) > flushBytes {
				c.flush()
			}
		}
		record(c.calls, start)
		if err != nil && !c.closing {
			c.out.error("ERR " + err.Error())
			c.closing = true
		}
		if len(c.calls) == 0 || len(input) == 0 {
			break
		}
	}
	return input
}

// take fills c.calls from input. A stranger's come one by one, as each may lift the limits on the next.
func (c *conn) take(input []byte) (rest []byte, err error) {
	c.args, c.calls = c.args[:0], c.calls[:0]
	var previous call
	for len(c.calls) < batchCalls && (len(c.calls) == 0 || !c.parser.stranger) {
		start, size := len(c.args), 0
		if c.args, size, err = c.parser.next(c.args, input); size == 0 {
			break
		}
		if input = input[size:]; len(c.args) == start {
			continue
		}
		next := call{cmd: previous.cmd, args: c.args[start:]}
		if previous.args == nil || string(next.args[0]) != string(previous.args[0]) {
			next.cmd = lookup(next.args[0])
		}
		c.calls, previous = append(c.calls, next), next
		if next.cmd != nil && next.cmd.access == greeting {
			break // what follows may come under another key
		}
	}
	return input, err
}

// dispatch answers the first of calls and perhaps more, and returns how many.
func (c *conn) dispatch(calls []call) int {
	next := calls[0]
	err := c.admit(next)
	switch {
	case c.closing:
	case err != nil && c.multi != nil && next.cmd != nil && next.cmd.name == "exec":
		c.multi = nil
		c.out.error("EXECABORT Transaction discarded because of: " + strings.TrimPrefix(err.Error(), "ERR "))
	case c.multi != nil && (err != nil || !next.cmd.steersMulti()):
		c.queue(next, err)
	case err != nil:
		c.fail(err)
	case next.cmd.access >= reading:
		return c.runCalls(calls)
	default:
		if n := c.runSeries(calls); n > 0 {
			return n
		}
		if err := c.call(next); err != nil {
			c.fail(err)
		}
	}
	return 1
}

func (c *conn) admit(next call) error {
	switch {
	case next.cmd == nil:
		// A web page can make a browser send an HTTP request here, with commands as its body.
		c.closing = is(next.args[0], "post") || is(next.args[0], "host:")
		return unknown(next.args)
	case !next.cmd.takes(len(next.args)):
		return wrongArity(next.args[0])
	case c.session == nil && next.cmd.access != greeting:
		return errNoAuth
	}
	return next.refused
}

// queue adds a call to the open MULTI, unless it has been refused.
func (c *conn) queue(next call, err error) {
	if err == nil {
		err = c.multi.add(next)
	}
	if err == nil && !c.hold(&c.queued, c.multi.bytes) {
		err = errOverloaded
	}
	if err != nil {
		*c.multi = transaction{spoiled: true}
		c.queued.Release()
		c.fail(err)
		return
	}
	c.out.status("QUEUED")
}

// call runs a handler, and takes back its reply if it fails.
func (c *conn) call(next call) error {
	start := len(c.out.buf)
	err := next.cmd.run(c, next.args)
	// A write has happened by now, and a MULTI is refused as a whole.
	if err == nil && !c.holdReplies(start) && next.cmd.access != writing && !c.run.atomic {
		err = errOverloaded
	}
	if err != nil {
		c.out.buf = c.out.buf[:start]
	}
	return err
}

// fail answers with an error. None has a code on which clients send the command
// again, since the outcome of a write that the store could not confirm is unknown.
func (c *conn) fail(err error) {
	text, isReply := errors.AsType[refusal](err)
	switch {
	case isReply:
		c.out.error(string(text))
	case errors.Is(err, keyspace.ErrWrongType):
		c.out.error("WRONGTYPE Operation against a key holding the wrong kind of value")
	case problem.CodeOf(err) == problem.Forbidden:
		c.out.error("NOPERM " + err.Error())
	case problem.CodeOf(err) == problem.Internal:
		c.server.opts.Logger.Error("a command on the Redis port failed", "error", err)
		c.out.error("ERR internal error: see the server's log")
	default:
		c.out.error("ERR " + err.Error())
	}
}

func (c *conn) flush() {
	defer c.output.Release()
	if len(c.out.buf) == 0 {
		return
	}
	if _, err := c.stream.Write(c.out.buf); err != nil {
		c.closing = true
	}
	if c.out.buf = c.out.buf[:0]; cap(c.out.buf) > 2*flushBytes {
		c.out.buf = nil
	}
}
