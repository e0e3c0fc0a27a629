package importer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/scorefile"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/window"
)

// shardRows is about the most rows whose members are in memory at once.
const shardRows = 1 << 17

// maxShards keeps the number of open files within every system's default limit.
const maxShards = 100

// rehearsal plays an import through without the server, to find the rows that
// are bad only because of others: a total that leaves its bounds, or a request
// id that comes with two contents. Both concern one member at a time, so a
// large import is split by member and played a shard at a time. It also rejects
// the rows of closed tables.
type rehearsal struct {
	*Importer
	parser *parser
	tables *tables
	// totals is set if entries must be followed, and not just request ids.
	totals bool
	// sentLine is the line of the last row that an earlier run has sent.
	sentLine int
	key      []byte
	now      int64
	// parts holds one shard's contributions to a window, if their sums could overflow.
	parts map[string]window.Parts
}

// entries are the scores of one shard's members, by entryKey. A member that
// has no entry yet has nil.
type entries map[string][]board.Value

// request is the first use of a request id.
type request struct {
	line    int
	content uint64
}

func (im *Importer) rehearse(ctx context.Context, rows *spool, found *findings) error {
	tables, err := im.survey(ctx, rows)
	if err != nil {
		return err
	}
	safe, err := im.totalsAreSafe(ctx, &found.reach, tables)
	if err != nil || safe && !found.requestIDs && len(tables.closed) == 0 {
		return err
	}
	r := &rehearsal{Importer: im, parser: im.newParser(), tables: tables, totals: !safe}
	if im.rules.Window != nil && found.reach.unbounded {
		r.parts = map[string]window.Parts{}
	}
	var shards, exported spools
	defer shards.close()
	defer exported.close()
	if err := r.split(rows, &shards); err != nil {
		return err
	}
	if r.totals && im.lookupFails(&found.reach, tables) {
		if err := r.export(ctx, len(shards), &exported); err != nil {
			return err
		}
	}
	checked := 0
	for i, shard := range shards {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		im.options.Progress(Checking, checked, rows.rows)
		checked += shard.rows
		var current entries
		switch {
		case len(exported) > 0:
			current, err = r.pick(shard, exported[i])
		case r.totals:
			current, err = r.lookUp(ctx, shard)
		}
		if err == nil {
			err = r.play(shard, current)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (all *spools) open(count, fields int) error {
	for range count {
		if _, err := all.add(fields); err != nil {
			return err
		}
	}
	return nil
}

func (all *spools) shard(record *scorefile.Record) error {
	return (*all)[xxh3.Hash(record.Member)%uint64(len(*all))].add(record)
}

func (r *rehearsal) split(rows *spool, shards *spools) error {
	if err := shards.open(min(rows.rows/shardRows+1, maxShards), rows.fields); err != nil {
		return err
	}
	count := 0
	for record, err := range rows.all() {
		if err != nil {
			return err
		}
		if count++; count == r.summary.Earlier {
			r.sentLine = record.Line
		}
		if err := shards.shard(record); err != nil {
			return err
		}
	}
	return nil
}

func (r *rehearsal) play(shard *spool, current entries) error {
	requests := make(map[xxh3.Uint128]request, shard.rows)
	clear(r.parts)
	r.now = time.Now().UnixNano()
	for record, err := range shard.all() {
		if err != nil {
			return err
		}
		update, err := r.parser.parse(record, r.now)
		if err == nil {
			err = r.playRow(record, update, current, requests)
		}
		if err != nil && record.Line > r.sentLine {
			r.reject(record.Line, r.rowError(record.Line, record.Member, err))
		}
	}
	return nil
}

func (r *rehearsal) playRow(record *scorefile.Record, update *board.Update, current entries, requests map[xxh3.Uint128]request) error {
	var id xxh3.Uint128
	this := request{line: record.Line}
	if len(record.ID) > 0 {
		r.key = append(appendText(r.key[:0], record.Member), record.ID...)
		id, this.content = xxh3.Hash128(r.key), scores.Fingerprint(&r.parser.submission, update)
		if first, used := requests[id]; used && first.content != this.content {
			return fmt.Errorf("%s %d has the id %q for this member too, with other content: give each submission its own", r.unit, first.line, record.ID)
		} else if used {
			return nil
		}
	}
	if record.Line > r.sentLine {
		if err := r.apply(record, update, current); err != nil {
			return err
		}
	}
	if len(record.ID) > 0 {
		requests[id] = this
	}
	return nil
}

// apply leaves out the entry's times and meta, which no refusal depends on.
func (r *rehearsal) apply(record *scorefile.Record, update *board.Update, current entries) error {
	if err := r.refusal(record); err != nil || !r.totals {
		return err
	}
	key := r.entryKey(record)
	score := current[string(key)]
	entry := board.Entry{At: board.NoTime, Newest: board.NoTime}
	copy(entry.Score[:], score)
	if _, err := r.rules.Apply(&entry, score != nil, update, 0); err != nil {
		return err
	}
	if r.rules.Window != nil {
		if counts, err := r.contribute(key, update); !counts {
			return err
		}
	}
	if score == nil {
		score = make([]board.Value, len(record.Values))
		current[string(key)] = score
	}
	copy(score, entry.Score[:])
	return nil
}

// contribute reports whether an update counts on a rolling board, where one that is too old is dropped.
func (r *rehearsal) contribute(key []byte, update *board.Update) (counts bool, err error) {
	at := update.Time(r.now)
	if counts = window.Step(r.rules, at) >= window.Oldest(r.rules, r.now); !counts || r.parts == nil {
		return counts, nil
	}
	update.Meta = nil // it points into the spool's buffer
	parts, err := slices.Clone(r.parts[string(key)]).With(r.rules, update, at)
	if err == nil {
		r.parts[string(key)] = parts
	}
	return err == nil, err
}
