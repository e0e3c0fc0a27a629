package frozen

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Block is a run of one table's rows, or else a run of pairs. Its bytes are
// valid until the next block is read.
type Block struct {
	Table store.TableRef
	// Size is the number of rows that the table was announced with, or 0.
	Size int
	// Rows holds whole rows end to end. First is the position of the first one.
	Rows  []byte
	First int
	Pairs []store.Pair
}

// Reader reads a stream, and verifies each block's checksum, count and order
// before it hands the block out.
type Reader struct {
	in      *bufio.Reader
	offset  int64 // of the block in hand
	next    int64
	sum     uint32
	header  [headerLen]byte
	payload []byte
	stamp   int64

	table    store.TableRef
	inTable  bool
	size     int
	position int
	lastRow  []byte // key
	lastPair []byte // key
	pairs    []store.Pair
}

// NewReader reads the start of a stream.
func NewReader(in io.Reader) (*Reader, error) {
	r := &Reader{in: bufio.NewReaderSize(in, bufferBytes)}
	start := make([]byte, len(magic)+4)
	if err := r.fill(start); err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(start, []byte(magic)) {
		return nil, r.damaged("it does not start as a Laurel checkpoint or backup does")
	}
	if v := binary.LittleEndian.Uint32(start[len(magic):]); v != version {
		return nil, fmt.Errorf("it has format version %d and this build reads version %d: use the Laurel that wrote it, or a newer one", v, version)
	}
	k, _, err := r.readBlock()
	if err != nil {
		return nil, err
	}
	if k != kindStamp || len(r.payload) != 8 {
		return nil, r.damaged("the stamp is missing")
	}
	r.stamp = int64(binary.LittleEndian.Uint64(r.payload))
	return r, nil
}

// Stamp returns the stamp that the stream was started with.
func (r *Reader) Stamp() int64 { return r.stamp }

// Each passes every block to visit. It returns nil only if the stream is
// complete, so what visit gathers must not be published before then.
func (r *Reader) Each(visit func(Block) error) error {
	for {
		k, count, err := r.readBlock()
		if err != nil {
			return err
		}
		switch k {
		case kindTable:
			err = r.startTable(count)
		case kindRows:
			err = r.visitRows(count, visit)
		case kindPairs:
			err = r.visitPairs(count, visit)
		case kindEnd:
			return r.finish()
		default:
			err = r.damaged("a block is out of place")
		}
		if err != nil {
			return err
		}
	}
}

func (r *Reader) startTable(size int) error {
	table, rest, ok := CutTable(r.payload)
	if !ok || len(rest) > 0 {
		return r.damaged("a table's name is malformed")
	}
	r.table, r.inTable, r.size, r.position, r.lastRow = table, true, size, 0, r.lastRow[:0]
	return nil
}

func (r *Reader) visitRows(count int, visit func(Block) error) error {
	last, rest := r.lastRow, r.payload
	for range count {
		next, after, ok := row.Cut(rest)
		if !ok || bytes.Compare(last, next.Key()) >= 0 {
			return r.damaged("a row is malformed or out of order")
		}
		last, rest = next.Key(), after
	}
	if !r.inTable || count == 0 || len(rest) > 0 {
		return r.damaged("a block of rows is malformed")
	}
	r.lastRow = append(r.lastRow[:0], last...)
	r.position += count
	return visit(Block{Table: r.table, Size: r.size, Rows: r.payload, First: r.position - count})
}

func (r *Reader) visitPairs(count int, visit func(Block) error) error {
	last, rest := r.lastPair, r.payload
	r.pairs = r.pairs[:0]
	for range count {
		key, value, after, ok := cutTwo(rest)
		if !ok || len(key) > store.MaxKeyLen || len(value) == 0 || bytes.Compare(last, key) >= 0 {
			return r.damaged("a pair is malformed or out of order")
		}
		r.pairs = append(r.pairs, store.Pair{Key: key, Value: value})
		last, rest = key, after
	}
	if count == 0 || len(rest) > 0 {
		return r.damaged("a block of pairs is malformed")
	}
	r.lastPair = append(r.lastPair[:0], last...)
	return visit(Block{Pairs: r.pairs})
}

func (r *Reader) finish() error {
	_, err := r.in.ReadByte()
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err != nil {
		return err
	}
	return r.damaged("bytes follow the end mark")
}

func (r *Reader) readBlock() (k kind, count int, err error) {
	r.offset = r.next
	header := r.header[:]
	if err := r.fill(header); err != nil {
		return 0, 0, err
	}
	size := binary.LittleEndian.Uint32(header[1:])
	if size > maxPayload {
		return 0, 0, r.damaged("a block's length is over the limit")
	}
	r.payload = slices.Grow(r.payload[:0], int(size))[:size]
	if err := r.fill(r.payload); err != nil {
		return 0, 0, err
	}
	r.sum = checksum(r.sum, header, r.payload)
	if r.sum != binary.LittleEndian.Uint32(header[checksumAt:]) {
		return 0, 0, r.damaged("a block fails its checksum")
	}
	return kind(header[0]), int(binary.LittleEndian.Uint32(header[5:])), nil
}

func (r *Reader) fill(b []byte) error {
	n, err := io.ReadFull(r.in, b)
	r.next += int64(n)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return r.damaged("it stops before its end mark")
	}
	return err
}

func (r *Reader) damaged(why string) error {
	return fmt.Errorf("%w at byte %d: %s", ErrDamaged, r.offset, why)
}
