package resp

import "github.com/laurel/laurel/internal/limit"

// hset is also HMSET, which differs only in its answer.
func hset(c *conn, args [][]byte) error {
	if len(args)%2 != 0 {
		return wrongArity(args[0])
	}
	added, err := c.keys.SetFields(args[1], args[2:])
	if is(args[0], "hmset") {
		c.out.ok()
	} else {
		c.out.int(added)
	}
	return err
}

func hdel(c *conn, args [][]byte) error { return c.count(c.keys.DeleteFields(args[1], args[2:])) }

// hget is also HMGET, which answers with an array.
func hget(c *conn, args [][]byte) error {
	fields, err := c.keys.Fields(args[1])
	if is(args[0], "hmget") {
		c.out.array(len(args) - 2)
	}
	start := len(c.out.buf)
	for _, name := range args[2:] {
		if i := fields.Index(name); i >= 0 {
			c.out.text(fields[i].Text())
		} else {
			c.out.null()
		}
		if len(c.out.buf)-start > limit.CommandBytes {
			return refuse("ERR the reply would pass %d MiB: ask for each field once", limit.CommandBytes>>20)
		}
	}
	return err
}

func hgetall(c *conn, args [][]byte) error {
	fields, err := c.keys.Fields(args[1])
	c.out.pairs(len(fields))
	for _, f := range fields {
		c.out.text(f.Name, f.Text())
	}
	return err
}
