package scores

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/group"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/segment"
)

// A derived row is always worked out afresh from what its sources hold now, never
// from a difference. So a write, a ban, a move between groups and a backfill are
// all the same step, and repeating one is harmless.

// notify brings a member's rows on the boards that are derived from w's up to date.
func (w *Writer) notify(partition string, member []byte) {
	if len(w.Board.Followers) == 0 {
		return
	}
	id := row.AppendID(nil, member)
	for _, followerID := range w.Board.Followers {
		follower := catalog.Linked(w.Tx, followerID)
		if d, open := w.deriving(&follower, w.Board.Period); open {
			d.derive(partition, id)
			w.fault = cmp.Or(w.fault, d.fault)
		}
	}
}

// deriving returns a Writer for a derived board in the period of one of its sources, unless that is sealed there.
func (w *Writer) deriving(derived *catalog.Board, p schedule.Period) (*Writer, bool) {
	if w.follower == nil {
		w.follower = new(Writer)
	}
	d := w.follower
	d.Tx, d.Now, d.Archives, d.absent, d.fault = w.Tx, w.Now, w.Archives, w.absent, nil
	var found bool
	d.Board, found = derived.Beside(w.Tx, p)
	return d, found && !d.Board.Sealed(w.Tx)
}

// derive updates what an id's entries in a partition of the sources give to w's board.
func (w *Writer) derive(partition string, id []byte) {
	if w.Board.Source.Partitions == board.MergePartitions {
		partition = ""
	}
	entry, counts := w.merged(partition, id)
	switch {
	case w.Board.Source.By == board.Groups:
		w.contributeToGroup(partition, id, &entry, counts)
	case counts:
		if w.replace(partition, id, &entry); w.Board.Partitions == board.Exclusive {
			w.placeAsSource(id)
		}
	default:
		w.replace(partition, id, nil)
	}
}

// placeAsSource gives an id that also stands in closed partitions the same latest one as in the board's only source.
func (w *Writer) placeAsSource(id []byte) {
	member := w.Board.Member(nil, id)
	if places := w.Board.PartitionsOf(w.Tx, member); len(places) > 1 {
		linked := catalog.Linked(w.Tx, w.Board.Source.Boards[0])
		source, _ := linked.Beside(w.Tx, w.Board.Period)
		if latest := source.Placement(w.Tx, source.Member(nil, id)); slices.Contains(places[1:], latest) {
			w.Board.Place(w.Tx, member, latest)
		}
	}
}

// replace gives an id an entry, or for nil none.
func (w *Writer) replace(partition string, id []byte, entry *board.Entry) {
	member := w.Board.Member(w.memberSpace[:0], id)
	if entry == nil {
		w.Remove(partition, member)
		return
	}
	table := w.Tx.Edit(w.Board.Table(partition))
	w.rowSpace = w.Board.AppendRow(w.rowSpace[:0], member, entry)
	if old := table.Get(member); !bytes.Equal(old, w.rowSpace) {
		w.put(partition, table, old, w.rowSpace)
	}
}

// merged combines an id's entries in a partition of the sources, or for "" in all.
func (w *Writer) merged(partition string, id []byte) (merged board.Entry, counts bool) {
	def := w.Board.Source
	var total board.Total
	finder := moment.Finder{Reader: w.Tx, Cache: w.Archives}
	ofPlayers := false
	for _, sourceID := range def.Boards {
		linked := catalog.Linked(w.Tx, sourceID)
		source, found := linked.Beside(w.Tx, w.Board.Period)
		if !found {
			continue
		}
		ofPlayers = source.OfPlayers()
		member, m, partitions := source.Member(w.memberSpace[:0], id), finder.In(&source, source.Period), []string{partition}
		if partition == "" && source.Partitioned() {
			partitions = source.PartitionsOf(w.Tx, member)
		}
		for _, in := range partitions {
			narrowed := m
			stored := finder.Table(&narrowed, in).Get(member)
			if stored == nil {
				continue
			}
			var entry board.Entry
			source.Decode(stored, &entry)
			if def.Aggregate == board.SumOf {
				w.Board.Add(&total, &entry.Score)
				entry.Meta = nil
			}
			if !counts || w.supersedes(&entry, &merged) {
				merged, counts = entry, true
			}
		}
	}
	if w.fault = cmp.Or(w.fault, finder.Err()); def.Aggregate == board.SumOf {
		merged.Score = w.scoreOf(&total)
	}
	merged.Newest = merged.At
	return merged, (!ofPlayers || w.admits(id)) && counts
}

// supersedes reports whether a derived entry takes its time, and if it is the best its score, from a rather than b.
func (w *Writer) supersedes(a, b *board.Entry) bool {
	switch {
	case w.Board.Source.Aggregate == board.SumOf:
		return a.At > b.At
	case a.Score != b.Score:
		return w.Board.Beats(&a.Score, &b.Score)
	}
	return a.At != b.At && (a.At > b.At) == (w.Board.Ties == board.Last)
}

// admits reports whether a player counts on w's derived board. A ban does not touch a source's closed partitions, so it is looked up here too.
func (w *Writer) admits(player []byte) bool {
	name := w.Board.Source.Segment
	listed, banned := name == "" || segment.Has(w.Tx, name, player, w.Now), ban.Get(w.Tx, player) != nil
	return listed && !banned && !bytes.Equal(player, w.absent)
}

func (w *Writer) scoreOf(total *board.Total) board.Score {
	score, overflowed := w.Board.ScoreOf(total)
	if overflowed != "" {
		w.fault = problem.New(problem.Invalid, "the sum of %s on derived board %q would overflow", overflowed, w.Board.ID)
	}
	return score
}

// refollow derives a player's rows on a board anew, in every period that is open there.
func (w *Writer) refollow(derived *catalog.Board, player []byte) {
	sources := make([]catalog.Board, len(derived.Source.Boards))
	periods := derived.LivePeriods(w.Tx)
	for i, id := range derived.Source.Boards {
		sources[i] = catalog.Linked(w.Tx, id)
		periods = append(periods, sources[i].LivePeriods(w.Tx)...)
	}
	for _, p := range distinct(periods) {
		d, open := w.deriving(derived, p)
		if !open {
			continue
		}
		if !derived.Partitioned() {
			d.derive("", player)
			continue
		}
		for i := range sources {
			source, _ := sources[i].Beside(w.Tx, p)
			for _, partition := range source.PartitionsOf(w.Tx, source.Member(nil, player)) {
				d.derive(partition, player)
			}
		}
	}
}

// distinct sorts the periods of boards with one schedule, and keeps one for each time.
func distinct(periods []schedule.Period) []schedule.Period {
	slices.SortFunc(periods, func(a, b schedule.Period) int { return cmp.Compare(a.Start, b.Start) })
	return slices.CompactFunc(periods, func(a, b schedule.Period) bool { return a.Start == b.Start })
}

func (w *Writer) refollowAll(boardIDs []string, player []byte) {
	for _, id := range boardIDs {
		derived := catalog.Linked(w.Tx, id)
		w.refollow(&derived, player)
	}
}

// SegmentChanged is called after a player has entered or left a segment. It needs no w.Board.
func (w *Writer) SegmentChanged(name string, player []byte) {
	w.refollowAll(catalog.FollowersOfSegment(w.Tx, name), player)
}

// Join moves a player, with their scores, to a group, or for "" out of theirs, and reports whether that is a change. It needs no w.Board.
func (w *Writer) Join(player []byte, groupID string) bool {
	moved := group.Move(w.Tx, player, groupID, w.Now)
	if moved {
		w.refollowAll(catalog.FollowersOfGroups(w.Tx), player)
	}
	return moved
}

// takeBack undoes the write of a member's row that a derived board could not follow, and returns why.
func (w *Writer) takeBack(partition string, written row.Row, from string, old row.Row) error {
	cause := w.fault
	if old == nil || from != partition {
		w.Remove(partition, written.Member())
		written = nil
	}
	if old != nil {
		w.put(from, w.Tx.Edit(w.Board.Table(from)), written, old)
	}
	return cause
}
