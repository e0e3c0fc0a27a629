package embedded

import (
	"encoding/binary"
	"errors"

	"github.com/laurel/laurel/internal/frozen"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store/staging"
)

// A journal record is what one commit did to the tables: the 8-byte stamp, then
// steps that each start with one of these bytes. The commit's keyed writes lie
// beside it in the same Pebble batch, and need no replay.
const (
	stepTable  = iota + 1 // a table's name: the table of the steps that follow
	stepClear             // nothing
	stepPut               // a row
	stepDelete            // a member, after one byte of its length less one
	stepDrop              // a board incarnation, in 8 bytes
)

var errBadRecord = errors.New("the record is malformed")

func appendRecord(dst []byte, c *staging.Commit) []byte {
	dst = binary.LittleEndian.AppendUint64(dst, uint64(c.Stamp))
	for i := range c.Tables {
		dst = appendChange(dst, &c.Tables[i])
	}
	for _, board := range c.DroppedBoards {
		dst = binary.LittleEndian.AppendUint64(append(dst, stepDrop), board)
	}
	return dst
}

func appendChange(dst []byte, change *staging.TableChange) []byte {
	dst = frozen.AppendTable(append(dst, stepTable), change.Ref)
	if change.Cleared {
		dst = append(dst, stepClear)
	}
	for _, r := range change.Rows {
		if r.New != nil {
			dst = append(append(dst, stepPut), r.New...)
		} else {
			dst = append(append(dst, stepDelete, byte(len(r.Member)-1)), r.Member...)
		}
	}
	return dst
}

// recordReader decodes records, reusing its memory from one to the next.
type recordReader struct {
	commit staging.Commit
	rows   []staging.RowChange
}

// decode returns a commit that points into record and has no Old rows.
func (r *recordReader) decode(record []byte) (*staging.Commit, error) {
	if len(record) < 8 {
		return nil, errBadRecord
	}
	c := &r.commit
	*c = staging.Commit{Tables: c.Tables[:0], Stamp: int64(binary.LittleEndian.Uint64(record))}
	r.rows = r.rows[:0]
	for rest := record[8:]; len(rest) > 0; {
		var ok bool
		if rest, ok = r.step(rest[0], rest[1:]); !ok {
			return nil, errBadRecord
		}
	}
	return c, nil
}

func (r *recordReader) step(kind byte, b []byte) (rest []byte, ok bool) {
	c := &r.commit
	switch {
	case kind == stepTable:
		ref, rest, ok := frozen.CutTable(b)
		c.Tables = append(c.Tables, staging.TableChange{Ref: ref})
		return rest, ok
	case kind == stepDrop && len(b) >= 8:
		c.DroppedBoards = append(c.DroppedBoards, binary.LittleEndian.Uint64(b))
		return b[8:], true
	case len(c.Tables) == 0:
	case kind == stepClear:
		c.Tables[len(c.Tables)-1].Cleared = true
		return b, true
	case kind == stepPut:
		if put, rest, ok := row.Cut(b); ok {
			r.add(staging.RowChange{Member: put.Member(), New: put})
			return rest, true
		}
	case kind == stepDelete && len(b) > 0 && len(b) >= int(b[0])+2:
		end := int(b[0]) + 2
		r.add(staging.RowChange{Member: b[1:end]})
		return b[end:], true
	}
	return nil, false
}

func (r *recordReader) add(change staging.RowChange) {
	table := &r.commit.Tables[len(r.commit.Tables)-1]
	r.rows = append(r.rows, change)
	table.Rows = r.rows[len(r.rows)-len(table.Rows)-1:]
}
