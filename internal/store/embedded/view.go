package embedded

import (
	"bytes"
	"context"
	"errors"
	"sync"

	"github.com/cockroachdb/pebble/v2"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/ranktree"
	"github.com/laurel/laurel/internal/store"
)

var views = sync.Pool{New: func() any { return new(view) }}

// View implements store.Store. All its reads are of one moment.
func (s *Store) View(_ context.Context, read func(store.Reader) error) (err error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.closed {
		return errClosed
	}
	v := views.Get().(*view)
	v.store = s
	defer func() {
		if fault := v.finish(); fault != nil {
			err = fault
		}
		views.Put(v)
	}()
	return read(v)
}

// view is the store.Reader of the published state.
type view struct {
	keyedReader
	first firstTable
}

// firstTable reads the first large table of a view or commit, which is mostly
// the only one, through a reader that remembers what Warm has found.
type firstTable struct {
	store.Ranked
	reader ranktree.Reader
}

// serves reports whether t is the first table, and makes it so if there is none yet.
func (f *firstTable) serves(t *table) bool {
	if f.reader.Table == nil && t.tree.Len() > smallRows {
		f.reader.Reset(t.tree)
		f.Sorted = &f.reader
	}
	return f.reader.Table == t.tree
}

var emptyTable store.Table = store.Ranked{Sorted: store.Empty}

func (v *view) Table(ref store.TableRef) store.Table {
	switch t := v.store.tables.find(ref.TableID); {
	case t == nil:
		return emptyTable
	case v.first.serves(t):
		return &v.first
	default:
		return t
	}
}

func (v *view) finish() error {
	v.first.reader.Reset(nil)
	return v.keyedReader.finish()
}

// base is the staging.Base of the published state.
type base struct{ view }

func (b *base) Table(ref store.TableRef) store.Sorted {
	switch t := b.store.tables.find(ref.TableID); {
	case t == nil:
		return store.Empty
	case b.first.serves(t):
		return &b.first.reader
	default:
		return t.tree
	}
}

// keyedReader reads the published keyed state, which must hold still until
// finish. A read that fails answers "absent", and finish reports it.
type keyedReader struct {
	store  *Store
	points *pebble.Iterator
	err    error
}

func (r *keyedReader) Get(key store.Key) []byte {
	if key.Space().Resident() {
		return r.store.resident[string(key)]
	}
	if r.store.filter.lacks(key) {
		return nil
	}
	if r.points == nil && r.err == nil {
		// Pebble's Get would skip the filters of the largest level.
		r.points, r.err = r.store.keyed.NewIter(&pebble.IterOptions{UseL6Filters: true})
	}
	if r.err != nil {
		return nil
	}
	if !r.points.SeekPrefixGE(key) {
		r.err = r.points.Error()
		return nil
	}
	var value []byte
	value, r.err = r.points.ValueAndErr()
	return bytes.Clone(value)
}

func (r *keyedReader) Scan(from, to store.Key, limit int) []store.Pair {
	if r.err != nil || limit <= 0 || bytes.Compare(from, to) >= 0 {
		return nil
	}
	var found []store.Pair
	r.err = eachPair(r.store.keyed, from, to, func(p store.Pair) bool {
		found = append(found, clonePair(p))
		return len(found) < limit
	})
	return found
}

func (r *keyedReader) finish() error {
	err := r.err
	if r.points != nil {
		err = errors.Join(err, r.points.Close())
	}
	*r = keyedReader{}
	if err != nil {
		return unreadable(err)
	}
	return nil
}

func unreadable(cause error) error {
	return problem.New(problem.Unavailable, "the data directory cannot be read: %v", cause)
}

func clonePair(p store.Pair) store.Pair {
	both := append(append(make([]byte, 0, len(p.Key)+len(p.Value)), p.Key...), p.Value...)
	return store.Pair{Key: both[:len(p.Key):len(p.Key)], Value: both[len(p.Key):]}
}
