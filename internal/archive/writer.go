package archive

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// flushBytes keeps each of a Writer's transactions too short to hold up other writes.
const flushBytes = 256 << 10

// Writer turns rows into an archive. Besides a few blocks it holds 8 bytes for
// each row of the current table. The archive is not to be read before Finish.
type Writer struct {
	id    ID
	flush func([]store.Pair) error
	err   error
	total int

	pending      []store.Pair
	pendingBytes int

	// The current table.
	partition string
	levels    []level
	members   []uint64
	scores    int
	lastScore []byte
}

// level is the block being filled at one level, after those already written.
type level struct {
	block         []byte
	rows, written int
}

// NewWriter returns a Writer that has flush store its pairs, some at a time.
func NewWriter(id ID, flush func([]store.Pair) error) *Writer { return &Writer{id: id, flush: flush} }

// Add appends a run of rows to a partition. A partition's runs are consecutive and in rank order.
func (w *Writer) Add(partition string, rows []byte) error {
	if partition != w.partition {
		w.endTable()
		w.partition = string([]byte(partition))
	}
	for r := range row.All(rows) {
		if !bytes.Equal(r.Score(), w.lastScore) {
			w.scores++
			w.lastScore = append(w.lastScore[:0], r.Score()...)
		}
		w.members = append(w.members, uint64(w.id.hash(r.Member()))<<32|uint64(len(w.members)))
		w.push(0, r)
	}
	return w.err
}

func (w *Writer) push(depth int, r row.Row) {
	if depth == len(w.levels) {
		w.levels = append(w.levels, level{})
	}
	if w.levels[depth].rows == blockRows {
		w.endBlock(depth)
	}
	l := &w.levels[depth]
	if l.rows == 0 {
		l.block = binary.LittleEndian.AppendUint32(l.block[:0], uint32(w.scores-1))
	}
	l.block = append(l.block, r...)
	l.rows++
}

func (w *Writer) endBlock(depth int) {
	l := &w.levels[depth]
	first := row.First(l.block[4:])
	separator := row.Append(nil, first.Score(), first.Tie(), first.Member(), nil)
	w.emit(part{kind: blockKind, level: uint8(depth), index: l.written}, nil, l.block)
	l.rows, l.written = 0, l.written+1
	w.push(depth+1, separator)
}

func (w *Writer) endTable() {
	rows := len(w.members)
	if rows == 0 {
		return
	}
	top := int(topLevel(rows))
	for depth := range top {
		w.endBlock(depth)
	}
	if top > 0 {
		w.writeIndex()
	}
	w.emit(part{kind: headKind}, binary.LittleEndian.AppendUint32(nil, uint32(rows)), w.levels[top].block)
	w.total += rows
	w.levels, w.members, w.scores, w.lastScore = w.levels[:0], w.members[:0], 0, w.lastScore[:0]
}

func (w *Writer) writeIndex() {
	slices.Sort(w.members)
	rest, rows := w.members, len(w.members)
	var bucket []byte
	for index := range bucketOf(1<<32-1, rows) + 1 {
		for bucket = bucket[:0]; len(rest) > 0 && bucketOf(uint32(rest[0]>>32), rows) == index; rest = rest[1:] {
			bucket = binary.LittleEndian.AppendUint64(bucket, rest[0])
		}
		w.emit(part{kind: bucketKind, index: index}, nil, bucket)
	}
}

func (w *Writer) emit(p part, header, payload []byte) {
	p.ID, p.partition = w.id, w.partition
	value := sealed(append(append(make([]byte, 0, len(header)+len(payload)+4), header...), payload...))
	w.pending = append(w.pending, store.Pair{Key: p.key(), Value: value})
	if w.pendingBytes += len(value); w.pendingBytes >= flushBytes {
		w.flushPending()
	}
}

func (w *Writer) flushPending() {
	if w.err == nil && len(w.pending) > 0 {
		w.err = w.flush(w.pending)
	}
	w.pending, w.pendingBytes = w.pending[:0], 0
}

// Finish stores what is left, and returns the number of rows in all partitions.
func (w *Writer) Finish() (rows int, err error) {
	w.endTable()
	w.flushPending()
	return w.total, w.err
}
