package frozen

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Writer writes a stream. After an error, every call returns that error.
type Writer struct {
	out    *bufio.Writer
	err    error
	sum    uint32
	header [headerLen]byte

	table   store.TableID
	inTable bool
	name    []byte

	pairs     []byte
	pairCount int
}

// NewWriter starts a stream of the moment that stamp belongs to.
func NewWriter(out io.Writer, stamp int64) *Writer {
	w := &Writer{out: bufio.NewWriterSize(out, bufferBytes)}
	w.write(binary.LittleEndian.AppendUint32([]byte(magic), version))
	w.block(kindStamp, 0, binary.LittleEndian.AppendUint64(nil, uint64(stamp)))
	return w
}

// Announce starts a table and says how many rows it has, which lets a reader
// make room for them. It is optional.
func (w *Writer) Announce(table store.TableRef, size int) {
	w.table, w.inTable = table.TableID, true
	w.name = AppendTable(w.name[:0], table)
	w.block(kindTable, size, w.name)
}

// Rows adds a run of rows laid end to end. A table's runs must be consecutive
// and in rank order.
func (w *Writer) Rows(table store.TableRef, rows []byte) error {
	w.flushPairs()
	if len(rows) > 0 && (!w.inTable || table.TableID != w.table) {
		w.Announce(table, 0)
	}
	for len(rows) > 0 {
		size, count := 0, 0
		for ; size < min(len(rows), blockTarget); count++ {
			size += row.Size(rows[size:])
		}
		w.block(kindRows, count, rows[:size])
		rows = rows[size:]
	}
	return w.err
}

// Pair adds a pair of the keyed state. Pairs must come in key order.
func (w *Writer) Pair(pair store.Pair) error {
	w.pairs = appendSized(appendSized(w.pairs, pair.Key), pair.Value)
	w.pairCount++
	if len(w.pairs) >= blockTarget {
		w.flushPairs()
	}
	return w.err
}

// Finish marks the stream as complete and flushes it. No Reader accepts a
// stream without that mark, so a failed job simply does not call Finish.
func (w *Writer) Finish() error {
	w.flushPairs()
	w.block(kindEnd, 0, nil)
	if w.err == nil {
		w.err = w.out.Flush()
	}
	return w.err
}

func (w *Writer) flushPairs() {
	if w.pairCount > 0 {
		w.block(kindPairs, w.pairCount, w.pairs)
		w.pairs, w.pairCount = w.pairs[:0], 0
	}
}

func (w *Writer) block(k kind, count int, payload []byte) {
	if w.err == nil && len(payload) > maxPayload {
		w.err = fmt.Errorf("a block of %d bytes is over the limit of %d", len(payload), maxPayload)
	}
	header := w.header[:]
	header[0] = byte(k)
	binary.LittleEndian.PutUint32(header[1:], uint32(len(payload)))
	binary.LittleEndian.PutUint32(header[5:], uint32(count))
	w.sum = checksum(w.sum, header, payload)
	binary.LittleEndian.PutUint32(header[checksumAt:], w.sum)
	w.write(header)
	w.write(payload)
}

func (w *Writer) write(b []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(b)
	}
}
