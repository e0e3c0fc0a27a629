package archive

import (
	"bytes"
	"encoding/binary"
	"sort"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Table is one partition of an archive, for the length of one view or
// transaction. Its answers count only if Err is nil afterwards.
type Table struct {
	store.Ranked
	reader store.Reader
	cache  *Cache
	name   part
	head   *block
	top    uint8
	err    error

	// Neighbours in one table are often neighbours in another, so the latest block is worth a shortcut.
	latest      *block
	latestIndex int
}

var (
	noRows = &block{starts: []uint32{0}}

	errMissing = problem.New(problem.Unavailable, "part of the archive is missing: it may have just been removed")
	errDamaged = problem.New(problem.Unavailable, "part of the archive fails its checksum: restore it from a backup")
)

// Open returns a partition of an archive, which is empty if the archive has none such.
func (c *Cache) Open(r store.Reader, id ID, partition string) *Table {
	t := &Table{reader: r, cache: c, name: part{ID: id, edition: id.edition(r), partition: partition}}
	t.Sorted = (*sorted)(t)
	if t.head = t.load(headKind, 0, 0); t.head == nil {
		t.head = noRows
	}
	t.top = topLevel(t.head.tableRows)
	return t
}

// Err reports whether a part that a read needed was missing or damaged.
func (t *Table) Err() error { return t.err }

func (t *Table) load(kind byte, level uint8, index int) *block {
	name := t.name
	name.kind, name.level, name.index = kind, level, index
	if b, ok := t.cache.parts.GetIfPresent(name); ok {
		return b
	}
	value := t.reader.Get(name.key())
	b, intact := decode(kind, value)
	switch {
	case intact:
		t.cache.parts.Set(name.owned(), b)
	case value != nil:
		t.err = errDamaged
	case kind != headKind:
		t.err = errMissing
	}
	return b
}

func (t *Table) block(level uint8, index int) *block {
	switch {
	case level == t.top:
		return t.head
	case level > 0:
		return t.load(blockKind, level, index)
	case t.latest == nil || t.latestIndex != index:
		t.latest, t.latestIndex = t.load(blockKind, 0, index), index
	}
	return t.latest
}

// sorted is a Table's store.Sorted.
type sorted Table

func (s *sorted) table() *Table       { return (*Table)(s) }
func (s *sorted) Len() int            { return s.head.tableRows }
func (s *sorted) Warm([][]byte, bool) {}

func (s *sorted) Get(member []byte) row.Row {
	r, _ := s.Position(member)
	return r
}

func (s *sorted) Position(member []byte) (row.Row, int) {
	if s.top == 0 {
		for i := range s.head.len() {
			if r := s.head.row(i); bytes.Equal(r.Member(), member) {
				return r, i
			}
		}
		return nil, 0
	}
	hash := s.name.hash(member)
	bucket := s.table().load(bucketKind, 0, bucketOf(hash, s.Len()))
	if bucket == nil {
		return nil, 0
	}
	words := len(bucket.data) / 8
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(bucket.data[8*i:]) }
	for i := sort.Search(words, func(i int) bool { return uint32(word(i)>>32) >= hash }); i < words && uint32(word(i)>>32) == hash; i++ {
		position := int(uint32(word(i)))
		if b := s.table().block(0, position/blockRows); b != nil && bytes.Equal(b.row(position%blockRows).Member(), member) {
			return b.row(position % blockRows), position
		}
	}
	return nil, 0
}

// seek returns the last level 0 block that starts before key, or else the first, and its index.
func (s *sorted) seek(key []byte) (b *block, index int) {
	b = s.head
	for level := s.top; level > 0; level-- {
		index = index*blockRows + max(0, s.before(b, level, index, key)-1)
		if b = s.table().block(level-1, index); b == nil {
			return noRows, 0
		}
	}
	return b, index
}

// before returns the number of a block's rows that sort before key.
func (s *sorted) before(b *block, level uint8, index int, key []byte) int {
	return sort.Search(b.len(), func(i int) bool {
		r := b.row(i)
		if r.Erased() && bytes.HasPrefix(key, standing(r)) {
			r = s.standIn(r, (index*blockRows+i)*rowsUnder(level))
		}
		return bytes.Compare(r.Key(), key) >= 0
	})
}

func (s *sorted) Before(key []byte) int {
	b, index := s.seek(key)
	return index*blockRows + s.before(b, 0, index, key)
}

func (s *sorted) ScoresBefore(score []byte) int {
	b, index := s.seek(score)
	scores := b.scoresBefore
	for i := range s.before(b, 0, index, score) {
		if i == 0 || !bytes.Equal(b.row(i).Score(), b.row(i-1).Score()) {
			scores++
		}
	}
	return scores
}

func (s *sorted) AppendRows(dst []byte, from, to int) []byte {
	for index := from / blockRows; index*blockRows < to; index++ {
		// A missing block does not end the loop, so that a remote store learns of them all in one run.
		if b := s.table().block(0, index); b != nil {
			first := index * blockRows
			dst = append(dst, b.data[b.starts[max(from-first, 0)]:b.starts[min(to-first, b.len())]]...)
		}
	}
	return dst
}
