package resp

import (
	"math"
	"slices"

	"github.com/laurel/laurel/internal/sortedset"
)

// parseCondition reads one of the flags that ZADD and EXPIRE share.
func parseCondition(arg []byte, when *sortedset.Conditions) bool {
	switch {
	case is(arg, "nx"):
		when.IfAbsent = true
	case is(arg, "xx"):
		when.IfPresent = true
	case is(arg, "gt"):
		when.IfGreater = true
	case is(arg, "lt"):
		when.IfLess = true
	default:
		return false
	}
	return true
}

func zadd(c *conn, args [][]byte) error {
	var when sortedset.Conditions
	var countChanged, increase bool
	pairs := args[2:]
	for ; len(pairs) > 0; pairs = pairs[1:] {
		ch, incr := is(pairs[0], "ch"), is(pairs[0], "incr")
		if !ch && !incr && !parseCondition(pairs[0], &when) {
			break
		}
		countChanged, increase = countChanged || ch, increase || incr
	}
	switch {
	case len(pairs) == 0 || len(pairs)%2 != 0:
		return errSyntax
	case when.IfAbsent && when.IfPresent:
		return refusal("ERR XX and NX options at the same time are not compatible")
	case when.IfAbsent && (when.IfGreater || when.IfLess), when.IfGreater && when.IfLess:
		return refusal("ERR GT, LT, and/or NX options at the same time are not compatible")
	case increase && len(pairs) > 2:
		return refusal("ERR INCR option supports a single increment-element pair")
	case increase:
		return c.increase(args[1], pairs[0], pairs[1], when)
	}

	c.ids, c.numbers = c.ids[:0], c.numbers[:0]
	for i := 0; i < len(pairs); i += 2 {
		score, err := parseScore(pairs[i])
		if err != nil {
			return err
		}
		c.ids, c.numbers = append(c.ids, pairs[i+1]), append(c.numbers, score)
	}
	set, err := c.keys.Set(args[1])
	if err != nil {
		return err
	}
	added, changed, err := set.Add(c.ids, c.numbers, when)
	if countChanged {
		added += changed
	}
	c.out.int(added)
	return err
}

func zincrby(c *conn, args [][]byte) error {
	return c.increase(args[1], args[2], args[3], sortedset.Conditions{})
}

func (c *conn) increase(key, amount, id []byte, when sortedset.Conditions) error {
	by, err := parseScore(amount)
	if err != nil {
		return err
	}
	set, err := c.keys.Set(key)
	if err != nil {
		return err
	}
	// A stored zero has no sign, but Redis answers a newcomer with the increment itself.
	echoed := by.Float == 0 && math.Signbit(by.Float) && set.Rules().SortedSet
	if echoed {
		_, present, _ := set.Score(id)
		echoed = !present
	}
	sum, done, err := set.Increase(id, by, when)
	switch {
	case !done:
		c.out.null()
	case echoed:
		c.out.double(appendFloat(nil, by.Float))
	default:
		c.out.score(set.Field(), sum)
	}
	return err
}

func zrem(c *conn, args [][]byte) error {
	set, err := c.keys.Set(args[1])
	if err != nil {
		return err
	}
	return c.count(set.Remove(args[2:]))
}

// count answers with the result of a call that counts.
func (c *conn) count(n int, err error) error {
	c.out.int(n)
	return err
}

func zpop(highest bool) handler {
	return func(c *conn, args [][]byte) error {
		count, shown := int64(1), flatScores
		if len(args) > 3 {
			return errSyntax
		}
		if len(args) == 3 {
			var ok bool
			if count, ok = parseInt(args[2]); !ok || count < 0 {
				return refusal("ERR value is out of range, must be positive")
			}
			shown = withScores
		}
		set, err := c.keys.Set(args[1])
		if err != nil {
			return err
		}
		rows, err := set.Pop(count, highest)
		c.out.rows(rows, shown)
		return err
	}
}

func zscore(c *conn, args [][]byte) error {
	set, err := c.keys.Set(args[1])
	if err != nil {
		return err
	}
	return c.scoreOf(set, args[2])
}

func zmscore(c *conn, args [][]byte) error {
	set, err := c.keys.Set(args[1])
	if err != nil {
		return err
	}
	c.out.array(len(args) - 2)
	for ids := range slices.Chunk(args[2:], sortedset.WarmStride) {
		set.Warm(ids, false)
		for _, id := range ids {
			if err := c.scoreOf(set, id); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *conn) scoreOf(set *sortedset.Set, id []byte) error {
	score, found, err := set.Score(id)
	if found {
		c.out.score(set.Field(), score)
	} else {
		c.out.null()
	}
	return err
}

func zcard(c *conn, args [][]byte) error {
	set, err := c.keys.Set(args[1])
	if err != nil {
		return err
	}
	c.out.int(set.Len())
	return nil
}

func zrank(reverse bool) handler {
	return func(c *conn, args [][]byte) error {
		withScore := len(args) == 4
		if len(args) > 4 {
			return wrongArity(args[0])
		}
		if withScore && !is(args[3], "withscore") {
			return errSyntax
		}
		set, err := c.keys.Set(args[1])
		if err != nil {
			return err
		}
		rank, score, err := set.Rank(args[2], reverse)
		switch {
		case rank < 0 && withScore:
			c.out.nullArray()
		case rank < 0:
			c.out.null()
		case withScore:
			c.out.array(2)
			c.out.int(rank)
			c.out.score(set.Field(), score)
		default:
			c.out.int(rank)
		}
		return err
	}
}
