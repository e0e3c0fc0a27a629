package scores

import (
	"bytes"
	"context"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// A derived board follows its sources from the commit that defines it. The fill
// passes over their rows in chunks for the members who do not change meanwhile,
// and the board cannot be read until it is done.

// FillJob is the kind of job that fills a derived board.
const FillJob = "fill"

const fillChunk = 1000

// filling is the job's payload.
type filling struct {
	catalog.Owner
	// Periods are those that remain, and the rest is a place in the first.
	Periods []schedule.Period `json:"periods"`
	// Pass 0 is over what the board already has, which former sources may have given it. Pass n is over its nth source.
	Pass      int    `json:"pass"`
	Partition string `json:"partition,omitempty"`
	From      []byte `json:"from,omitempty"`
}

// StartFilling has a derived board, and those that are derived from it, filled
// in the present period and in those that are still open in a source.
func StartFilling(tx store.Tx, b *catalog.Board, now int64) {
	present, _ := b.PeriodAt(b.Present(now))
	periods := append(b.LivePeriods(tx), present)
	for _, id := range b.Source.Boards {
		source := catalog.Linked(tx, id)
		periods = append(periods, source.LivePeriods(tx)...)
		// A source may still take its first score for a period that another has archived.
		source.Enter(tx, now)
		if p, ok := source.Previous(); ok {
			if in := source.In(p); in.CheckReach(tx, "", now, catalog.Late) == nil {
				periods = append(periods, p)
			}
		}
	}
	b.UpdateState(tx, func(s *catalog.State) { s.Filling = true })
	jobs.Put(tx, b.JobID(FillJob), b.ID, now, filling{Owner: b.Owner(), Periods: distinct(periods)})
	for _, id := range b.Followers {
		follower := catalog.Linked(tx, id)
		StartFilling(tx, &follower, now)
	}
}

// Filler returns the handler of FillJob. It calls filled in the commit that makes the board readable.
func Filler(archives *archive.Cache, filled func(store.Tx, *catalog.Board, int64)) jobs.Handler {
	return catalog.Handler(2, func(ctx context.Context, task catalog.Task, saved *filling) error {
		if err := awaitSources(ctx, task); err != nil {
			return err
		}
		for ; len(saved.Periods) > 0; task.Rest() {
			var next filling
			err := task.Update(ctx, func(tx store.Tx, b *catalog.Board) error {
				next = *saved
				w := &Writer{Tx: tx, Now: task.Now(), Archives: archives}
				err := w.fill(b, &next)
				if task.Save(tx, next); len(next.Periods) == 0 {
					task.Finish(tx)
					b.UpdateState(tx, func(s *catalog.State) { s.Filling = false })
					filled(tx, b, w.Now)
				}
				return err
			})
			if err != nil {
				return err
			}
			*saved = next
		}
		return nil
	})
}

func awaitSources(ctx context.Context, task catalog.Task) error {
	var earlier []string
	err := task.View(ctx, func(r store.Reader, b *catalog.Board) error {
		earlier = nil
		for _, id := range b.Source.Boards {
			if source, _ := catalog.Lookup(r, id); source.Rules != nil && source.Source != nil {
				earlier = append(earlier, source.JobID(FillJob))
			}
		}
		return nil
	})
	for _, id := range earlier {
		if err == nil {
			err = task.Await(ctx, id)
		}
	}
	return err
}

// fill derives a chunk, and moves at past it.
func (w *Writer) fill(derived *catalog.Board, at *filling) (err error) {
	d, open := w.deriving(derived, at.Periods[0])
	more := false
	switch {
	case !open:
		at.Pass = len(derived.Source.Boards)
	case at.Pass > 0:
		linked := catalog.Linked(w.Tx, derived.Source.Boards[at.Pass-1])
		if source, found := linked.Beside(w.Tx, d.Board.Period); found {
			more, err = d.fillFrom(&source, at)
		}
	case derived.Source.By == board.Groups:
		more = d.refillGroups(at)
	default:
		own := d.Board
		more, err = d.fillFrom(&own, at)
	}
	if !more {
		if at.Pass, at.Partition, at.From = at.Pass+1, "", nil; at.Pass > len(derived.Source.Boards) {
			at.Periods, at.Pass = at.Periods[1:], 0
		}
	}
	return err
}

// fillFrom derives the members of the next rows of a board, and reports whether it has more.
func (w *Writer) fillFrom(source *catalog.Board, at *filling) (more bool, err error) {
	const partitionsAtOnce = 100
	finder := moment.Finder{Reader: w.Tx, Cache: w.Archives}
	partitions := []string{""}
	if source.Partitioned() {
		partitions = source.ListPartitions(w.Tx, at.Partition, partitionsAtOnce)
		if at.From != nil {
			partitions = append([]string{at.Partition}, partitions...)
		}
	}
	room := fillChunk
	for _, partition := range partitions {
		var page store.Page
		span, m := store.Span{Limit: room}, finder.In(source, source.Period)
		if at.From != nil {
			span.Anchor, span.At = store.AtKey, at.From
		}
		finder.Table(&m, partition).Read(span, store.EarlierRows, &page)
		var last row.Row
		for last = range row.All(page.Rows) {
			w.derive(partition, row.AppendID(nil, last.Member()))
		}
		at.Partition, at.From = partition, nil
		if room -= page.Count; room == 0 {
			at.From = store.Key(last.Key()).Next()
			return true, finder.Err()
		}
	}
	return len(partitions) >= partitionsAtOnce, finder.Err()
}

// refillGroups is fillFrom for the members who contribute to w's groups.
func (w *Writer) refillGroups(at *filling) (more bool) {
	prefix := w.Board.GroupKey(store.Contributions)
	pairs := w.Tx.Scan(append(bytes.Clone(prefix), at.From...), prefix.PrefixEnd(), fillChunk)
	for _, pair := range pairs {
		player, partition, _ := bytes.Cut(pair.Key[len(prefix):], []byte{0})
		w.derive(string(partition), player)
		at.From = pair.Key.Next()[len(prefix):]
	}
	return len(pairs) == fillChunk
}
