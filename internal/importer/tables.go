package importer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/scorefile"
)

// period is the times from first to last, which all go to one table of each partition.
type period struct {
	// id is empty on a board without periods. The times that lie outside every period are early or late.
	id          string
	first, last int64
	// at is a time within it, or zero for the present.
	at time.Time
}

// These are no period's id.
const (
	early = "early"
	late  = "late"
)

// table is what a row is ranked in.
type table struct{ period, partition string }

// tables knows where an import's rows go. Only the server can tell, since it
// alone has the board's past schedules and knows what has been closed.
type tables struct {
	present *period
	dated   []*period // in order of time
	// open has the periods in which some row will be taken, by id.
	open map[string]*period
	// closed has the server's refusal for each table that takes no rows.
	closed map[table]error
}

// of returns the period of a record, or nil if survey has not met it.
func (t *tables) of(record *scorefile.Record) *period {
	if !record.Dated {
		return t.present
	}
	at := record.At.UnixNano()
	if i := t.search(at); i < len(t.dated) && t.dated[i].first <= at {
		return t.dated[i]
	}
	return nil
}

func (t *tables) search(at int64) int {
	return sort.Search(len(t.dated), func(i int) bool { return t.dated[i].last >= at })
}

// learn asks for the period of a record.
func (t *tables) learn(ctx context.Context, b client.Board, record *scorefile.Record) (*period, error) {
	served, err := b.PeriodAt(ctx, record.At)
	if err != nil {
		return nil, err
	}
	p := &period{id: served.ID, first: math.MinInt64, last: math.MaxInt64, at: record.At}
	if !record.Dated {
		t.present = p
		return p, nil
	}
	if !served.Start.IsZero() {
		p.first = served.Start.UnixNano()
	}
	if !served.End.IsZero() {
		p.last = served.End.UnixNano() - 1
	}
	at := record.At.UnixNano()
	if at < p.first {
		p.id, p.first, p.last = early, math.MinInt64, p.first-1
	} else if at > p.last {
		p.id, p.first, p.last = late, p.last+1, math.MaxInt64
	}
	// A period that is closed meanwhile gets shorter, and the two answers must not overlap.
	i := t.search(at)
	if i > 0 {
		p.first = max(p.first, t.dated[i-1].last+1)
	}
	if i < len(t.dated) {
		p.last = min(p.last, t.dated[i].first-1)
	}
	t.dated = slices.Insert(t.dated, i, p)
	return p, nil
}

// survey finds the tables of the rows that are yet to be sent, and tries one row on each.
func (im *Importer) survey(ctx context.Context, rows *spool) (*tables, error) {
	t := &tables{open: map[string]*period{}, closed: map[table]error{}}
	if !im.rules.Timed {
		t.present = &period{first: math.MinInt64, last: math.MaxInt64}
		t.dated, t.open[""] = []*period{t.present}, t.present
		if !im.rules.Partitioned() {
			return t, nil
		}
	}
	var trial trial
	tried, count := map[table]bool{}, 0
	for record, err := range rows.all() {
		if err != nil {
			return nil, err
		}
		if count++; count <= im.summary.Earlier {
			continue
		}
		p := t.of(record)
		if p == nil {
			if p, err = t.learn(ctx, im.board, record); err != nil {
				return nil, err
			}
		}
		if tried[table{p.id, string(record.Partition)}] {
			continue
		}
		if len(tried) == shardRows {
			clear(tried) // trying a table twice costs less than memory without bound
		}
		tried[table{p.id, string(record.Partition)}] = true
		// With its request id a row could be a duplicate, which a closed table takes.
		record.ID, record.Meta, trial.periods = nil, nil, append(trial.periods, p)
		if im.addRow(&trial.chunk, record); len(trial.Scores) == limit.BatchRows || trial.size >= chunkBytes {
			if err := trial.run(ctx, im.board, t); err != nil {
				return nil, err
			}
		}
	}
	return t, trial.run(ctx, im.board, t)
}

// trial is rows of different tables, with the period of each.
type trial struct {
	chunk
	periods []*period
}

// run notes in t which of the tables are closed, and empties the trial.
func (tr *trial) run(ctx context.Context, b client.Board, t *tables) error {
	results, err := b.TryBatch(ctx, tr.Scores)
	if err != nil {
		return err
	}
	if len(results) != len(tr.Scores) {
		return fmt.Errorf("the server answered %d rows with %d results", len(tr.Scores), len(results))
	}
	for i, result := range results {
		if p := tr.periods[i]; result.Error != nil && errors.Is(result.Error, client.ErrPeriodClosed) {
			t.closed[table{p.id, tr.Scores[i].Partition}] = result.Error
		} else {
			t.open[p.id] = p
		}
	}
	*tr = trial{}
	return nil
}

// orEmpty drops the refusal of a period that is unknown because it has no entries yet.
func orEmpty(err error) error {
	if errors.Is(err, client.ErrNoPeriod) {
		return nil
	}
	return err
}
