package importer

import (
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"time"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/scorefile"
)

// TempFile is a file that goes away when it is closed, and on Unix also when
// the process is killed.
type TempFile struct{ *os.File }

// NewTempFile creates an empty TempFile.
func NewTempFile() (TempFile, error) {
	file, err := os.CreateTemp("", "laurel-import-")
	if err != nil {
		return TempFile{}, tempError(err)
	}
	_ = os.Remove(file.Name()) // Windows refuses while the file is open
	return TempFile{file}, nil
}

// Close closes and removes the file.
func (f TempFile) Close() error {
	err := f.File.Close()
	_ = os.Remove(f.Name()) // already gone, except on Windows
	return err
}

func tempError(err error) error {
	return fmt.Errorf("keeping the rows in a temporary file: %w: point TMPDIR to a directory with room", err)
}

const blockBytes = 64 << 10

// spool holds records in order on disk, so that memory does not grow with an
// import and the rows that are sent are the very rows that were checked.
type spool struct {
	file   TempFile
	fields int
	rows   int
	blocks []int  // the sizes of those in the file; no record spans two
	tail   []byte // the block that is being filled
}

func newSpool(fields int) (*spool, error) {
	file, err := NewTempFile()
	return &spool{file: file, fields: fields}, err
}

func (s *spool) Close() error { return s.file.Close() }

// The parts of a record that may be absent. A bit for each field follows.
const (
	hasPartition = 1 << iota
	hasID
	hasMeta
	hasAt
	hasField
)

// appendContent adds all of r but its line. The id of an import is a hash of
// these bytes: changing them would make finished imports look new.
func appendContent(dst []byte, r *scorefile.Record) []byte {
	start := len(dst)
	dst = appendText(append(dst, 0, 0), r.Member)
	var parts uint16
	for i, text := range [...][]byte{r.Partition, r.ID, r.Meta} {
		if len(text) > 0 {
			parts, dst = parts|hasPartition<<i, appendText(dst, text)
		}
	}
	if r.Dated {
		parts |= hasAt
		dst = binary.LittleEndian.AppendUint64(dst, uint64(r.At.UnixNano()))
	}
	for i, text := range r.Values {
		if len(text) > 0 {
			parts, dst = parts|hasField<<i, appendText(dst, text)
		}
	}
	binary.LittleEndian.PutUint16(dst[start:], parts)
	return dst
}

func appendText(dst, text []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(text))), text...)
}

// cutRecord fills r from the start of block and returns the rest.
func cutRecord(block []byte, r *scorefile.Record) []byte {
	line, size := binary.Uvarint(block)
	parts := binary.LittleEndian.Uint16(block[size:])
	r.Line, block = int(line), block[size+2:]
	cut := func(present bool) (text []byte) {
		if present {
			length, size := binary.Uvarint(block)
			text, block = block[size:size+int(length)], block[size+int(length):]
		}
		return text
	}
	r.Member, r.Partition, r.ID, r.Meta = cut(true), cut(parts&hasPartition != 0), cut(parts&hasID != 0), cut(parts&hasMeta != 0)
	if r.At, r.Dated = (time.Time{}), parts&hasAt != 0; r.Dated {
		r.At, block = time.Unix(0, int64(binary.LittleEndian.Uint64(block))), block[8:]
	}
	for i := range r.Values {
		r.Values[i] = cut(parts&(hasField<<i) != 0)
	}
	return block
}

func (s *spool) add(r *scorefile.Record) error {
	s.rows++
	s.tail = appendContent(binary.AppendUvarint(s.tail, uint64(r.Line)), r)
	if len(s.tail) < blockBytes {
		return nil
	}
	if _, err := s.file.Write(s.tail); err != nil {
		return tempError(err)
	}
	s.blocks, s.tail = append(s.blocks, len(s.tail)), s.tail[:0]
	return nil
}

// cursor reads a spool from its start.
type cursor struct {
	spool  *spool
	blocks int // how many have been read
	offset int64
	buffer []byte
	rest   []byte
	values [limit.Fields][]byte
	record scorefile.Record
}

func (s *spool) cursor() *cursor {
	c := &cursor{spool: s}
	c.record.Values = c.values[:s.fields]
	return c
}

// next returns a record that is valid until the call after it, or io.EOF.
func (c *cursor) next() (*scorefile.Record, error) {
	for ; len(c.rest) == 0; c.blocks++ {
		switch sizes := c.spool.blocks; {
		case c.blocks > len(sizes):
			return nil, io.EOF
		case c.blocks == len(sizes):
			c.rest = c.spool.tail
		default:
			c.buffer = slices.Grow(c.buffer[:0], sizes[c.blocks])[:sizes[c.blocks]]
			if _, err := c.spool.file.ReadAt(c.buffer, c.offset); err != nil {
				return nil, tempError(err)
			}
			c.rest, c.offset = c.buffer, c.offset+int64(len(c.buffer))
		}
	}
	c.rest = cutRecord(c.rest, &c.record)
	return &c.record, nil
}

// all yields the records, or stops at an error.
func (s *spool) all() iter.Seq2[*scorefile.Record, error] {
	return func(yield func(*scorefile.Record, error) bool) {
		c := s.cursor()
		for range s.rows {
			if record, err := c.next(); !yield(record, err) || err != nil {
				return
			}
		}
	}
}

// spools are closed together.
type spools []*spool

func (all *spools) add(fields int) (*spool, error) {
	s, err := newSpool(fields)
	if err == nil {
		*all = append(*all, s)
	}
	return s, err
}

func (all *spools) close() {
	for _, s := range *all {
		_ = s.Close() // nothing in it is needed any more
	}
}
