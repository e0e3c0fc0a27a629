// Package moment finds the standings that a read is about: those of a period
// or of a snapshot, live or archived. Above it, they all read alike.
package moment

import (
	"cmp"
	"strings"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/snapshots"
	"github.com/laurel/laurel/internal/store"
)

// The names of periods that are relative to the present.
const (
	Current  = "current"
	Previous = "previous"
)

// None asks for no comparison.
const None = "none"

// Moment is a board's standings at some time.
type Moment struct {
	// Board points at the period, and has the rules that the standings were made under.
	Board catalog.Board
	// Archive has no Serial if the tables are live.
	Archive archive.ID
	// Partial says that some partitions were closed on their own.
	Partial bool
	// Empty spares asking the store for the tables of an archive that has none.
	Empty bool
	// Snapshot is set if the moment is a snapshot.
	Snapshot bool
}

// Finder finds moments within one view. Its answers count only if Err is nil afterwards.
type Finder struct {
	store.Reader
	Cache *archive.Cache

	opened []*archive.Table
	err    error
}

// Err reports whether something that was found could not be read.
func (f *Finder) Err() error {
	for _, table := range f.opened {
		if f.err == nil {
			f.err = table.Err()
		}
	}
	return f.err
}

// Find returns the moment that a request names, of a board that points at its present period.
func (f *Finder) Find(b *catalog.Board, period, snapshot string) (Moment, error) {
	if snapshot == "" {
		p, err := Period(f.Reader, b, period)
		if err = cmp.Or(err, b.CheckFilled(f.Reader)); err != nil {
			return Moment{}, err
		}
		return f.In(b, p), nil
	}
	taken, err := snapshots.Require(f.Reader, b, snapshot)
	if err != nil {
		return Moment{}, err
	}
	if period != "" {
		if p, err := Period(f.Reader, b, period); err != nil || p.ID != taken.Period.ID {
			return Moment{}, problem.New(problem.Invalid, "snapshot %q is not of period %.80q: leave period out", snapshot, period)
		}
	}
	return f.Of(b, taken), nil
}

// Period returns the period that a request names, of a board that points at its present one.
func Period(r store.Reader, b *catalog.Board, name string) (p schedule.Period, err error) {
	found := false
	switch {
	case name == "" || name == Current:
		return b.Period, nil
	case !b.Timed:
		return p, problem.New(problem.NoPeriod, "board %q has no periods: leave period out", b.ID)
	case name == Previous:
		p, found = b.Previous()
	case board.CheckID("period", name) == nil:
		p, found = b.Named(r, strings.Clone(name))
	}
	if !found || p.ID != b.Period.ID && forgotten(r, b.In(p)) {
		return p, problem.New(problem.NoPeriod, "board %q has no period %.80q: it had no entries, has been removed or is yet to come", b.ID, name)
	}
	return p, nil
}

func forgotten(r store.Reader, b catalog.Board) bool {
	_, live := b.Live(r)
	return !live && b.Period.End <= b.State(r).ForgottenUntil && b.Seal(r, "") == nil
}

// In returns the standings of a period.
func (f *Finder) In(b *catalog.Board, p schedule.Period) Moment {
	m := Moment{Board: b.In(p)}
	if !b.Timed && !b.Partitioned() {
		return m
	}
	live, isLive := m.Board.Live(f.Reader)
	if m.Partial = live.PartitionSeals > 0; isLive && !live.Sealed || !b.Timed {
		return m
	}
	if seal := m.Board.Seal(f.Reader, ""); seal != nil {
		f.thaw(&m, &seal.Frozen)
		m.Partial = seal.Partial
	}
	return m
}

// Of returns the standings of a snapshot.
func (f *Finder) Of(b *catalog.Board, s *snapshots.Snapshot) Moment {
	m := Moment{Board: b.In(s.Period), Snapshot: true}
	f.thaw(&m, &s.Frozen)
	return m
}

func (f *Finder) thaw(m *Moment, frozen *catalog.Frozen) {
	rules, err := frozen.Compiled()
	if err != nil {
		f.err = err
		return
	}
	m.Board.Rules, m.Archive, m.Empty = rules, frozen.Archive, frozen.Total == 0
	m.Board.State(f.Reader) // so that the view starts again if the archive is removed meanwhile
}

// Locate is catalog.Board.Locate as of a moment.
func (f *Finder) Locate(m *Moment, member []byte, named string) (partition string, found bool, err error) {
	if !m.Snapshot || named != "" || m.Board.Partitions != board.Exclusive {
		return m.Board.Locate(f.Reader, member, named)
	}
	if listed := f.open(snapshots.Directory(m.Archive), "").Get(member); listed != nil {
		return string(listed.Value()), true, nil
	}
	return "", false, nil
}

// Narrow makes m the moment of one partition, which may have been closed on its own.
func (f *Finder) Narrow(m *Moment, partition string) {
	if !m.Partial || partition == "" {
		return
	}
	if seal := m.Board.Seal(f.Reader, partition); seal != nil {
		f.thaw(m, &seal.Frozen)
	}
	m.Partial = false
}

// Table returns a partition's table. It narrows m.
func (f *Finder) Table(m *Moment, partition string) store.Table {
	if f.Narrow(m, partition); m.Archive.Serial == 0 {
		return f.Reader.Table(m.Board.Table(partition))
	}
	if m.Empty {
		return noRows
	}
	return f.open(m.Archive, partition)
}

var noRows store.Table = store.Ranked{Sorted: store.Empty}

func (f *Finder) open(id archive.ID, partition string) *archive.Table {
	table := f.Cache.Open(f.Reader, id, partition)
	f.opened = append(f.opened, table)
	return table
}

// Partitions returns the first of m's partitions that sort after the given one.
func (f *Finder) Partitions(m *Moment, after string, limit int) []string {
	if m.Snapshot {
		return m.Archive.Partitions(f.Reader, after+"\x00", limit)
	}
	return m.Board.ListPartitions(f.Reader, after, limit)
}
