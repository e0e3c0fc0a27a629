package importer

import (
	"context"
	"fmt"
	"slices"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/scorefile"
)

// export copies the board's entries into shards that match those of the rows.
func (r *rehearsal) export(ctx context.Context, count int, shards *spools) error {
	if err := shards.open(count, len(r.rules.Fields)); err != nil {
		return err
	}
	for _, p := range r.tables.open {
		if err := orEmpty(r.exportPeriod(ctx, p, shards)); err != nil {
			return err
		}
	}
	return nil
}

// exportPeriod leaves out closed partitions, whose entries do not follow their members to another.
func (r *rehearsal) exportPeriod(ctx context.Context, p *period, shards *spools) error {
	b, closed := r.board.Period(p.id), map[string]bool{}
	for partition, err := range b.Partitions(ctx) {
		if err != nil {
			return err
		}
		if partition.Closed {
			closed[partition.ID] = true
		}
	}
	for entry, err := range b.Export(ctx) {
		if err == nil && !closed[entry.Partition] {
			err = shards.shard(r.recordOf(p, entry.Partition, &entry))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *rehearsal) recordOf(p *period, partition string, entry *client.Entry) *scorefile.Record {
	record := &scorefile.Record{Member: []byte(entry.Member), Partition: []byte(partition), Values: [][]byte{[]byte(entry.Score)}}
	record.At, record.Dated = p.at, !p.at.IsZero()
	for _, field := range r.rules.Fields[1:] {
		record.Values = append(record.Values, []byte(entry.Fields.Get(field.Name)))
	}
	return record
}

// entryKey names the entry that a record goes to, until the next call. On an
// exclusive board the entry follows its member from partition to partition.
func (r *rehearsal) entryKey(record *scorefile.Record) []byte {
	r.key = append(append(appendText(r.key[:0], record.Member), r.tables.of(record).id...), 0)
	if r.rules.Partitions == board.Independent {
		r.key = append(r.key, record.Partition...)
	}
	return r.key
}

func (r *rehearsal) tableOf(record *scorefile.Record) table {
	return table{r.tables.of(record).id, string(record.Partition)}
}

// refusal returns why the table of a record that is yet to be sent takes no rows, or nil.
func (r *rehearsal) refusal(record *scorefile.Record) error {
	if len(r.tables.closed) == 0 {
		return nil
	}
	return r.tables.closed[r.tableOf(record)]
}

// wanted returns the shard's members as yet without entries, and tells first of each once.
func (r *rehearsal) wanted(shard *spool, first func(*scorefile.Record)) (entries, error) {
	current := entries{}
	for record, err := range shard.all() {
		if err != nil {
			return nil, err
		}
		if record.Line <= r.sentLine || r.refusal(record) != nil {
			continue
		}
		key := r.entryKey(record)
		if _, seen := current[string(key)]; !seen {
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
	members := map[table][]string{}
	current, err := r.wanted(shard, func(record *scorefile.Record) {
		t := r.tableOf(record)
		members[t] = append(members[t], string(record.Member))
	})
	if err != nil {
		return nil, err
	}
	for t, all := range members {
		for some := range slices.Chunk(all, limit.BatchRows) {
			found, err := r.board.Period(t.period).Partition(t.partition).Lookup(ctx, some...)
			if orEmpty(err) != nil {
				return nil, err
			}
			for i := range found {
				if err := r.note(current, r.recordOf(r.tables.open[t.period], t.partition, &found[i])); err != nil {
					return nil, err
				}
			}
		}
	}
	return current, nil
}
