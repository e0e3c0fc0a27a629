package record

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// MarkLen is the size of an encoded Mark, which starts an encoded Commit.
const MarkLen = 16

var errDamaged = errors.New("a stored record is damaged")

// Append adds the encoded mark to dst.
func (m Mark) Append(dst []byte) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, m.Seq), m.Token)
}

// Append adds the encoded commit to dst.
func (c *Commit) Append(dst []byte) []byte {
	dst = c.Prev.Append(c.Mark.Append(dst))
	dst = appendUints(dst, uint64(c.Stamp), c.Space, c.LastID, uint64(len(c.Tables)))
	for _, t := range c.Tables {
		dst = t.Append(dst)
	}
	dst = appendUints(dst, uint64(len(c.Pairs)))
	for _, p := range c.Pairs {
		dst = appendBytes(appendBytes(dst, p.Key), p.Value)
	}
	return appendUints(dst, c.DroppedBoards...)
}

// Append adds the encoded table to dst.
func (t *Table) Append(dst []byte) []byte {
	dst = appendBytes(t.Prev.Append(t.Mark.Append(dst)), t.Untouched)
	dst = appendUints(dst, t.Name.Board, t.ID, uint64(t.Rows), uint64(t.Indexed))
	dst = appendBytes(appendBytes(appendBytes(dst, t.Name.Period), t.Name.Partition), t.Border)
	return t.Scores.append(t.Order.append(dst))
}

func (l Ladder) append(dst []byte) []byte {
	var done uint64
	if l.Done {
		done = 1
	}
	return appendBytes(appendUints(dst, l.ID, done), l.Through)
}

// Append adds the encoded change to dst.
func (c *Change) Append(dst []byte) []byte {
	dst = appendUints(c.Prev.Append(c.Mark.Append(dst)), uint64(c.Rows), uint64(c.Indexed))
	dst = appendBytes(dst, c.Puts)
	for _, member := range c.Removed {
		dst = appendBytes(dst, member)
	}
	return dst
}

func appendUints(dst []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		dst = binary.AppendUvarint(dst, n)
	}
	return dst
}

func appendBytes[B ~[]byte | ~string](dst []byte, b B) []byte {
	return append(appendUints(dst, uint64(len(b))), b...)
}

// ParseMark decodes the mark that starts b.
func ParseMark(b []byte) (Mark, error) {
	d := decoder{rest: b}
	m := d.mark()
	return m, d.err
}

// ParseCommit decodes a commit. Like the other parsers, it keeps no part of b.
func ParseCommit(b []byte) (*Commit, error) {
	d := decoder{rest: b}
	c := &Commit{Head: Head{Mark: d.mark()}, Prev: d.mark()}
	c.Stamp, c.Space, c.LastID = int64(d.uint()), d.uint(), d.uint()
	for n := d.uint(); n > 0 && d.err == nil; n-- {
		c.Tables = append(c.Tables, d.table())
	}
	for n := d.uint(); n > 0 && d.err == nil; n-- {
		c.Pairs = append(c.Pairs, store.Pair{Key: d.bytes(), Value: d.bytes()})
	}
	for len(d.rest) > 0 {
		c.DroppedBoards = append(c.DroppedBoards, d.uint())
	}
	return c, d.err
}

// ParseTable decodes a table.
func ParseTable(b []byte) (*Table, error) {
	d := decoder{rest: b}
	t := d.table()
	return t, d.err
}

// ParseChange decodes a change.
func ParseChange(b []byte) (*Change, error) {
	d := decoder{rest: b}
	c := &Change{Mark: d.mark(), Prev: d.mark(), Rows: int(d.uint()), Indexed: int(d.uint()), Puts: d.bytes()}
	for len(d.rest) > 0 {
		c.Removed = append(c.Removed, string(d.bytes()))
	}
	for rest := c.Puts; len(rest) > 0; {
		var ok bool
		if _, rest, ok = row.Cut(rest); !ok {
			return nil, errDamaged
		}
	}
	return c, d.err
}

// decoder yields zeros once its input has run short.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) take(n uint64) []byte {
	if n > uint64(len(d.rest)) {
		d.rest, d.err = nil, errDamaged
		return nil
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) uint() uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.rest, d.err = nil, errDamaged
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// bytes returns a copy, which is nil if it is empty.
func (d *decoder) bytes() []byte {
	if b := d.take(d.uint()); len(b) > 0 {
		return bytes.Clone(b)
	}
	return nil
}

func (d *decoder) mark() Mark {
	b := d.take(MarkLen)
	if b == nil {
		return Mark{}
	}
	return Mark{Seq: binary.BigEndian.Uint64(b), Token: binary.BigEndian.Uint64(b[8:])}
}

func (d *decoder) table() *Table {
	t := &Table{Mark: d.mark(), Prev: d.mark(), Untouched: d.bytes()}
	t.Name.Board, t.ID, t.Rows, t.Indexed = d.uint(), d.uint(), int(d.uint()), int(d.uint())
	t.Name.Period, t.Name.Partition, t.Border = string(d.bytes()), string(d.bytes()), d.bytes()
	t.Order, t.Scores = d.ladder(), d.ladder()
	return t
}

func (d *decoder) ladder() Ladder {
	return Ladder{ID: d.uint(), Done: d.uint() == 1, Through: d.bytes()}
}
