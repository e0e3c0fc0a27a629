package ranktree

import (
	"bytes"
	"slices"
	"sync/atomic"

	"github.com/laurel/laurel/internal/row"
)

// The most that a list holds.
const (
	listRows  = 48
	listBytes = 4 << 10
)

// list is the form of a small table: its rows end to end in key order, searched
// from the start. There may be millions of these, and a tree and an index would
// double the memory of each.
type list struct {
	rows []byte
	size int
	// forked says that a fork may be reading rows, so a write must copy them first.
	forked atomic.Bool
}

func (l *list) fits(r row.Row) bool { return l.size < listRows && len(l.rows)+len(r) <= listBytes }

// find returns member's row, or nil, with its position and its offset in bytes.
func (l *list) find(member []byte) (found row.Row, position, offset int) {
	for r := range row.All(l.rows) {
		if bytes.Equal(r.Member(), member) {
			return r, position, offset
		}
		position, offset = position+1, offset+len(r)
	}
	return nil, 0, 0
}

// before returns the number of rows that sort before key, and their bytes.
func (l *list) before(key []byte) (position, offset int) {
	for r := range row.All(l.rows) {
		if bytes.Compare(r.Key(), key) >= 0 {
			break
		}
		position, offset = position+1, offset+len(r)
	}
	return position, offset
}

func (l *list) scoresBefore(score []byte) (distinct int) {
	var last []byte
	for r := range row.All(l.rows) {
		if bytes.Compare(r.Score(), score) >= 0 {
			break
		}
		if !bytes.Equal(r.Score(), last) {
			distinct, last = distinct+1, r.Score()
		}
	}
	return distinct
}

// put stores r, if it fits once its member's old row is gone. That row goes in any case.
func (l *list) put(r row.Row) (stored bool) {
	old, _, offset := l.find(r.Member())
	if bytes.Equal(old, r) { // r may even be old itself, which cut would overwrite
		return true
	}
	l.cut(offset, old)
	if !l.fits(r) {
		return false
	}
	_, offset = l.before(r.Key())
	l.insert(offset, r)
	return true
}

func (l *list) delete(member []byte) {
	old, _, offset := l.find(member)
	l.cut(offset, old)
}

// cut removes a row that find returned, unless it is nil.
func (l *list) cut(offset int, r row.Row) {
	if r != nil {
		l.grow(0)
		l.rows = append(l.rows[:offset], l.rows[offset+len(r):]...)
		l.size--
	}
}

// insert stores a copy of r at an offset, and returns the copy.
func (l *list) insert(offset int, r row.Row) row.Row {
	l.grow(len(r))
	l.rows = slices.Insert(l.rows, offset, r...)
	l.size++
	return row.First(l.rows[offset:])
}

// grow makes rows the list's own, with room for extra bytes and no more than the allocator gives.
func (l *list) grow(extra int) {
	if size := len(l.rows) + extra; size > cap(l.rows) || l.forked.Load() {
		l.rows = append(slices.Grow([]byte(nil), size), l.rows...)
		l.forked.Store(false)
	}
}

// between returns the rows at positions from <= p < to of rows laid end to end.
func between(rows []byte, from, to int) []byte {
	start, end := 0, 0
	for p := range to {
		if end += row.Size(rows[end:]); p < from {
			start = end
		}
	}
	return rows[start:end]
}
