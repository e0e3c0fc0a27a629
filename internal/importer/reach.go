package importer

import (
	"cmp"
	"context"
	"errors"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/board"
)

// fewTables is the most tables that are worth asking about one by one.
const fewTables = 256

// reach is the farthest that an import could move any total: as far as if all
// its gains, or all its losses, went to one member. Where even that is within
// the board's bounds, no total needs to be worked out.
type reach struct {
	gains, losses board.Score
	// unbounded is set when the sums overflow, or a row would be refused for a newcomer.
	unbounded bool
	// partitions holds those that rows go to, until there are more than fewTables.
	partitions map[string]bool
}

func (im *Importer) adds(f *board.Field) bool {
	return cmp.Or(im.operator, f.Operator, im.rules.Operator) == board.Add
}

func (r *reach) add(im *Importer, partition []byte, u *board.Update) {
	if r.partitions == nil {
		r.partitions = map[string]bool{}
	}
	if !r.partitions[string(partition)] && len(r.partitions) <= fewTables {
		r.partitions[string(partition)] = true
	}
	for i := range im.rules.Criteria {
		f := &im.rules.Criteria[i]
		if !im.adds(f) {
			r.unbounded = r.unbounded || u.Given&(1<<i) == 0
			continue
		}
		sum := &r.gains[i]
		if u.Score[i] < 0 {
			sum = &r.losses[i]
		}
		var err error
		*sum, err = f.Sum(*sum, u.Score[i])
		r.unbounded = r.unbounded || err != nil
	}
}

// holds reports whether a total of field i that starts at from stays valid.
func (r *reach) holds(f *board.Field, i int, from board.Value) bool {
	for _, move := range []board.Value{r.gains[i], r.losses[i]} {
		if total, err := f.Sum(from, move); err != nil || f.CheckBounds("", total) != nil {
			return false
		}
	}
	return true
}

// lookupFails reports whether asking for members by partition would miss
// entries or take too many requests.
func (im *Importer) lookupFails(r *reach, t *tables) bool {
	return im.rules.Partitions == board.Exclusive || len(r.partitions) > 1 && len(r.partitions)*len(t.open) > fewTables
}

// totalsAreSafe reports whether no row can be refused because of an entry.
func (im *Importer) totalsAreSafe(ctx context.Context, r *reach, t *tables) (bool, error) {
	if r.unbounded {
		return false, nil
	}
	lastAdding := -1
	for i := range im.rules.Criteria {
		if f := &im.rules.Criteria[i]; im.adds(f) {
			if lastAdding = i; !r.holds(f, i, 0) {
				return false, nil
			}
		}
	}
	if lastAdding < 0 {
		return true, nil
	}
	for id := range t.open {
		safe, err := im.entriesAreSafe(ctx, im.board.Period(id), r, im.lookupFails(r, t), lastAdding)
		if !safe && !errors.Is(err, client.ErrNoPeriod) {
			return false, err
		}
	}
	return true, nil
}

// entriesAreSafe is totalsAreSafe for the entries of one period. With manyTables, only an empty one is.
func (im *Importer) entriesAreSafe(ctx context.Context, b client.Board, r *reach, manyTables bool, lastAdding int) (bool, error) {
	if manyTables {
		for _, err := range b.Partitions(ctx) {
			return false, err
		}
		return true, nil
	}
	for partition := range r.partitions {
		// A table's ends bound its first field only.
		ends, err := firstFieldAtEnds(ctx, b.Partition(partition))
		if err != nil || len(ends) > 0 && lastAdding > 0 {
			return false, err
		}
		for _, end := range ends {
			f := &im.rules.Criteria[0]
			from, err := f.Parse([]byte(end))
			if safe := err == nil && r.holds(f, 0, from); !safe {
				return false, nil
			}
		}
	}
	return true, nil
}

func firstFieldAtEnds(ctx context.Context, table client.Board) ([]client.Number, error) {
	top, err := table.Page(ctx, client.Query{Limit: 1})
	if err != nil || len(top.Entries) == 0 {
		return nil, err
	}
	bottom, err := table.Page(ctx, client.Query{Limit: 1, Offset: top.Total - 1})
	ends := []client.Number{top.Entries[0].Score}
	for _, entry := range bottom.Entries {
		ends = append(ends, entry.Score)
	}
	return ends, err
}
