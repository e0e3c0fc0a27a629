package archive

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"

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
	rows      int
	scores    int
	lastScore []byte
	// members holds the words of the index by their top byte, since one
	// sort of them all would keep a core from requests for a long time.
	members [256][]uint64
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
		w.partition = strings.Clone(partition)
	}
	for r := range row.All(rows) {
		if !bytes.Equal(r.Score(), w.lastScore) {
			w.scores++
			w.lastScore = append(w.lastScore[:0], r.Score()...)
		}
		word := uint64(w.id.hash(r.Member()))<<32 | uint64(w.rows)
		w.members[word>>56] = append(w.members[word>>56], word)
		w.rows++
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
	rows := w.rows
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
	w.levels, w.rows, w.scores, w.lastScore = w.levels[:0], 0, 0, w.lastScore[:0]
	for i := range w.members {
		w.members[i] = w.members[i][:0]
	}
}

func (w *Writer) writeIndex() {
	var bucket []byte
	index := 0
	// A bucket that no member falls into is written too, so that a missing one is known for a fault.
	advance := func(to int) {
		for ; index < to; index, bucket = index+1, bucket[:0] {
			w.emit(part{kind: bucketKind, index: index}, nil, bucket)
		}
	}
	for _, words := range &w.members {
		slices.Sort(words)
		for _, word := range words {
			advance(bucketOf(uint32(word>>32), w.rows))
			bucket = binary.LittleEndian.AppendUint64(bucket, word)
		}
	}
	advance(bucketOf(math.MaxUint32, w.rows) + 1)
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
