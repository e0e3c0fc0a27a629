package resp

import (
	"errors"
	"strconv"
	"strings"

	"github.com/laurel/laurel/internal/keyspace"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/sortedset"
)

var errCursor = refusal("ERR invalid cursor")

func parseScan(args [][]byte, ofKeys bool) (scan *keyspace.Scan, err error) {
	scan = &keyspace.Scan{Pattern: []byte("*")}
	if scan.Cursor, err = strconv.ParseUint(string(args[0]), 10, 64); err != nil {
		return nil, errCursor
	}
	for options := args[1:]; len(options) > 0; options = options[2:] {
		switch option := options[0]; {
		case is(option, "novalues"):
			return nil, refusal("ERR NOVALUES option can only be used in HSCAN")
		case len(options) < 2:
			return nil, errSyntax
		case is(option, "match"):
			scan.Pattern = options[1]
		case is(option, "type") && ofKeys:
			scan.Type = keyspace.Type(strings.ToLower(string(options[1])))
		case is(option, "count"):
			var ok bool
			if scan.Count, ok = parseInt(options[1]); !ok {
				return nil, errNotInteger
			}
			if scan.Count < 1 {
				return nil, errSyntax
			}
		default:
			return nil, errSyntax
		}
	}
	return scan, checkPattern(scan.Pattern)
}

func checkPattern(pattern []byte) error {
	if len(pattern) > limit.PatternBytes {
		return refuse("ERR the pattern has %d bytes: the limit is %d", len(pattern), limit.PatternBytes)
	}
	return nil
}

func (c *conn) scanKeys(scan *keyspace.Scan) (keys []string, next uint64, err error) {
	switch {
	case c.alone:
		return c.session.Bulk.ScanKeys(c.server.ctx, scan)
	case scan.Large() && !c.run.atomic:
		return nil, 0, keyspace.ErrBulk
	}
	return c.keys.ScanKeys(scan)
}

func (c *conn) scanMembers(key []byte, scan *keyspace.Scan) (rows sortedset.Rows, next uint64, err error) {
	switch {
	case c.alone:
		return c.session.Bulk.ScanMembers(c.server.ctx, key, scan)
	case scan.Large() && !c.run.atomic:
		return rows, 0, keyspace.ErrBulk
	}
	return c.keys.ScanMembers(key, scan)
}

func (r *replies) cursor(next uint64) {
	r.array(2)
	r.text(strconv.FormatUint(next, 10))
}

func scan(c *conn, args [][]byte) error {
	scan, err := parseScan(args[1:], true)
	if err != nil {
		return err
	}
	keys, next, err := c.scanKeys(scan)
	c.out.cursor(next)
	c.out.texts(keys)
	return err
}

func keys(c *conn, args [][]byte) error {
	if err := checkPattern(args[1]); err != nil {
		return err
	}
	keys, _, err := c.scanKeys(&keyspace.Scan{Pattern: args[1], Count: keyspace.Everything})
	c.out.texts(keys)
	return err
}

func zscan(c *conn, args [][]byte) error {
	scan, err := parseScan(args[2:], false)
	if err != nil && !errors.Is(err, errCursor) {
		// Redis reads the options only if there is a set to scan.
		set, keyErr := c.keys.Set(args[1])
		if keyErr != nil {
			return keyErr
		}
		if !set.Exists() {
			scan, err = &keyspace.Scan{}, nil
		}
	}
	if err != nil {
		return err
	}
	rows, next, err := c.scanMembers(args[1], scan)
	if err != nil {
		return err
	}
	c.out.cursor(next)
	// Scores are text here in RESP3 too.
	resp2 := replies{buf: c.out.buf}
	resp2.rows(rows, flatScores)
	c.out.buf = resp2.buf
	return nil
}
