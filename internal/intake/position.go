package intake

import (
	"cmp"
	"encoding/binary"

	"github.com/laurel/laurel/internal/store"
)

// Log is one life of a topic. One that is deleted and created again has a new
// ID, and its offsets start afresh.
type Log struct {
	Topic string
	ID    [16]byte
}

// Position is the place after a record: its leader epoch, and its offset plus one.
//
// The epoch compares first. Within a log it never falls, so a record with a
// lower offset but a higher epoch than one that has been applied is not a
// redelivery: it was written after the broker lost the end of its log.
type Position struct {
	Epoch int32
	Next  int64
}

// Start is the position of a partition of which nothing has been applied.
var Start = Position{Epoch: -1}

// Before reports whether p comes before other.
func (p Position) Before(other Position) bool {
	return cmp.Or(cmp.Compare(p.Epoch, other.Epoch), cmp.Compare(p.Next, other.Next)) < 0
}

func (l Log) key(space store.Space, partition int32) store.Key {
	return partitionKey(space, l.Topic, partition).Text(string(l.ID[:]))
}

func partitionKey(space store.Space, topic string, partition int32) store.Key {
	return space.Key().Part([]byte(topic)).Uint(uint64(partition))
}

// nameless is the key of a position from brokers that give topics no id. When an upgrade
// brings ids, the log is still the same, so the first one takes the position over.
func (l Log) nameless(partition int32) store.Key {
	return Log{Topic: l.Topic}.key(store.TopicPositions, partition)
}

// Position returns how far a partition has been applied.
func (l Log) Position(r store.Reader, partition int32) Position {
	value := r.Get(l.key(store.TopicPositions, partition))
	if value == nil {
		value = r.Get(l.nameless(partition))
	}
	if value == nil {
		return Start
	}
	return Position{Epoch: int32(binary.BigEndian.Uint32(value)), Next: int64(binary.BigEndian.Uint64(value[4:]))}
}

func (l Log) save(tx store.Tx, partition int32, p Position) {
	if old := l.nameless(partition); tx.Get(old) != nil {
		tx.Delete(old)
	}
	value := binary.BigEndian.AppendUint32(nil, uint32(p.Epoch))
	tx.Put(l.key(store.TopicPositions, partition), binary.BigEndian.AppendUint64(value, uint64(p.Next)))
}
