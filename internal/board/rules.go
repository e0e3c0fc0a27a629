package board

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/limit"
)

// Rules is a checked definition with its defaults filled in. It never changes.
type Rules struct {
	Definition
	// Criteria are the definition's fields, ready for arithmetic.
	Criteria []Field
	// Levels are the tiers, best first.
	Levels []Level
	// Followers are the ids of the boards that are derived from this one.
	Followers []string
	Timing
	Guarding
	Feeding
	prizes []prize
}

// Field is a checked FieldDefinition.
type Field struct {
	FieldDefinition
	float      bool
	infinite   bool
	descending bool
	bounds     Range
}

// PartitionPlaceholder stands for the partition in a redis_key.
const PartitionPlaceholder = "{partition}"

// reservedNames are the other columns of an imported or exported file.
var reservedNames = []string{"member", "at", "partition", "id", "meta", "rank"}

// Compile checks def and fills in its defaults.
func Compile(def Definition) (*Rules, error) {
	stated := def.Operator
	err := cmp.Or(
		compileLeague(&def),
		choose("operator", &def.Operator, Set, Best, Add),
		choose("ties", &def.Ties, First, Last, IDAscending, IDDescending),
		choose("ranking", &def.Ranking, Ordinal, Competition, Dense),
		choose("partitions", &def.Partitions, Unpartitioned, Independent, Exclusive),
	)
	if err = cmp.Or(err, checkSettings(&def)); err != nil {
		return nil, err
	}

	def.Fields = slices.Clone(def.Fields)
	if def.Fields == nil {
		def.Fields = []FieldDefinition{{Name: "score"}}
	}
	if n := len(def.Fields); n == 0 || n > limit.Fields {
		return nil, invalid("fields has %d items: a board has 1 to %d", n, limit.Fields)
	}
	rules := &Rules{Definition: def}
	for i := range def.Fields {
		field, err := rules.compileField(&def.Fields[i])
		if err != nil {
			return nil, invalid("fields[%d]: %v", i, err)
		}
		rules.Criteria = append(rules.Criteria, field)
	}
	if err := cmp.Or(rules.compileTiming(), rules.compileRewards(), rules.compileFeed(stated), rules.compileTiers(), rules.compileGuard(), rules.checkPlayerPartitions()); err != nil {
		return nil, err
	}
	return rules, nil
}

func checkSettings(def *Definition) error {
	if def.Subject != "" {
		if err := choose("subject", &def.Subject, Players, Groups, Others); err != nil {
			return err
		}
	}
	switch {
	case len(def.Title) > limit.TitleBytes:
		return invalid("title has %d bytes: the limit is %d", len(def.Title), limit.TitleBytes)
	case len(def.PublicProfile) > limit.PublicFields:
		return invalid("public_profile has %d fields: the limit is %d", len(def.PublicProfile), limit.PublicFields)
	case def.Keep < 0 || def.Keep > math.MaxInt32:
		return invalid("keep is %d: give a number of rows, or leave it out to keep all", def.Keep)
	case def.Hot < 0 || def.Hot > math.MaxInt32:
		return invalid("hot is %d: give a number of rows, or leave it out for all", def.Hot)
	case def.Keep > 0 && def.Operator != Best:
		return invalid("keep needs operator best: under %s a dropped entry could have climbed back", def.Operator)
	case def.RedisKey == "":
		return nil
	}
	switch placeholders := strings.Count(def.RedisKey, PartitionPlaceholder); {
	case def.Partitions == Unpartitioned && placeholders > 0:
		return invalid("redis_key holds %s, but the board has no partitions", PartitionPlaceholder)
	case def.Partitions != Unpartitioned && placeholders != 1:
		return invalid("redis_key must hold %s once on a board with partitions", PartitionPlaceholder)
	}
	return CheckID("redis_key", def.RedisKey)
}

// checkPlayerPartitions refuses what would keep a partition's name where an erasure cannot remove it.
func (r *Rules) checkPlayerPartitions() error {
	var key string
	switch {
	case !r.PlayerPartitions:
		return nil
	case r.Partitions != Independent || r.Source != nil:
		return invalid("player_partitions needs partitions: independent, on a board that is not derived")
	case r.Timed:
		key = "period, opens_at or closes_at"
	case r.Window != nil:
		key = "window"
	case r.Snapshots != nil:
		key = "snapshots"
	case len(r.Rewards) > 0:
		key = "rewards"
	case r.History > 0:
		key = "history"
	case r.Guard != nil && r.Guard.MaxJump != "":
		key = "max_jump"
	default:
		return nil
	}
	return invalid("player_partitions cannot go with %s, which would keep an erased player's id as a partition's name: leave one of them out", key)
}

func (r *Rules) compileField(def *FieldDefinition) (Field, error) {
	err := cmp.Or(
		CheckID("name", def.Name),
		choose("order", &def.Order, Descending, Ascending),
		choose("type", &def.Type, Integer, Float),
	)
	sameName := func(name string) bool { return strings.EqualFold(name, def.Name) }
	switch {
	case err != nil:
	case slices.ContainsFunc(reservedNames, sameName):
		err = invalid("the name %q is reserved, as are %s", def.Name, strings.Join(reservedNames, ", "))
	case slices.ContainsFunc(r.Criteria, func(f Field) bool { return sameName(f.Name) }):
		err = invalid("the name %q is used twice", def.Name)
	case def.Decimals < 0 || def.Decimals > limit.Decimals:
		err = invalid("decimals is %d: use 0 to %d", def.Decimals, limit.Decimals)
	case def.Decimals > 0 && def.Type == Float:
		err = invalid("decimals makes a field fixed point: leave out type float")
	case def.Operator != "" && r.Operator == Best:
		err = invalid("a field cannot have an operator on a best board, which keeps whole submissions")
	case def.Operator != "":
		err = choose("operator", &def.Operator, Set, Add, Min, Max)
	}
	if err != nil {
		return Field{}, err
	}

	f := Field{float: def.Type == Float, infinite: r.SortedSet, descending: def.Order == Descending, bounds: Everything}
	f.FieldDefinition = *def
	if def.Min != "" {
		if f.bounds.Min, err = f.Parse([]byte(def.Min)); err != nil {
			return Field{}, invalid("min: %v", err)
		}
	}
	if def.Max != "" {
		if f.bounds.Max, err = f.Parse([]byte(def.Max)); err != nil {
			return Field{}, invalid("max: %v", err)
		}
	}
	if f.bounds.Min > f.bounds.Max {
		return Field{}, invalid("min %s is above max %s", def.Min, def.Max)
	}
	return f, nil
}

// choose checks that *value is one of options, and makes it the first if it is empty.
func choose[T ~string](key string, value *T, options ...T) error {
	if *value == "" {
		*value = options[0]
	}
	if slices.Contains(options, *value) {
		return nil
	}
	names := make([]string, len(options))
	for i, option := range options {
		names[i] = string(option)
	}
	return invalid("%s is %.40q: use one of %s", key, string(*value), strings.Join(names, ", "))
}

// OfPlayers reports whether profiles, bans, erasure and activity apply to the board's members.
func (r *Rules) OfPlayers() bool { return r.Subject == "" || r.Subject == Players }

// Partitioned reports whether the board is split into tables.
func (r *Rules) Partitioned() bool { return r.Partitions != Unpartitioned }

// CheckPartition verifies that partition, which may be empty, names a table of the board.
func (r *Rules) CheckPartition(partition string) error {
	switch {
	case r.Partitioned() && partition == "":
		return invalid("partition is missing: this board is split into partitions, so name one")
	case r.Partitioned():
		return CheckID("partition", partition)
	case partition != "":
		return invalid("this board has no partitions: leave partition out")
	}
	return nil
}
