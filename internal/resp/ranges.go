package resp

import (
	"cmp"

	"github.com/laurel/laurel/internal/sortedset"
)

// rangeForm is what the name of a range command says.
type rangeForm struct {
	by      sortedset.Measure
	reverse bool
	// open leaves the measure and the direction to options.
	open bool
	// stored rules out WITHSCORES.
	stored bool
}

// parse reads two ends and the options after them.
func (f rangeForm) parse(args [][]byte, q *sortedset.Query) (shown layout, err error) {
	*q = sortedset.Query{By: f.by, Reverse: f.reverse, Count: -1}
	for options := args[2:]; len(options) > 0; options = options[1:] {
		switch option := options[0]; {
		case is(option, "withscores") && !f.stored:
			shown = withScores
		case is(option, "limit") && len(options) > 2:
			if q.Offset, q.Count, err = parseInts(options[1], options[2]); err != nil {
				return 0, err
			}
			options = options[2:]
		case is(option, "rev") && f.open && !q.Reverse:
			q.Reverse = true
		case is(option, "byscore") && f.open && q.By == sortedset.ByRank:
			q.By = sortedset.ByScore
		case is(option, "bylex") && f.open && q.By == sortedset.ByRank:
			q.By = sortedset.ByLex
		default:
			return 0, errSyntax
		}
	}
	switch {
	case q.By == sortedset.ByRank && q.Count != -1:
		return 0, refusal("ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX")
	case q.By == sortedset.ByLex && shown == withScores:
		return 0, refusal("ERR syntax error, WITHSCORES not supported in combination with BYLEX")
	case q.By == sortedset.ByRank:
		q.Start, q.Stop, err = parseInts(args[0], args[1])
		return shown, err
	}

	parseBound := parseScoreBound
	if q.By == sortedset.ByLex {
		parseBound = parseLexBound
	}
	first, errFirst := parseBound(args[0])
	second, errSecond := parseBound(args[1])
	if q.Min, q.Max = first, second; q.Reverse {
		q.Min, q.Max = second, first
	}
	return shown, cmp.Or(errFirst, errSecond)
}

func zrange(form rangeForm) handler {
	return func(c *conn, args [][]byte) error {
		shown, err := form.parse(args[2:], &c.query)
		if err != nil {
			return err
		}
		set, err := c.keys.Set(args[1])
		if err != nil {
			return err
		}
		rows, err := set.Range(&c.query)
		c.out.rows(rows, shown)
		return err
	}
}

// onRange makes a command that takes a key and two ends, and answers with a count.
func onRange(by sortedset.Measure, count func(*sortedset.Set, *sortedset.Query) (int, error)) handler {
	return func(c *conn, args [][]byte) error {
		if _, err := (rangeForm{by: by}).parse(args[2:], &c.query); err != nil {
			return err
		}
		set, err := c.keys.Set(args[1])
		if err != nil {
			return err
		}
		return c.count(count(set, &c.query))
	}
}
