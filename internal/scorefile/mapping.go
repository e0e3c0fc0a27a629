package scorefile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// The targets that a column can fill. The board's fields follow them in order.
const (
	targetMember = iota
	targetPartition
	targetID
	targetAt
	targetMeta
	firstField
)

// fit is how well a column's name suits a target. The best fit takes it.
type fit uint8

const (
	fitNone  fit = iota
	fitScore     // "score" stands for the only field, as in the HTTP API
	fitLoose
	fitExact
	fitMappedLoose
	fitMappedExact
	fitNested // inside the "fields" object of a JSON row
)

type target struct {
	name   string
	column string // empty if the target is to stay unfilled
	mapped bool
}

// mapping says which column fills which target.
type mapping []target

// claim is a column's bid for the targets that it suits best.
type claim struct {
	column  string
	targets []int
	fit     fit
}

func newMapping(fields []Field, columns map[string]string) (mapping, error) {
	names := []string{"member", "partition", "id", "at", "meta"}
	for _, field := range fields {
		names = append(names, field.Name)
	}
	m := make(mapping, len(names))
	for i, name := range names {
		m[i] = target{name: name, column: name}
	}
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("--map names the target %q, and this board has only %s", name, strings.Join(names, ", "))
		}
		m[i].column, m[i].mapped = columns[name], true
	}
	return m, nil
}

func (m mapping) claim(column string) claim {
	best := claim{column: strings.TrimSpace(column)}
	for i := range m {
		switch f := m.fit(i, best.column); {
		case f > best.fit:
			best.targets, best.fit = []int{i}, f
		case f == best.fit && f != fitNone:
			best.targets = append(best.targets, i)
		}
	}
	return best
}

func (m mapping) fit(i int, column string) fit {
	t := m[i]
	exact, loose := fitExact, fitLoose
	if t.mapped {
		exact, loose = fitMappedExact, fitMappedLoose
	}
	switch folded := fold(column); {
	case t.column == "":
		return fitNone
	case column == t.column:
		return exact
	case folded == fold(t.column) && folded != "":
		return loose
	case folded == "score" && !t.mapped && i == firstField && len(m) == firstField+1:
		return fitScore
	}
	return fitNone
}

// fold makes "Goal Difference" and "goal_difference" alike.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// missing returns the targets that need a column and have none. A field needs
// one even where a row may omit it, or a misspelt header would import zeros.
func (m mapping) missing(columns []string) []target {
	var missing []target
	for i, t := range m {
		needed := i == targetMember || t.column != "" && (t.mapped || i >= firstField)
		if needed && columns[i] == "" {
			missing = append(missing, t)
		}
	}
	return missing
}

// missingError explains that t has no column among those that the file has.
func missingError(t target, have []string) error {
	return fmt.Errorf("no column is named %q, only %s: say which to use with --map %s=COLUMN", t.column, quoteAll(have), t.name)
}

func quoteAll(names []string) string {
	const shown = 20
	var list []string
	for _, name := range names[:min(len(names), shown)] {
		list = append(list, quote([]byte(name)))
	}
	if len(names) > shown {
		list = append(list, "...")
	}
	return strings.Join(list, ", ")
}
