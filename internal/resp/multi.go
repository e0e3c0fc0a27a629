package resp

import (
	"bytes"
	"errors"
	"slices"
	"unsafe"

	"github.com/laurel/laurel/internal/keyspace"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/sortedset"
)

// transaction is the commands between MULTI and EXEC.
type transaction struct {
	calls []call
	bytes int
	// spoiled says that a command was refused, so that none will run.
	spoiled bool
}

var errMultiReplies = refuse("its replies pass %d MiB: split it", limit.MultiBytes>>20)

func multi(c *conn, _ [][]byte) error {
	if c.multi != nil {
		return refusal("ERR MULTI calls can not be nested")
	}
	c.multi = &transaction{}
	c.out.ok()
	return nil
}

func discard(c *conn, _ [][]byte) error {
	if c.multi == nil {
		return refusal("ERR DISCARD without MULTI")
	}
	c.multi = nil
	c.out.ok()
	return nil
}

// steersMulti reports whether the command runs at once inside a MULTI.
func (cmd *command) steersMulti() bool {
	return cmd.name == "exec" || cmd.name == "discard" || cmd.name == "multi" || cmd.name == "quit"
}

// add queues a copy of a call, whose arguments lie in the input buffer.
func (t *transaction) add(next call) error {
	if next.cmd.access < plain {
		return refusal("ERR Command not allowed inside a transaction")
	}
	if t.spoiled {
		return nil
	}
	whole := bytes.Join(next.args, nil)
	if t.bytes += len(whole) + (len(next.args)+1)*int(unsafe.Sizeof(whole)); t.bytes > limit.MultiBytes {
		return refuse("ERR a MULTI may queue %d MiB: split it", limit.MultiBytes>>20)
	}
	args := make([][]byte, len(next.args))
	for i, arg := range next.args {
		args[i], whole = whole[:len(arg):len(arg)], whole[len(arg):]
	}
	t.calls = append(t.calls, call{cmd: next.cmd, args: args})
	return nil
}

// needsUpdate reports whether the calls write, or read several tables, which a view need not show at one moment.
func (t *transaction) needsUpdate() bool {
	return slices.ContainsFunc(t.calls, func(next call) bool {
		return next.cmd.access != reading || next.cmd.lastKey != 1 || !bytes.Equal(next.args[1], t.calls[0].args[1])
	})
}

func exec(c *conn, _ [][]byte) error {
	t := c.multi
	c.multi = nil
	switch {
	case t == nil:
		return refusal("ERR EXEC without MULTI")
	case t.spoiled:
		return refusal("EXECABORT Transaction discarded because of previous errors.")
	}
	c.out.array(len(t.calls))
	if len(t.calls) == 0 {
		return nil
	}
	defer func() { c.run.calls = nil }() // an idle connection must not keep the queue
	run := stretch{calls: t.calls, writes: t.needsUpdate(), atomic: true}
	err := c.whileBusy(func() error { return c.attempt(run, limit.MultiRows) })
	// Unlike a command's own error, these undo the rest: COPY then DEL must not lose the data.
	if errors.Is(err, keyspace.ErrBulk) {
		err = refuse("%s would take it past %d rows or keys: send that command outside MULTI", t.calls[c.run.done].args[0], limit.MultiRows)
	} else if errors.Is(err, sortedset.ErrNoRoom) {
		err = c.noRoom()
	}
	if cause, ok := errors.AsType[refusal](err); ok {
		return refuse("EXECABORT Transaction discarded because of: %s", cause)
	}
	return err
}
