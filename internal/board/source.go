package board

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/schedule"
)

// SourceDefinition makes a board a live, read-only merge of others.
type SourceDefinition struct {
	Boards     []string  `json:"boards"`
	Aggregate  Aggregate `json:"aggregate"`
	Partitions Merging   `json:"partitions"`
	// By is Players for a row a member, or Groups for a row a group.
	By      Subject `json:"by,omitempty"`
	Segment string  `json:"segment,omitempty"`
}

// Aggregate says how the entries behind one derived row combine.
type Aggregate string

// The aggregates.
const (
	BestOf Aggregate = "best"
	SumOf  Aggregate = "sum"
)

// Merging says what becomes of the sources' partitions.
type Merging string

// The ways of merging.
const (
	MergePartitions Merging = "merge"
	KeepPartitions  Merging = "keep"
)

// Check verifies s and fills in its defaults.
func (s *SourceDefinition) Check() error {
	if s.By == Groups {
		s.Aggregate = cmp.Or(s.Aggregate, SumOf)
	} else if s.By != "" {
		return invalid("source: by is %.40q: use group, or leave it out", string(s.By))
	}
	err := cmp.Or(choose("aggregate", &s.Aggregate, BestOf, SumOf), choose("partitions", &s.Partitions, MergePartitions, KeepPartitions))
	if n := len(s.Boards); n == 0 || n > limit.Sources {
		return invalid("source: boards has %d items: name 1 to %d", n, limit.Sources)
	}
	for i, id := range s.Boards {
		if err = cmp.Or(err, CheckID("an id in boards", id)); err == nil && slices.Contains(s.Boards[:i], id) {
			err = fmt.Errorf("boards names %q twice", id)
		}
	}
	if s.Segment != "" {
		err = cmp.Or(err, CheckID("segment", s.Segment))
	}
	return within("source: ", err)
}

// Derive compiles a definition with a checked Source, given the rules of the boards that it names.
// What the board inherits, def may leave out or restate, but not contradict.
func Derive(def Definition, sources []*Rules) (*Rules, error) {
	inherited, err := def.Source.inheritance(sources)
	if err != nil {
		return nil, within("source: ", err)
	}
	if key := def.contradiction(&inherited); key != "" {
		return nil, invalid("%s comes from the sources of a derived board, and differs from theirs: leave it out", key)
	}
	if key := def.writeRule(); key != "" {
		return nil, invalid("%s cannot go with source: a derived board takes no submissions, so set it on the sources", key)
	}
	if def.Period != nil {
		inherited.Period.Retain = def.Period.Retain
	}
	def.Ties, def.Ranking = cmp.Or(def.Ties, sources[0].Ties), cmp.Or(def.Ranking, sources[0].Ranking)
	rules, err := Compile(def.inheriting(&inherited))
	if err != nil || sources[0].Eras == nil {
		return rules, err
	}
	return rules.WithEras(sources[0].Eras)
}

// Rederive is Derive for a derived board whose sources have changed.
func (r *Rules) Rederive(sources []*Rules) (*Rules, error) {
	def := r.inheriting(&Definition{})
	if r.Period != nil && sources[0].Period != nil {
		def.Period = &PeriodDefinition{Retain: r.Period.Retain}
	}
	return Derive(def, sources)
}

func (def Definition) inheriting(from *Definition) Definition {
	def.Subject, def.Fields, def.Partitions = from.Subject, from.Fields, from.Partitions
	def.Period, def.OpensAt, def.ClosesAt = from.Period, from.OpensAt, from.ClosesAt
	return def
}

func (def *Definition) contradiction(inherited *Definition) (key string) {
	differs := func(given, from string) bool { return given != "" && given != from }
	switch {
	case differs(string(def.Subject), string(cmp.Or(inherited.Subject, Players))):
		return "subject"
	case def.Fields != nil && !slices.EqualFunc(def.Fields, inherited.Fields, func(a, b FieldDefinition) bool { return a.shape() == b && a.Min+a.Max == "" }):
		return "fields"
	case differs(string(def.Partitions), string(inherited.Partitions)):
		return "partitions"
	case def.Period != nil && (inherited.Period == nil || !def.Period.restates(inherited.Period)):
		return "period"
	case differs(def.OpensAt, inherited.OpensAt):
		return "opens_at"
	case differs(def.ClosesAt, inherited.ClosesAt):
		return "closes_at"
	}
	return ""
}

func (p PeriodDefinition) restates(inherited *PeriodDefinition) bool {
	if p.Spec == (schedule.Spec{}) {
		p.Spec = inherited.Spec
	}
	p.Timezone, p.Retain = cmp.Or(p.Timezone, inherited.Timezone), 0
	p.Grace, p.Closing = cmp.Or(p.Grace, inherited.Grace), cmp.Or(p.Closing, inherited.Closing)
	return p == *inherited
}

// writeRule names a key of def that is about submissions.
func (def *Definition) writeRule() (key string) {
	switch {
	case cmp.Or(def.Operator, Set) != Set:
		return "operator"
	case def.Keep != 0:
		return "keep"
	case def.History != 0:
		return "history"
	case def.Window != nil:
		return "window"
	case def.Feed != nil:
		return "feed"
	case def.Guard != nil:
		return "guard"
	case def.League != nil:
		return "league"
	}
	return ""
}

// shape returns what decides how the field's values are stored and sorted.
func (f FieldDefinition) shape() FieldDefinition {
	return FieldDefinition{Name: f.Name, Order: cmp.Or(f.Order, Descending), Type: cmp.Or(f.Type, Integer), Decimals: f.Decimals}
}

// inheritance returns the keys that a board takes from its sources, which must agree on them.
func (s *SourceDefinition) inheritance(sources []*Rules) (def Definition, err error) {
	first := sources[0]
	def = Definition{Subject: first.Subject, Partitions: Unpartitioned, OpensAt: first.OpensAt, ClosesAt: first.ClosesAt}
	if first.Period != nil {
		def.Period = &PeriodDefinition{Spec: first.Period.Spec, Grace: first.Period.Grace, Closing: first.Period.Closing}
	}
	longestGrace := first.grace
	for i, source := range sources {
		// A field can be appended to one source at a time; until the others have it, it is 0 there.
		for _, f := range source.Fields[min(len(def.Fields), len(source.Fields)):] {
			def.Fields = append(def.Fields, f.shape())
		}
		if err := s.checkSource(source, first, def.Fields); err != nil {
			return def, fmt.Errorf("board %q %w", s.Boards[i], err)
		}
		if source.grace > longestGrace {
			longestGrace, def.Period.Grace = source.grace, source.Period.Grace
		}
		if source.closesByHand {
			def.Period.Closing = ByHand
		}
	}
	if s.Partitions == KeepPartitions {
		if def.Partitions = Independent; len(sources) == 1 && s.By == "" {
			def.Partitions = first.Partitions
		}
	}
	if s.By == Groups {
		def.Subject = Groups
	}
	return def, nil
}

func (s *SourceDefinition) checkSource(source, first *Rules, fields []FieldDefinition) error {
	switch {
	case source.SortedSet:
		return fmt.Errorf("is a plain sorted set, which can vanish: define it first")
	case source.Keep > 0:
		return fmt.Errorf("has keep, so it lacks entries that could count")
	case !slices.EqualFunc(source.Fields, fields[:len(source.Fields)], func(a, b FieldDefinition) bool { return a.shape() == b }):
		return fmt.Errorf("has other fields than %q: their names, order, types and decimals must agree", s.Boards[0])
	case source.PeriodSpec() != first.PeriodSpec() || source.Lifetime != first.Lifetime:
		return fmt.Errorf("has another period, opens_at or closes_at than %q: they must agree", s.Boards[0])
	case source.PeriodSpec().Every == "manual" && len(s.Boards) > 1:
		return fmt.Errorf("has manual periods, which cannot agree with another board's: give the sources a schedule")
	case cmp.Or(source.Subject, Players) != cmp.Or(first.Subject, Players):
		return fmt.Errorf("has another subject than %q: they must agree", s.Boards[0])
	case !source.OfPlayers() && (s.By == Groups || s.Segment != ""):
		return fmt.Errorf("is not a board of players, and only players are in groups and segments")
	case s.Partitions == KeepPartitions && !source.Partitioned():
		return fmt.Errorf("has no partitions to keep")
	case s.By == Groups && s.Aggregate == SumOf && slices.ContainsFunc(source.Criteria, func(f Field) bool { return f.float }):
		return fmt.Errorf("has a float field, whose running total would drift: give the field decimals instead")
	}
	return nil
}

// PeriodSpec returns the board's schedule, which is zero if it has no periods.
func (r *Rules) PeriodSpec() schedule.Spec {
	if r.Period == nil {
		return schedule.Spec{}
	}
	return r.Period.Spec
}

// WithFollowers returns r with the ids of the boards that are derived from it.
func (r *Rules) WithFollowers(ids []string) *Rules {
	followed := *r
	followed.Followers = ids
	return &followed
}

// kind is what a derived board cannot change while it holds entries.
func (s *SourceDefinition) kind() string {
	if s == nil {
		return "absent"
	}
	return fmt.Sprintf("%s by %s", s.Aggregate, cmp.Or(s.By, "member"))
}
