package main

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/ranktree"
	"github.com/laurel/laurel/internal/row"
)

// treeCosts are the mean times of an update and a rank, in nanoseconds.
type treeCosts struct{ update, rank float64 }

// treeSuite times the ranked table alone: one call after another on one core,
// with the rows of a default board, and with no warming of the cache.
func treeSuite(b *bench, sizes []int) error {
	rules, err := board.Compile(board.Definition{ID: boardID})
	if err != nil {
		return err
	}
	printHeading("In process", "", "Update", "Target", "Rank", "Target")
	atMillion := map[shape]treeCosts{}
	return each(b.populations(sizes, uniform, ties, hot), func(p *population) error {
		costs, err := b.timeTree(rules, p)
		if err != nil {
			return err
		}
		target, applies := treeCosts{700, 500}, p.members == million
		if applies {
			atMillion[p.shape] = costs
		} else if base, ok := atMillion[p.shape]; ok && p.members == 10*million {
			target, applies = treeCosts{2 * base.update, 2 * base.rank}, true
		}
		under := func(cost, target float64) string {
			return verdict(fmt.Sprintf("under %s ns", whole(target)), applies, cost < target)
		}
		printRow(p.String(), whole(costs.update)+" ns", under(costs.update, target.update), whole(costs.rank)+" ns", under(costs.rank, target.rank))
		return nil
	})
}

func (b *bench) timeTree(rules *board.Rules, p *population) (costs treeCosts, err error) {
	var (
		id    []byte
		entry = board.Entry{At: time.Now().UnixNano()}
	)
	appendRow := func(dst []byte, member int, score int64) []byte {
		id = appendMember(id[:0], member)
		entry.At++
		entry.Score[0], entry.Newest = board.Value(score), entry.At
		return rules.AppendRow(dst, id, &entry)
	}

	table := ranktree.New()
	var rows []byte
	for member := range p.members {
		rows = appendRow(rows[:0], member, p.firstScore(member))
		table.Put(rows)
	}
	runtime.GC()

	// Arguments are made a chunk at a time, off the clock.
	const chunk = 1000
	meanTime := func(call func(row.Row)) float64 {
		var spent time.Duration
		calls := 0
		for ; spent < b.duration*time.Duration(b.rounds)/2; calls += chunk {
			rows = rows[:0]
			for range chunk {
				rows = appendRow(rows, p.pick(), p.nextScore())
			}
			start := time.Now()
			for r := range row.All(rows) {
				call(r)
			}
			spent += time.Since(start)
		}
		return float64(spent) / float64(calls)
	}
	costs.update = meanTime(table.Put)
	costs.rank = meanTime(func(r row.Row) {
		if found, _ := table.Position(r.Member()); found == nil {
			err = errWrongAnswer
		}
	})
	var writers sync.Mutex
	writers.Lock()
	return costs, errors.Join(err, table.Check(&writers))
}
