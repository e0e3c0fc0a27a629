package importer

import (
	"bytes"
	"cmp"
	"container/heap"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/scorefile"
)

// runRows is the most members that a sorter holds in memory.
const runRows = 1 << 19

// sorter puts members in order, through sorted runs on disk. Of a member that
// was added more than once it keeps the last score.
type sorter struct {
	descending bool
	runRows    int
	pending    []scored
	runs       spools
}

type scored struct {
	member, score string
	arrival       int
}

func (s *sorter) direct(order int) int {
	if s.descending {
		return -order
	}
	return order
}

func (s *sorter) add(member, score string) error {
	if s.pending = append(s.pending, scored{member, score, len(s.pending)}); len(s.pending) < s.runRows {
		return nil
	}
	return s.flush()
}

func (s *sorter) flush() error {
	run, err := s.runs.add(1)
	if err != nil {
		return err
	}
	slices.SortFunc(s.pending, func(a, b scored) int {
		return cmp.Or(s.direct(strings.Compare(a.member, b.member)), b.arrival-a.arrival)
	})
	record := scorefile.Record{Values: make([][]byte, 1)}
	for _, p := range s.pending {
		record.Member, record.Values[0] = append(record.Member[:0], p.member...), append(record.Values[0][:0], p.score...)
		if err := run.add(&record); err != nil {
			return err
		}
	}
	s.pending = s.pending[:0]
	return nil
}

func (s *sorter) merge() (Source, error) {
	if err := s.flush(); err != nil {
		return nil, err
	}
	s.pending = nil
	m := &merger{sorter: s, record: scorefile.Record{Values: make([][]byte, 1)}}
	for i, run := range s.runs {
		c := run.cursor()
		if _, err := c.next(); err == nil {
			heap.Push(m, runHead{c, i})
		} else if !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	return m, nil
}

// merger is a heap of the runs that have records left, by the record at hand.
type merger struct {
	sorter *sorter
	heads  []runHead
	record scorefile.Record
}

type runHead struct {
	*cursor
	run int
}

func (m *merger) Next() (*scorefile.Record, error) {
	if len(m.heads) == 0 {
		return nil, io.EOF
	}
	next, r := &m.heads[0].record, &m.record
	r.Member, r.Values[0] = append(r.Member[:0], next.Member...), append(r.Values[0][:0], next.Values[0]...)
	r.Line++
	for len(m.heads) > 0 && bytes.Equal(m.heads[0].record.Member, r.Member) {
		switch _, err := m.heads[0].next(); {
		case err == nil:
			heap.Fix(m, 0)
		case errors.Is(err, io.EOF):
			heap.Pop(m)
		default:
			return nil, err
		}
	}
	return r, nil
}

func (m *merger) Len() int      { return len(m.heads) }
func (m *merger) Swap(i, j int) { m.heads[i], m.heads[j] = m.heads[j], m.heads[i] }
func (m *merger) Push(head any) { m.heads = append(m.heads, head.(runHead)) }

func (m *merger) Less(i, j int) bool {
	a, b := m.heads[i], m.heads[j]
	return cmp.Or(m.sorter.direct(bytes.Compare(a.record.Member, b.record.Member)), b.run-a.run) < 0
}

func (m *merger) Pop() any {
	last := m.heads[len(m.heads)-1]
	m.heads = m.heads[:len(m.heads)-1]
	return last
}
