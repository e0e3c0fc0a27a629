package intake

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/events"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// The bounds of a letter's parts, which together stay under the megabyte that a broker takes by default.
const (
	letterValueBytes    = 768 << 10
	letterEnvelopeBytes = 64 << 10 // the record's key and headers
	letterReasons       = 20
)

// Letter is an event that was malformed or refused. It is stored with the
// position that passes it and stays until Kafka has it, so no crash loses one.
type Letter struct {
	Partition int32 `json:"partition"`
	Offset    int64 `json:"offset"`
	// Index is the event's place in the record's array, from 0.
	Index int `json:"index"`
	// Time is the record's, in Unix milliseconds, or 0.
	Time    int64    `json:"time,omitempty"`
	Key     []byte   `json:"key"`
	Value   []byte   `json:"value"`
	Headers []Header `json:"headers,omitempty"`
	// Truncated is set if the value was cut, or the key and headers left out.
	Truncated bool     `json:"truncated,omitempty"`
	Reasons   []Reason `json:"reasons"`
	// Partial is set if other boards took the event.
	Partial bool `json:"partial,omitempty"`

	stored store.Key
}

// Reason is why an event was refused, by one board or before it reached any.
type Reason struct {
	Board  string       `json:"board,omitempty"`
	Code   problem.Code `json:"code"`
	Detail string       `json:"detail"`
}

func reasonsOf(result *events.Result) (reasons []Reason) {
	note := func(board string, err error) {
		// A letter would store an erased player's id again, and could never be sent back to count.
		if err != nil && !errors.Is(err, ban.ErrErased) && len(reasons) < letterReasons {
			reasons = append(reasons, Reason{Board: board, Code: problem.CodeOf(err), Detail: fmt.Sprintf("%.500s", err)})
		}
	}
	note("", result.Err)
	for i := range result.Boards {
		note(result.Boards[i].Board, result.Boards[i].Err)
	}
	return reasons
}

func (l Log) post(tx store.Tx, r *Record, index int, reasons []Reason, partial bool) {
	text := r.items[index].text
	letter := Letter{
		Partition: r.Partition, Offset: r.After.Next - 1, Index: index, Reasons: reasons, Partial: partial,
		Value: text[:min(len(text), letterValueBytes)], Truncated: len(text) > letterValueBytes,
	}
	if !r.Time.IsZero() {
		letter.Time = r.Time.UnixMilli()
	}
	// Each letter of an array repeats the envelope, so they share its bound.
	if r.envelopeBytes() <= max(letterEnvelopeBytes/len(r.items), 1<<10) {
		letter.Key, letter.Headers = r.Key, r.Headers
	} else {
		letter.Truncated = true
	}
	key := l.key(store.DeadLetters, r.Partition).Uint(uint64(r.After.Epoch + 1)).Uint(uint64(letter.Offset)).Uint(uint64(index))
	tx.Put(key, store.MustJSON(letter))
}

func (r *Record) envelopeBytes() int {
	const lengths = 8
	size := len(r.Key)
	for _, h := range r.Headers {
		size += len(h.Key) + len(h.Value) + lengths
	}
	return size
}

// Letters returns the first letters that wait from any life of a topic. Each of
// its consumers asks for the partitions that it holds, and whoever holds the last of
// count partitions also for any beyond it, which an earlier life may have had.
func Letters(r store.Reader, topic string, partitions []int32, count int32, limit int) (letters []*Letter) {
	for _, partition := range partitions {
		from := partitionKey(store.DeadLetters, topic, partition)
		to := from.PrefixEnd()
		if partition == count-1 {
			to = store.DeadLetters.Key().Part([]byte(topic)).PrefixEnd()
		}
		for _, pair := range r.Scan(from, to, limit) {
			if len(letters) < limit {
				letter := store.FromJSON[Letter](pair.Value)
				letter.stored = append(letter.stored, pair.Key...)
				letters = append(letters, letter)
			}
		}
	}
	return letters
}

// Forget removes letters that have been sent.
func Forget(tx store.Tx, letters []*Letter) {
	for _, letter := range letters {
		tx.Delete(letter.stored)
	}
}

// Erase removes a player's events from some of the letters that wait, starting at a key or
// for nil at the first. It returns the key to go on from, if there may be more.
func Erase(tx store.Tx, player string, from store.Key) (next store.Key) {
	const step = 100
	if from == nil {
		from = store.DeadLetters.Key()
	}
	// This finds the member of what is too malformed to be parsed.
	named := regexp.MustCompile(`"member"\s*:\s*"?` + regexp.QuoteMeta(player) + `("|\s*([,}]|$))`)
	pairs := tx.Scan(from, store.DeadLetters.Key().PrefixEnd(), step)
	if len(pairs) == step {
		next = pairs[step-1].Key.Next()
	}
	for _, pair := range pairs {
		text := store.FromJSON[Letter](pair.Value).Value
		if event, err := events.Parse(text); event.Member == player || err != nil && named.Match(text) {
			tx.Delete(pair.Key)
		}
	}
	return next
}
