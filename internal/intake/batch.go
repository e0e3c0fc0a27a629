package intake

import (
	"bytes"
	"errors"
	"time"

	"github.com/go-faster/jx"

	"github.com/laurel/laurel/internal/events"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// Record is a record of a topic.
type Record struct {
	Partition int32
	// After is the position that follows the record.
	After Position
	// Time is zero if the record has none.
	Time       time.Time
	Key, Value []byte
	Headers    []Header
	// Marker is set on the record that ends a transaction, which only moves the position.
	Marker bool

	items []item
}

// Header is a header of a record.
type Header struct {
	Key   string `json:"key"`
	Value []byte `json:"value"`
}

// item is one event of a record, or else why its text is none.
type item struct {
	event events.Event
	text  []byte
	err   error
}

var errTooMany = problem.New(problem.TooLarge, "the record has more than %d events: send them in parts", limit.BatchRows)

// Parse reads the record's event, or its array of events, and returns how many there are.
func (r *Record) Parse() int {
	if r.Marker {
		return 0
	}
	// What is not a whole array is left for the event's parser to explain.
	if !bytes.HasPrefix(bytes.TrimLeft(r.Value, " \t\r\n"), []byte("[")) || !jx.Valid(r.Value) {
		r.add(r.Value)
		return 1
	}
	err := jx.DecodeBytes(r.Value).Arr(func(d *jx.Decoder) error {
		if len(r.items) == limit.BatchRows {
			return errTooMany
		}
		text, err := d.Raw()
		r.add(text)
		return err
	})
	if err != nil { // the JSON is valid, so there is no other
		r.Refuse(errTooMany)
	}
	return len(r.items)
}

func (r *Record) add(text []byte) {
	event, err := events.Parse(text)
	if !event.Dated && !r.Time.IsZero() {
		event.At, event.Dated = r.Time, true
	}
	r.items = append(r.items, item{event, text, err})
}

// Refuse makes the whole record a dead letter.
func (r *Record) Refuse(why error) { r.items = []item{{text: r.Value, err: why}} }

// ErrRewound says that the store has lost what it had applied, as when it has been restored.
var ErrRewound = errors.New("the store is behind what it had acknowledged")

// Batch is records of one log, in the order of each partition.
type Batch struct {
	Log     Log
	Records []Record
	// From has, for each partition among the records, a position that the store is known to
	// have reached. No record lies between that and the first of the batch.
	From map[int32]Position
}

// Apply applies those records that have not been applied, by this consumer or
// by one that has taken its partitions over. The new positions and the dead
// letters are part of the same transaction. It returns the number of letters.
func (b *Batch) Apply(tx store.Tx, apply func([]events.Event) ([]events.Result, error)) (letters int, err error) {
	positions, rewound := make(map[int32]Position, len(b.From)), false
	for partition, known := range b.From {
		positions[partition] = b.Log.Position(tx, partition)
		// Going on lets a remote store learn all that the batch reads in one run.
		rewound = rewound || positions[partition].Before(known)
	}
	fresh := make([]*Record, 0, len(b.Records))
	batch := make([]events.Event, 0, len(b.Records))
	for i := range b.Records {
		r := &b.Records[i]
		if !positions[r.Partition].Before(r.After) {
			continue
		}
		positions[r.Partition], fresh = r.After, append(fresh, r)
		for j := range r.items {
			if r.items[j].err == nil {
				batch = append(batch, r.items[j].event)
			}
		}
	}

	results, err := apply(batch)
	if rewound {
		return 0, ErrRewound
	} else if err != nil {
		return 0, err
	}
	for _, r := range fresh {
		for i := range r.items {
			result := events.Result{Outcome: events.Refused, Err: r.items[i].err}
			if result.Err == nil {
				result, results = results[0], results[1:]
			}
			if reasons := reasonsOf(&result); reasons != nil {
				b.Log.post(tx, r, i, reasons, result.Outcome != events.Refused)
				letters++
			}
		}
	}
	for partition, position := range positions {
		b.Log.save(tx, partition, position)
	}
	return letters, nil
}
