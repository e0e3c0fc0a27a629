package board

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/formula"
	"github.com/laurel/laurel/internal/limit"
)

// FeedDefinition says how events of one type become submissions.
type FeedDefinition struct {
	Event     string                `json:"event"`
	When      Expression            `json:"when,omitempty"`
	Member    Expression            `json:"member,omitempty"`
	Partition Expression            `json:"partition,omitempty"`
	Fields    map[string]Expression `json:"fields"`
}

// Expression is the text of a formula. A JSON number or boolean is taken as it is written.
type Expression string

// UnmarshalJSON implements json.Unmarshaler.
func (x *Expression) UnmarshalJSON(text []byte) error {
	if strings.IndexByte(`"[{n`, text[0]) >= 0 {
		return json.Unmarshal(text, (*string)(x))
	}
	*x = Expression(text)
	return nil
}

// Feed is a checked FeedDefinition. A formula that was left out is nil.
type Feed struct {
	Event                   string
	When, Member, Partition *formula.Formula
	// Values follows the board's fields.
	Values []*formula.Formula
	// Scope names the feed's series of recent values. It is empty if there are none.
	Scope string
}

// Feeding is the checked feed of a board.
type Feeding struct {
	Feeds []Feed
	// Series holds each series of the feeds once, at the greatest length that they ask for.
	Series []formula.Series
}

// compileFeed is given the operator as it was written.
func (r *Rules) compileFeed(stated Operator) error {
	switch {
	case len(r.Feed) > limit.Feeds:
		return invalid("feed has %d items: the limit is %d", len(r.Feed), limit.Feeds)
	case len(r.Feed) > 0 && stated == "":
		return invalid("a board with a feed must state its operator: add sums the events, best keeps the best one, set the latest")
	}
	scopes := map[string]int{}
	for i, def := range r.Feed {
		feed, err := r.newFeed(def, scopes)
		if err != nil {
			return invalid("feed[%d].%v", i, err)
		}
		r.Feeds = append(r.Feeds, feed)
	}
	if len(r.Series) > limit.RecentSeries {
		return invalid("feed keeps %d different recent values: the limit is %d", len(r.Series), limit.RecentSeries)
	}
	return nil
}

func (r *Rules) newFeed(def FeedDefinition, scopes map[string]int) (feed Feed, err error) {
	if err := r.checkFeed(def); err != nil {
		return feed, err
	}
	compile := func(key string, source Expression, gives formula.Kind, scope string) *formula.Formula {
		if source == "" || err != nil {
			return nil
		}
		f, cause := formula.Compile(string(source), gives, scope)
		if cause != nil {
			err = fmt.Errorf("%s: %w", key, cause)
			return nil
		}
		for _, series := range f.Series {
			feed.Scope = scope
			r.keepSeries(series)
		}
		return f
	}
	const idOrNumber = formula.Text | formula.Number
	feed.Event = def.Event
	feed.When = compile("when", def.When, formula.Bool, "")
	feed.Member = compile("member", def.Member, idOrNumber, "")

	// A series lasts as long as it follows the same events, wherever its feed stands in the list.
	scope := def.Event
	for _, f := range []*formula.Formula{feed.When, feed.Member} {
		if scope += "\x00"; f != nil {
			scope += f.Canonical
		}
	}
	scopes[scope]++
	scope = fmt.Sprint(scope, "\x00", scopes[scope])

	feed.Partition = compile("partition", def.Partition, idOrNumber, scope)
	for _, field := range r.Fields {
		feed.Values = append(feed.Values, compile("fields."+field.Name, def.Fields[field.Name], idOrNumber, scope))
	}
	return feed, err
}

func (r *Rules) checkFeed(def FeedDefinition) error {
	switch {
	case len(def.Fields) == 0:
		return invalid("fields is missing: give a formula for %s", r.fieldNames())
	case def.Partition != "" && !r.Partitioned():
		return invalid("partition is given, but the board has no partitions: set partitions, or leave it out")
	case def.Partition == "" && r.Partitions == Independent:
		return invalid("partition is missing: this board is split into partitions, so give a formula for one")
	}
	for _, name := range slices.Sorted(maps.Keys(def.Fields)) {
		if !slices.ContainsFunc(r.Fields, func(f FieldDefinition) bool { return f.Name == name }) {
			return invalid("fields names %.80q, but the board has %s", name, r.fieldNames())
		}
		if def.Fields[name] == "" {
			return invalid("fields.%s is empty: give a formula", name)
		}
	}
	for _, f := range r.Fields {
		if def.Fields[f.Name] == "" && r.Operator != Add && f.Operator != Add {
			return invalid("fields lacks %q: operator %s needs all of %s", f.Name, r.Operator, r.fieldNames())
		}
	}
	return CheckID("event", def.Event)
}

func (r *Rules) keepSeries(series formula.Series) {
	i := slices.IndexFunc(r.Series, func(s formula.Series) bool { return s.ID == series.ID })
	if i < 0 {
		r.Series = append(r.Series, series)
	} else if series.Length > r.Series[i].Length {
		r.Series[i] = series
	}
}
