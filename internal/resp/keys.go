package resp

import (
	"math"
	"strings"

	"github.com/laurel/laurel/internal/keyspace"
	"github.com/laurel/laurel/internal/sortedset"
)

func del(c *conn, args [][]byte) error { return c.count(c.keys.Delete(args[1:])) }

func exists(c *conn, args [][]byte) error {
	found := 0
	for _, key := range args[1:] {
		kind, err := c.keys.Type(key)
		if err != nil {
			return err
		}
		if kind != keyspace.None {
			found++
		}
	}
	c.out.int(found)
	return nil
}

func keyType(c *conn, args [][]byte) error {
	kind, err := c.keys.Type(args[1])
	c.out.status(string(kind))
	return err
}

func rename(c *conn, args [][]byte) error {
	_, err := c.keys.Rename(args[1], args[2], true)
	c.out.ok()
	return err
}

func renamenx(c *conn, args [][]byte) error {
	return c.confirm(c.keys.Rename(args[1], args[2], false))
}

func persist(c *conn, args [][]byte) error { return c.confirm(c.keys.Persist(args[1])) }

// confirm answers with the result of a call that may do nothing.
func (c *conn) confirm(done bool, err error) error {
	c.out.bool(done)
	return err
}

// The units of the expiry commands, and the moments that they count from, in milliseconds.
const (
	milliseconds = 1
	seconds      = 1000
)

func fromNow(c *conn) int64 { return c.keys.Now() }
func fromEpoch(*conn) int64 { return 0 }

func expire(unit int64, origin func(*conn) int64) handler {
	return func(c *conn, args [][]byte) error {
		var when sortedset.Conditions
		for _, option := range args[3:] {
			if !parseCondition(option, &when) {
				return refuse("ERR Unsupported option %.128s", option)
			}
		}
		n, ok := parseInt(args[2])
		switch {
		case when.IfAbsent && (when.IfPresent || when.IfGreater || when.IfLess):
			return refusal("ERR NX and XX, GT or LT options at the same time are not compatible")
		case when.IfGreater && when.IfLess:
			return refusal("ERR GT and LT options at the same time are not compatible")
		case !ok:
			return errNotInteger
		case n < math.MinInt64/unit || n > (math.MaxInt64-origin(c))/unit:
			return refuse("ERR invalid expire time in '%s' command", strings.ToLower(string(args[0])))
		}
		return c.confirm(c.keys.Expire(args[1], origin(c)+n*unit, when))
	}
}

func ttl(unit int64, origin func(*conn) int64) handler {
	return func(c *conn, args [][]byte) error {
		at, err := c.keys.Expiry(args[1])
		if at > 0 {
			at = int64((uint64(at-origin(c)) + uint64(unit)/2) / uint64(unit))
		}
		c.out.int64(at)
		return err
	}
}
