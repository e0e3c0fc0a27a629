package importer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/scorefile"
	"github.com/laurel/laurel/internal/scores"
)

// shardRows is about the most rows whose members are in memory at once.
const shardRows = 1 << 17

// maxShards keeps the number of open files within every system's default limit.
const maxShards = 100

// rehearsal plays an import through without the server, to find the rows that
// are bad only because of others: a total that leaves its bounds, or a request
// id that comes with two contents. Both concern one member at a time, so a
// large import is split by member and played a shard at a time.
type rehearsal struct {
	*Importer
	parser *parser
	// totals is set if entries must be followed, and not just request ids.
	totals bool
	// sentLine is the line of the last row that an earlier run has sent.
	sentLine int
	key      []byte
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
	safe, err := im.totalsAreSafe(ctx, &found.reach)
	if err != nil || safe && !found.requestIDs {
		return err
	}
	r := &rehearsal{Importer: im, parser: im.newParser(), totals: !safe}
	var shards, exported spools
	defer shards.close()
	defer exported.close()
	if err := r.split(rows, &shards); err != nil {
		return err
	}
	if r.totals && im.lookupFails(&found.reach) {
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

// export copies the board's entries into shards that match those of the rows.
func (r *rehearsal) export(ctx context.Context, count int, shards *spools) error {
	if err := shards.open(count, len(r.rules.Fields)); err != nil {
		return err
	}
	for entry, err := range r.board.Export(ctx) {
		if err != nil {
			return err
		}
		if err := shards.shard(r.recordOf(entry.Partition, &entry)); err != nil {
			return err
		}
	}
	return nil
}

func (r *rehearsal) recordOf(partition string, entry *client.Entry) *scorefile.Record {
	record := &scorefile.Record{Member: []byte(entry.Member), Partition: []byte(partition), Values: [][]byte{[]byte(entry.Score)}}
	for _, field := range r.rules.Fields[1:] {
		record.Values = append(record.Values, []byte(entry.Fields.Get(field.Name)))
	}
	return record
}

// entryKey names the entry that a record goes to, until the next call. On an
// exclusive board the entry follows its member from partition to partition.
func (r *rehearsal) entryKey(record *scorefile.Record) []byte {
	r.key = appendText(r.key[:0], record.Member)
	if r.rules.Partitions == board.Independent {
		r.key = append(r.key, record.Partition...)
	}
	return r.key
}

// wanted returns the shard's members as yet without entries, and tells first of each once.
func (r *rehearsal) wanted(shard *spool, first func(*scorefile.Record)) (entries, error) {
	current := entries{}
	for record, err := range shard.all() {
		if err != nil {
			return nil, err
		}
		key := r.entryKey(record)
		if _, seen := current[string(key)]; !seen && record.Line > r.sentLine {
			current[string(key)] = nil
			first(record)
		}
	}
	return current, nil
}

// note takes a stored entry into current, if it is wanted there.
func (r *rehearsal) note(current entries, stored *scorefile.Record) (err error) {
	key := r.entryKey(stored)
	if _, wanted := current[string(key)]; !wanted {
		return nil
	}
	score := make([]board.Value, len(stored.Values))
	for i, number := range stored.Values {
		if score[i], err = r.rules.Criteria[i].Parse(number); err != nil {
			return fmt.Errorf("the entry of %q: %w", stored.Member, err)
		}
	}
	current[string(key)] = score
	return nil
}

func (r *rehearsal) pick(shard, exported *spool) (entries, error) {
	current, err := r.wanted(shard, func(*scorefile.Record) {})
	if err != nil {
		return nil, err
	}
	for stored, err := range exported.all() {
		if err == nil {
			err = r.note(current, stored)
		}
		if err != nil {
			return nil, err
		}
	}
	return current, nil
}

func (r *rehearsal) lookUp(ctx context.Context, shard *spool) (entries, error) {
	members := map[string][]string{} // by partition
	current, err := r.wanted(shard, func(record *scorefile.Record) {
		members[string(record.Partition)] = append(members[string(record.Partition)], string(record.Member))
	})
	if err != nil {
		return nil, err
	}
	for partition, all := range members {
		for some := range slices.Chunk(all, limit.BatchRows) {
			found, err := r.board.Partition(partition).Lookup(ctx, some...)
			if err != nil {
				return nil, err
			}
			for i := range found {
				if err := r.note(current, r.recordOf(partition, &found[i])); err != nil {
					return nil, err
				}
			}
		}
	}
	return current, nil
}

func (r *rehearsal) play(shard *spool, current entries) error {
	requests := make(map[xxh3.Uint128]request, shard.rows)
	now := time.Now().UnixNano()
	for record, err := range shard.all() {
		if err != nil {
			return err
		}
		update, err := r.parser.parse(record, now)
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
	if r.totals && record.Line > r.sentLine {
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
	key := r.entryKey(record)
	score := current[string(key)]
	entry := board.Entry{At: board.NoTime, Newest: board.NoTime}
	copy(entry.Score[:], score)
	if _, err := r.rules.Apply(&entry, score != nil, update, 0); err != nil {
		return err
	}
	if score == nil {
		score = make([]board.Value, len(record.Values))
		current[string(key)] = score
	}
	copy(score, entry.Score[:])
	return nil
}
