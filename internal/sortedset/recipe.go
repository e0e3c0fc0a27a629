package sortedset

import (
	"math"
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Aggregate says how the scores of a member in several sets make one.
type Aggregate uint8

// The aggregates. Tally sums the weights of the sets that hold the member.
const (
	Sum Aggregate = iota
	Least
	Greatest
	Tally
)

// Recipe says how to make a sorted set from others: the union or intersection of what Query selects in each.
type Recipe struct {
	Query     Query
	Intersect bool
	// Weights has a factor for each source, or is nil.
	Weights   []float64
	Aggregate Aggregate
}

// Result is the members and scores that a Recipe made.
type Result struct {
	ids    []byte
	ends   []int
	scores []float64
}

// Len returns the number of members.
func (r *Result) Len() int { return len(r.scores) }

func (r *Result) id(i int) []byte {
	if i == 0 {
		return r.ids[:r.ends[0]]
	}
	return r.ids[r.ends[i-1]:r.ends[i]]
}

func (r *Result) add(id []byte, score float64) {
	r.ids = append(r.ids, id...)
	r.ends, r.scores = append(r.ends, len(r.ids)), append(r.scores, score)
}

// reserve makes room ahead, since the copying that grows a large array cannot be preempted.
func (r *Result) reserve(members, idBytes int) {
	r.ids, r.ends, r.scores = withRoom(r.ids, idBytes), withRoom(r.ends, members), withRoom(r.scores, members)
}

func withRoom[T any](s []T, size int) []T {
	if cap(s) >= size {
		return s
	}
	return append(make([]T, 0, size), s...)
}

// Fill writes the members from <= i < to of r into a sorted set.
// It leaves out banned players, whom a closed or a group's board can still name, and counts the rest.
func (s *Set) Fill(r *Result, from, to int) (added int, err error) {
	u := board.Update{Given: 1, At: board.NoTime}
	for i := from; i < to; i++ {
		u.Score[0] = board.FloatValue(r.scores[i])
		if _, err := s.apply(s.stored(r.id(i)), &u); err == nil {
			added++
		} else if problem.CodeOf(err) != problem.Banned {
			return added, err
		}
	}
	return added, nil
}

// Make follows the recipe, and calls pause after every few thousand rows.
func (recipe *Recipe) Make(sources []*Set, pause func()) (*Result, error) {
	// Redis takes the smallest set first, and a sum of floats depends on its order.
	order := make([]int, len(sources))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return sources[a].Len() - sources[b].Len() })

	m := merger{Recipe: recipe, places: make(map[string]int), rounds: len(sources), pause: pause}
	for _, i := range order {
		weight := 1.0
		if recipe.Weights != nil {
			weight = recipe.Weights[i]
		}
		if err := m.take(sources[i], weight); err != nil {
			return nil, err
		}
	}
	if !recipe.Intersect {
		return &m.Result, nil
	}
	var common Result
	common.reserve(m.Len(), len(m.ids))
	for i, seen := range m.seen {
		if seen == len(sources) {
			common.add(m.id(i), m.scores[i])
		}
		if i%mergeRows == 0 {
			pause()
		}
	}
	return &common, nil
}

// merger is a Result in the making, which takes one source in each round.
type merger struct {
	*Recipe
	Result
	round, rounds int
	places        map[string]int
	pause         func()
	// seen counts the sources that hold each member.
	seen []int
}

// mergeRows is how many rows are taken from a source at once.
const mergeRows = 5_000

// admits reports whether this round's source can bring new members.
func (m *merger) admits() bool { return !m.Intersect || m.round == 1 }

func (m *merger) take(source *Set, weight float64) error {
	from, to, err := source.locate(&m.Query)
	m.round++
	for at, page := from, &source.page; err == nil && at < to; at += mergeRows {
		source.table.Read(store.Span{Offset: at, Limit: min(mergeRows, to-at)}, store.EarlierRows, page)
		if at == from && page.Count > 0 && m.admits() {
			m.reserve(to-from, len(page.Rows)/page.Count*(to-from))
			m.seen = withRoom(m.seen, to-from)
		}
		err = m.merge(source, page.Rows, weight)
		m.pause()
	}
	return err
}

func (m *merger) merge(source *Set, rows []byte, weight float64) (err error) {
	var id []byte
	for r := range row.All(rows) {
		id = row.AppendID(id[:0], r.Member())
		score := weight
		if m.Aggregate != Tally {
			if score, err = source.float(source.Rules().FirstValue(r)); err != nil {
				return err
			}
			score = float64(score * weight) // the conversion forbids a fused multiply-add
		}
		if m.admits() {
			score = orZero(score)
		}
		if i, known := m.places[string(id)]; known {
			m.scores[i] = m.Aggregate.of(m.scores[i], score)
			m.seen[i]++
		} else if m.admits() {
			if m.round < m.rounds {
				m.places[string(id)] = m.Len()
			}
			m.add(id, score)
			m.seen = append(m.seen, 1)
		}
	}
	return nil
}

func (a Aggregate) of(sofar, next float64) float64 {
	switch {
	case a == Sum || a == Tally:
		return orZero(sofar + next)
	case a == Least && next < sofar, a == Greatest && next > sofar:
		return next
	}
	return sofar
}

func orZero(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}

// float returns a score as the float that prints the same, or refuses it if there is none.
func (s *Set) float(v board.Value) (float64, error) {
	f := s.Field()
	if f.Type == board.Float {
		return v.Float(), nil
	}
	exact := board.Value(1 << 53)
	if f.Decimals > 0 {
		exact = 1e15
	}
	if v > exact || v < -exact {
		return 0, invalid("score %s of board %q would be rounded in a sorted set, whose scores are floats: export and import it",
			f.Format(v), s.Writer.Board.ID)
	}
	return float64(v) / math.Pow10(f.Decimals), nil
}
