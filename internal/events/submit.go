package events

import (
	"cmp"
	"fmt"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/formula"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/store"
)

// submit runs one feed on the event in f.env. It gives effect no outcome if
// the feed's condition leaves the event out.
func (f *Feeder) submit(w *scores.Writer, feed *board.Feed, e *Event, effect *Effect) (err error) {
	if feed.When != nil {
		if wanted, err := feed.When.Holds(&f.env); err != nil || !wanted {
			return blame("when", err)
		}
	}
	if effect.Member = e.Member; feed.Member != nil {
		effect.Member, err = feed.Member.ID(&f.env)
		if err = cmp.Or(err, board.CheckID("the result", effect.Member)); err != nil {
			return blame("member", err)
		}
	}
	var recent store.Key
	if feed.Scope != "" {
		recent = recentKey(&w.Board, effect.Member)
		if f.env.Recent, err = formula.Remember(f.env.Recent[:0], w.Tx.Get(recent), w.Board.Series, feed.Scope, &f.env); err != nil {
			return invalid("%v", err)
		}
	}
	s := board.Submission{Member: bytesOf(effect.Member), At: e.At, Dated: e.Dated}
	if err := f.compute(w.Board.Rules, feed, &s); err != nil {
		return err
	}
	result, err := w.Submit(&s)
	if err != nil {
		return err
	}
	effect.Outcome, effect.Partition = result.Outcome, result.Partition
	if recent != nil && result.Outcome != scores.Held { // a suspect event must not lift later scores
		w.Tx.Put(recent, f.env.Recent)
	}
	return nil
}

// compute fills in a submission's partition and fields.
func (f *Feeder) compute(rules *board.Rules, feed *board.Feed, s *board.Submission) (err error) {
	if feed.Partition != nil {
		s.Partition, err = feed.Partition.ID(&f.env)
		if err = cmp.Or(err, board.CheckID("the result", s.Partition)); err != nil {
			return blame("partition", err)
		}
	}
	s.Fields, f.numbers = f.fields[:0], f.numbers[:0]
	for i, value := range feed.Values {
		if value == nil {
			continue
		}
		field, start := &rules.Fields[i], len(f.numbers)
		if field.Type == board.Float {
			f.numbers, err = value.AppendFloat(f.numbers, &f.env)
		} else {
			f.numbers, err = value.AppendFixed(f.numbers, &f.env, field.Decimals)
		}
		if err != nil {
			return blame(fmt.Sprintf("field %q", field.Name), err)
		}
		s.Fields = append(s.Fields, board.NamedNumber{Name: bytesOf(field.Name), Number: f.numbers[start:]})
	}
	return nil
}

// blame names the formula that failed, if one did.
func blame(formula string, err error) error {
	if err == nil {
		return nil
	}
	return invalid("the formula for %s: %v", formula, err)
}
