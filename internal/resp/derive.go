package resp

import (
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/keyspace"
	"github.com/laurel/laurel/internal/sortedset"
)

func (c *conn) derive(d *keyspace.Derivation) (size int, err error) {
	if c.alone {
		return c.session.Bulk.Derive(c.server.ctx, d)
	}
	return c.keys.Derive(d)
}

func zrangestore(c *conn, args [][]byte) error {
	d := keyspace.Derivation{Target: args[1], Sources: args[2:3]}
	if _, err := (rangeForm{open: true, stored: true}).parse(args[3:], &d.Recipe.Query); err != nil {
		return err
	}
	return c.count(c.derive(&d))
}

// aggregates is in the order of their sortedset.Aggregate.
var aggregates = []string{"sum", "min", "max", "count"}

func zcombine(intersect bool) handler {
	return func(c *conn, args [][]byte) error {
		n, ok := parseInt(args[2])
		switch {
		case !ok:
			return errNotInteger
		case n < 1:
			return refuse("ERR at least 1 input key is needed for '%s' command", strings.ToLower(string(args[0])))
		case n > int64(len(args)-3):
			return errSyntax
		}
		d := keyspace.Derivation{Target: args[1], Sources: args[3 : 3+n], Recipe: sortedset.Recipe{Query: sortedset.All, Intersect: intersect}}
		if err := parseRecipe(args[3+n:], int(n), &d.Recipe); err != nil {
			// Redis names a source of the wrong type before a wrong option.
			for _, key := range d.Sources {
				if _, err := c.keys.Set(key); err != nil {
					return err
				}
			}
			return err
		}
		return c.count(c.derive(&d))
	}
}

func parseRecipe(options [][]byte, sources int, recipe *sortedset.Recipe) error {
	for len(options) > 0 {
		switch {
		case is(options[0], "weights") && len(options) > sources:
			recipe.Weights = make([]float64, sources)
			for i := range sources {
				weight, err := parseScore(options[1+i])
				if err != nil {
					return refusal("ERR weight value is not a float")
				}
				recipe.Weights[i] = weight.Float
			}
			options = options[1+sources:]
		case is(options[0], "aggregate") && len(options) > 1:
			i := slices.IndexFunc(aggregates, func(name string) bool { return is(options[1], name) })
			if i < 0 {
				return errSyntax
			}
			recipe.Aggregate, options = sortedset.Aggregate(i), options[2:]
		default:
			return errSyntax
		}
	}
	return nil
}

func copyKey(c *conn, args [][]byte) error {
	d := keyspace.Derivation{Target: args[2], Sources: args[1:2], Recipe: sortedset.Recipe{Query: sortedset.All}, Copy: true, KeepTarget: true}
	for options := args[3:]; len(options) > 0; options = options[1:] {
		switch {
		case is(options[0], "replace"):
			d.KeepTarget = false
		case is(options[0], "db") && len(options) > 1:
			options = options[1:]
			if err := checkDatabase(options[0]); err != nil {
				return err
			}
		default:
			return errSyntax
		}
	}
	if string(args[1]) == string(args[2]) {
		return refusal("ERR source and destination objects are the same")
	}
	size, err := c.derive(&d)
	c.out.bool(size > 0)
	return err
}
