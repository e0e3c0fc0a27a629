// Package intake is the store's side of consuming Kafka: how far each partition
// has been applied, the dead letters that wait to be sent, and the watermark
// that periods wait for. It knows no Kafka client.
package intake

import (
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// Topic is what all nodes know of a topic that some node consumes, or did.
type Topic struct {
	Name string `json:"name"`
	// Since is when a consumer first reported it.
	Since int64 `json:"since"`
	// Watermark is a moment, in Unix nanoseconds, such that every record that the
	// topic held then has been applied. It is 0 until a consumer has caught up once.
	Watermark int64 `json:"watermark,omitempty"`
	// Lag is how many records were waiting at CheckedAt.
	Lag       int64 `json:"lag,omitempty"`
	CheckedAt int64 `json:"checked_at,omitempty"`
	// Released is set when an operator has said that periods need not wait for the topic.
	Released bool `json:"released,omitempty"`
}

func topicKey(name string) store.Key { return store.Topics.Key().Text(name) }

// Topics returns every topic, in order of name.
func Topics(r store.Reader) []*Topic {
	return store.ScanJSON[Topic](r, store.Topics.Key(), store.Topics.Key().PrefixEnd(), store.MaxSpan)
}

// Report records what a consumer has found, and makes periods wait for its topic. A report
// with only a name says that a consumer is about to start. The watermark never moves back.
func Report(tx store.Tx, found Topic, now int64) {
	found.Since = now
	if known := store.GetJSON[Topic](tx, topicKey(found.Name)); known != nil {
		if found.CheckedAt < known.CheckedAt {
			found.Lag, found.CheckedAt = known.Lag, known.CheckedAt
		}
		found.Since, found.Watermark = known.Since, max(found.Watermark, known.Watermark)
	}
	tx.Put(topicKey(found.Name), store.MustJSON(found))
}

// Release lets periods close without a topic, until a consumer reports again.
// Its positions stay, so a consumer that returns counts nothing twice.
func Release(tx store.Tx, name string) error {
	var topic *Topic
	if len(topicKey(name)) <= store.MaxKeyLen {
		topic = store.GetJSON[Topic](tx, topicKey(name))
	}
	if topic == nil {
		return problem.New(problem.NotFound, "no node has consumed a topic %.255q", name)
	}
	topic.Released = true
	tx.Put(topicKey(name), store.MustJSON(topic))
	return nil
}

// Behind returns a topic that may still hold records from before a moment, or nil.
func Behind(r store.Reader, moment int64) *Topic {
	for _, topic := range Topics(r) {
		if !topic.Released && topic.Watermark < moment {
			return topic
		}
	}
	return nil
}
