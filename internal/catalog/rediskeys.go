package catalog

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// Every redis_key is listed in one resident record. No key matches two of them,
// or one of them and another board's id, so a key can be tried as an id first
// and most look-ups never read the list.
var mappingsKey = store.Settings.Key().Text("redis_keys")

// mapping is a redis_key, cut at its placeholder if it has one. It is stored as
// a byte for partitioned, the lengths of the three texts, and the texts.
type mapping struct {
	partitioned        bool
	prefix, suffix, id []byte
}

const mappingHeaderLen = 4

func (b *Board) mapping() mapping {
	prefix, suffix, partitioned := strings.Cut(b.RedisKey, board.PartitionPlaceholder)
	return mapping{partitioned, []byte(prefix), []byte(suffix), []byte(b.ID)}
}

// RedisName returns the key that stands for one of b's tables on the Redis port.
func (b *Board) RedisName(partition string) string {
	if b.RedisKey == "" {
		return b.ID
	}
	return strings.Replace(b.RedisKey, board.PartitionPlaceholder, partition, 1)
}

func (m mapping) match(key []byte) (partition []byte, ok bool) {
	rest, ok := bytes.CutPrefix(key, m.prefix)
	if ok {
		partition, ok = bytes.CutSuffix(rest, m.suffix)
	}
	return partition, ok && m.partitioned == (len(partition) > 0)
}

func (m mapping) overlaps(other mapping) (shared bool) {
	switch {
	case !m.partitioned:
		_, shared = other.match(m.prefix)
	case !other.partitioned:
		_, shared = m.match(other.prefix)
	default:
		shared = (bytes.HasPrefix(m.prefix, other.prefix) || bytes.HasPrefix(other.prefix, m.prefix)) &&
			(bytes.HasSuffix(m.suffix, other.suffix) || bytes.HasSuffix(other.suffix, m.suffix))
	}
	return shared
}

func mappings(r store.Reader) iter.Seq[mapping] {
	return func(yield func(mapping) bool) {
		for rest := r.Get(mappingsKey); len(rest) > 0; {
			suffix := mappingHeaderLen + int(rest[1])
			id := suffix + int(rest[2])
			end := id + int(rest[3])
			if !yield(mapping{rest[0] != 0, rest[mappingHeaderLen:suffix], rest[suffix:id], rest[id:end]}) {
				return
			}
			rest = rest[end:]
		}
	}
}

func otherMappings(r store.Reader, id string) []mapping {
	return slices.DeleteFunc(slices.Collect(mappings(r)), func(m mapping) bool { return string(m.id) == id })
}

func saveMappings(tx store.Tx, all []mapping) {
	var record []byte
	for _, m := range all {
		var partitioned byte
		if m.partitioned {
			partitioned = 1
		}
		record = append(record, partitioned, byte(len(m.prefix)), byte(len(m.suffix)), byte(len(m.id)))
		record = append(append(append(record, m.prefix...), m.suffix...), m.id...)
	}
	if record == nil {
		tx.Delete(mappingsKey)
	} else {
		tx.Put(mappingsKey, record)
	}
}

// Mapped returns the ids of the boards that have a redis_key.
func Mapped(r store.Reader) (ids []string) {
	for m := range mappings(r) {
		ids = append(ids, string(m.id))
	}
	return ids
}

// claimNames makes b's id and redis_key its own, given what is stored under its id.
func (b *Board) claimNames(tx store.Tx, stored *Board) error {
	before := ""
	if stored.Rules != nil {
		before = stored.RedisKey
	} else if owner, _ := findMapping(tx, []byte(b.ID)); owner != nil {
		return problem.New(problem.Conflict, "the id %q is a key of board %q, by its redis_key: choose another id", b.ID, owner)
	}
	if b.RedisKey == before {
		return nil
	}
	all := otherMappings(tx, b.ID)
	if b.RedisKey != "" {
		if err := b.checkRedisKey(tx, all); err != nil {
			return err
		}
		all = append(all, b.mapping())
	}
	saveMappings(tx, all)
	return nil
}

func (b *Board) checkRedisKey(r store.Reader, others []mapping) error {
	if len(others) >= limit.RedisKeys {
		return problem.New(problem.TooLarge, "%d boards have a redis_key, which is the limit: use the board's id as its key", len(others))
	}
	m := b.mapping()
	if i := slices.IndexFunc(others, m.overlaps); i >= 0 {
		return problem.New(problem.Conflict, "redis_key %q overlaps that of board %q: a key must lead to one board", b.RedisKey, others[i].id)
	}
	from := key(string(m.prefix))
	to := from.Next()
	if m.partitioned {
		to = from.PrefixEnd()
	}
	for _, pair := range r.Scan(from, to, store.MaxSpan) {
		if _, clash := m.match(pair.Key[1:]); clash && string(pair.Key[1:]) != b.ID {
			return problem.New(problem.Conflict, "redis_key %q covers the id of board %q: rename or delete that board first", b.RedisKey, pair.Key[1:])
		}
	}
	return nil
}

func findMapping(r store.Reader, key []byte) (id, partition []byte) {
	for m := range mappings(r) {
		if partition, ok := m.match(key); ok {
			return m.id, partition
		}
	}
	return nil, nil
}
