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
func (s *Store) View(ctx context.Context, read func(store.Reader) error) error {
	for tries := 0; ; tries++ {
		unready, err := s.tryView(read)
		if unready == nil {
			return err
		}
		if err := s.awaitScores(ctx, unready, tries); err != nil {
			return err
		}
	}
}

// tryView runs read once. If that met a table whose scores must be counted first, it returns the table, and the run does not count.
func (s *Store) tryView(read func(store.Reader) error) (unready *table, err error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.closed {
		return nil, errClosed
	}
	v := views.Get().(*view)
	v.store = s
	defer func() {
		if fault := v.finish(); fault != nil {
			err = fault
		}
		unready, v.unready = v.unready, nil
		views.Put(v)
	}()
	return nil, read(v)
}

// view is the store.Reader of the published state.
type view struct {
	keyedReader
	first   firstTable
	unready *table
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
	case ref.Dense && t.slowToIndex():
		v.unready = t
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
	store *Store
	// Opening an iterator costs more than a seek, so each is kept until finish.
	points, ranges *pebble.Iterator
	reads          int64
	err            error
}

func (r *keyedReader) Get(key store.Key) []byte {
	if key.Space().Resident() {
		return r.store.resident[string(key)]
	}
	if r.store.filter.lacks(key) {
		return nil
	}
	if value, known := r.store.hot.get(key); known {
		return value
	}
	// Pebble's Get would skip the filters of the largest level.
	if !r.use(&r.points) {
		return nil
	}
	found := store.Pair{Key: key}
	if r.points.SeekPrefixGE(key) {
		found.Value, r.err = r.points.ValueAndErr()
	} else {
		r.err = r.points.Error()
	}
	if r.err != nil {
		return nil
	}
	found = clonePair(found)
	r.store.hot.offer(found)
	return found.Value
}

func (r *keyedReader) Scan(from, to store.Key, limit int) (found []store.Pair) {
	if limit <= 0 || bytes.Compare(from, to) >= 0 || !r.use(&r.ranges) {
		return nil
	}
	r.ranges.SetBounds(from, to)
	for ok := r.ranges.SeekGE(from); ok; ok = len(found) < limit && r.ranges.Next() {
		var value []byte
		if value, r.err = r.ranges.ValueAndErr(); r.err != nil {
			return nil
		}
		found = append(found, clonePair(store.Pair{Key: r.ranges.Key(), Value: value}))
	}
	r.err = r.ranges.Error()
	return found
}

// use readies one of the iterators for a read, and reports whether it can be made.
func (r *keyedReader) use(it **pebble.Iterator) bool {
	if r.reads++; *it == nil && r.err == nil {
		*it, r.err = r.store.keyed.NewIter(&pebble.IterOptions{UseL6Filters: true})
	}
	return r.err == nil
}

func (r *keyedReader) finish() error {
	err := r.err
	for _, it := range [...]*pebble.Iterator{r.points, r.ranges} {
		if it != nil {
			err = errors.Join(err, it.Close())
		}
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
	if p.Value == nil {
		return store.Pair{Key: both}
	}
	return store.Pair{Key: both[:len(p.Key):len(p.Key)], Value: both[len(p.Key):]}
}
