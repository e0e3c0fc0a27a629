// Package board holds the rules of a leaderboard as pure functions: what a
// definition may say, how numbers are read, what a submission does to an entry
// and how entries sort. It touches no disk, network or clock.
package board

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
)

// Definition is a board as users write it.
type Definition struct {
	ID         string            `json:"id,omitempty"`
	Title      string            `json:"title,omitempty"`
	Subject    Subject           `json:"subject,omitempty"`
	Fields     []FieldDefinition `json:"fields"`
	Operator   Operator          `json:"operator"`
	Ties       Ties              `json:"ties"`
	Ranking    Ranking           `json:"ranking"`
	Partitions Partitioning      `json:"partitions"`
	Keep       int               `json:"keep,omitempty"`
	Hot        int               `json:"hot,omitempty"`
	Public     bool              `json:"public"`
	RedisKey   string            `json:"redis_key,omitempty"`

	// PublicProfile names the fields of profiles that readers without a key are shown.
	PublicProfile []string        `json:"public_profile,omitempty"`
	Tiers         *TierDefinition `json:"tiers,omitempty"`

	// PlayerPartitions says that each partition is named after a player, and goes when they are erased.
	PlayerPartitions bool `json:"player_partitions,omitempty"`

	Source *SourceDefinition `json:"source,omitempty"`
	League *LeagueDefinition `json:"league,omitempty"`

	Period    *PeriodDefinition   `json:"period,omitempty"`
	OpensAt   string              `json:"opens_at,omitempty"`
	ClosesAt  string              `json:"closes_at,omitempty"`
	Window    *WindowDefinition   `json:"window,omitempty"`
	Snapshots *SnapshotDefinition `json:"snapshots,omitempty"`
	Rewards   []RewardDefinition  `json:"rewards,omitempty"`
	History   int                 `json:"history,omitempty"`
	Guard     *GuardDefinition    `json:"guard,omitempty"`

	Feed []FeedDefinition `json:"feed,omitempty"`

	// SortedSet marks a board that a write on the Redis port made. It takes
	// infinite scores, records no arrival times and is gone once empty.
	SortedSet bool `json:"sorted_set,omitempty"`
}

// FieldDefinition is one criterion of a board.
type FieldDefinition struct {
	Name     string      `json:"name"`
	Order    Order       `json:"order"`
	Type     NumberType  `json:"type"`
	Decimals int         `json:"decimals,omitempty"`
	Min      json.Number `json:"min,omitempty"`
	Max      json.Number `json:"max,omitempty"`
	Operator Operator    `json:"operator,omitempty"`
}

// Operator says how a submission combines with the stored score.
type Operator string

// Best applies to a whole board, Min and Max to single fields.
const (
	Set  Operator = "set"
	Best Operator = "best"
	Add  Operator = "add"
	Min  Operator = "min"
	Max  Operator = "max"
)

// Ties orders entries whose fields are all equal.
type Ties string

// The tie orders.
const (
	First        Ties = "first"
	Last         Ties = "last"
	IDAscending  Ties = "id_asc"
	IDDescending Ties = "id_desc"
)

// Ranking numbers entries whose fields are all equal.
type Ranking string

// The ranking styles.
const (
	Ordinal     Ranking = "ordinal"     // 1 2 3 4
	Competition Ranking = "competition" // 1 2 2 4
	Dense       Ranking = "dense"       // 1 2 2 3
)

// Partitioning says whether a board is split into tables, and in how many a member may stand.
type Partitioning string

// The kinds of partitioning.
const (
	Unpartitioned Partitioning = "none"
	Independent   Partitioning = "independent"
	Exclusive     Partitioning = "exclusive"
)

// Subject says what a board's members are. Empty means Players.
type Subject string

// The subjects.
const (
	Players Subject = "player"
	Groups  Subject = "group"
	Others  Subject = "other"
)

// Order says which end of a field is better.
type Order string

// The orders.
const (
	Descending Order = "desc"
	Ascending  Order = "asc"
)

// NumberType is how a field stores its values. An Integer with decimals is fixed point.
type NumberType string

// The number types.
const (
	Integer NumberType = "integer"
	Float   NumberType = "float"
)

// ParseDefinition reads a definition from JSON, refusing unknown keys.
func ParseDefinition(text []byte) (Definition, error) {
	if len(text) > limit.DefinitionBytes {
		return Definition{}, problem.New(problem.TooLarge, "the definition has %d bytes: the limit is %d", len(text), limit.DefinitionBytes)
	}
	var parsed struct {
		Definition
		ID looseID `json:"id"`
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&parsed); err != nil {
		return Definition{}, explain(err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return Definition{}, invalid("the definition is followed by more text: send one JSON object")
	}
	parsed.Definition.ID = string(parsed.ID)
	return parsed.Definition, checkKeyCase(text)
}

// looseID takes a JSON integer as its digits.
type looseID string

func (id *looseID) UnmarshalJSON(text []byte) error {
	if digits, rest := cutDigits(bytes.TrimPrefix(text, []byte("-"))); len(digits) > 0 && len(rest) == 0 {
		*id = looseID(text)
		return nil
	}
	return json.Unmarshal(text, (*string)(id))
}

// checkKeyCase refuses the capitals that encoding/json lets through, with which a key could be given twice.
func checkKeyCase(text []byte) error {
	var top map[string]json.RawMessage
	var inner struct {
		Fields, Rewards, Feed     []map[string]json.RawMessage
		Guard, Source, League     map[string]json.RawMessage
		Period, Window, Snapshots map[string]json.RawMessage
	}
	if err := errors.Join(json.Unmarshal(text, &top), json.Unmarshal(text, &inner)); err != nil {
		return explain(err)
	}
	for _, object := range append(slices.Concat(inner.Fields, inner.Rewards, inner.Feed), top, inner.Guard, inner.Source, inner.League, inner.Period, inner.Window, inner.Snapshots) {
		for key := range object {
			if lower := strings.ToLower(strings.ToUpper(key)); key != lower {
				return invalid("unknown key %q: write it as %s", key, lower)
			}
		}
	}
	return nil
}

func explain(err error) error {
	if key, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return invalid("unknown key %s: a board has %s; a field has %s; period has %s; guard has %s; a feed has %s",
			key, keysOf[Definition](), keysOf[FieldDefinition](), keysOf[PeriodDefinition](), keysOf[GuardDefinition](), keysOf[FeedDefinition]())
	}
	if strings.HasPrefix(err.Error(), "json: invalid number literal") {
		return invalid("min, max and percent must be decimal numbers, such as 2.5: leave min or max out for no bound")
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return invalid("the definition must be a JSON object")
		}
		return invalid("%s must be %s, not %s", strings.TrimPrefix(mismatch.Field, "Definition."), describe(mismatch.Type), mismatch.Value)
	}
	return invalid("the definition is not valid JSON: %v", err)
}

func describe(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[json.Number]():
		return "a number"
	case kind == reflect.String:
		return "text"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Int:
		return "a whole number"
	case kind == reflect.Slice:
		return "a list"
	}
	return "an object"
}

func keysOf[T any]() string {
	var keys []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "sorted_set" {
			keys = append(keys, key)
		}
	}
	return strings.Join(keys, ", ")
}

func invalid(format string, args ...any) error {
	return problem.New(problem.Invalid, format, args...)
}
