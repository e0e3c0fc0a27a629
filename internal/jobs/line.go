package jobs

import (
	"bytes"
	"encoding/binary"

	"github.com/laurel/laurel/internal/store"
)

// line holds a place for each job of one kind, in order of due time, so that a
// backlog of one kind never delays another. It is the key of the line's head,
// and the prefix of its places.
//
// The head holds a key that no place is before, and is absent only if the line
// is empty. A poll therefore costs one look-up, and no scan has to pass over
// what the store still holds of all the places that were ever deleted.
type line store.Key

func lineOf(kind string) line { return line(store.JobLines.Key().Part([]byte(kind))) }

func (l line) head() store.Key { return store.Key(l[:len(l):len(l)]) }

func (l line) place(j *Job) store.Key { return l.head().Uint(uint64(max(j.Due, 0))).Text(j.ID) }

func (l line) parse(place store.Key) (due int64, id string) {
	return int64(binary.BigEndian.Uint64(place[len(l):])), string(place[len(l)+8:])
}

func (l line) join(tx store.Tx, j *Job) {
	place := l.place(j)
	tx.Put(place, store.Present)
	if first := tx.Get(l.head()); first == nil || bytes.Compare(place, first) < 0 {
		tx.Put(l.head(), place)
	}
}

func (l line) leave(tx store.Tx, j *Job) { tx.Delete(l.place(j)) }

// mayBeDue returns false only if no job is due at now.
func (l line) mayBeDue(r store.Reader, now int64) bool {
	first := r.Get(l.head())
	if first == nil {
		return false
	}
	due, _ := l.parse(first)
	return due <= now
}

// first moves the head up to the first job in line, and returns that, or nil.
func (l line) first(tx store.Tx) *Job {
	from := tx.Get(l.head())
	if from == nil {
		return nil
	}
	places := tx.Scan(from, l.head().PrefixEnd(), 1)
	if len(places) == 0 {
		tx.Delete(l.head())
		return nil
	}
	if !bytes.Equal(places[0].Key, from) {
		tx.Put(l.head(), places[0].Key)
	}
	_, id := l.parse(places[0].Key)
	return Get(tx, id)
}
