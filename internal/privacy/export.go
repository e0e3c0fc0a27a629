package privacy

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/laurel/laurel/internal/activity"
	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/audit"
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/checkin"
	"github.com/laurel/laurel/internal/draw"
	"github.com/laurel/laurel/internal/events"
	"github.com/laurel/laurel/internal/formula"
	"github.com/laurel/laurel/internal/friends"
	"github.com/laurel/laurel/internal/group"
	"github.com/laurel/laurel/internal/history"
	"github.com/laurel/laurel/internal/league"
	"github.com/laurel/laurel/internal/profile"
	"github.com/laurel/laurel/internal/recent"
	"github.com/laurel/laurel/internal/review"
	"github.com/laurel/laurel/internal/rewards"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/segment"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/window"
)

// Dossier is all that is stored about a player.
type Dossier struct {
	Profile      json.RawMessage
	Boards       []*OnBoard
	OwnTables    []*OwnTable
	Rewards      []rewards.Reward
	Ban          *ban.Ban
	Groups       []group.Stint
	Friends      friends.Relations
	Segments     []segment.Membership
	DrawsWon     []string
	Recent       map[string][]recent.Item
	Checkins     []activity.Day
	ActiveDays   []activity.Day
	RecentEvents map[string][]formula.Kept
	Audit        []*audit.Entry
}

// OnBoard is what one board has of a player.
type OnBoard struct {
	ID string
	// Rules decode the scores' values.
	Rules *board.Rules
	// Standings are the player's entries: live, archived and in snapshots.
	Standings []standings.Standing
	// Contributions are what a rolling board counts, and Hidden what a ban has taken off the board.
	Submissions, Contributions, Hidden []*history.Submission
	Division                           string
	Guard                              *review.Record
}

func (o *OnBoard) empty() bool {
	return len(o.Standings)+len(o.Submissions)+len(o.Contributions)+len(o.Hidden)+len(o.Division) == 0 && o.Guard == nil
}

// Export gathers a player's dossier, over several moments if there are many archives.
func Export(ctx context.Context, st store.Store, cache *archive.Cache, player string, now int64) (*Dossier, error) {
	d, id := new(Dossier), []byte(player)
	if err := activity.Fold(ctx, st, 0); err != nil {
		return nil, err
	}
	err := st.View(ctx, func(r store.Reader) (err error) {
		*d = Dossier{
			Profile: bytes.Clone(profile.Lookup(r, player, now).Object), Ban: ban.Export(r, id), Groups: group.Export(r, id),
			Friends: friends.Export(r, id), Segments: segment.Export(r, id), DrawsWon: draw.Export(r, id), Recent: recent.Export(r, id),
			Checkins: checkin.Export(r, id), ActiveDays: activity.Export(r, id), Audit: audit.Export(r, player),
		}
		d.Rewards, _, _ = rewards.List(r, id, "", store.MaxSpan) // only a cursor can be refused
		if d.OwnTables, err = exportOwnTables(r, player); err != nil {
			return err
		}
		d.RecentEvents, err = events.Export(r, id)
		return err
	})
	for at, more := (place{}), true; more && err == nil; {
		var found *gatherer
		var next place
		err = st.View(ctx, func(r store.Reader) (err error) {
			found, next = &gatherer{reader: r, player: id, now: now, hidden: ban.HiddenOf(r, id)}, at
			more, err = (&walk{reader: r, cache: cache, player: id, visitor: found}).step(&next, now)
			return err
		})
		if at = next; err == nil {
			d.add(found.boards)
			err = ctx.Err()
		}
	}
	return d, err
}

// add takes in what a step has found. Only standings can belong to the board of the step before.
func (d *Dossier) add(boards []*OnBoard) {
	for _, found := range slices.DeleteFunc(boards, (*OnBoard).empty) {
		if last := len(d.Boards) - 1; last >= 0 && d.Boards[last].ID == found.ID {
			d.Boards[last].Standings = append(d.Boards[last].Standings, found.Standings...)
		} else {
			d.Boards = append(d.Boards, found)
		}
	}
}

// gatherer is the visitor that exports.
type gatherer struct {
	reader store.Reader
	player []byte
	now    int64
	hidden []*ban.Hidden
	boards []*OnBoard
}

func (g *gatherer) on(b *catalog.Board) *OnBoard {
	if len(g.boards) == 0 || g.boards[len(g.boards)-1].ID != b.ID {
		g.boards = append(g.boards, &OnBoard{ID: b.ID, Rules: b.Rules})
	}
	return g.boards[len(g.boards)-1]
}

func (g *gatherer) unarchived(b *catalog.Board, member []byte) {
	on := g.on(b)
	for _, p := range b.LivePeriods(g.reader) {
		in, _ := b.Beside(g.reader, p)
		for _, partition := range in.PartitionsOf(g.reader, member) {
			on.stand(standings.Standing{}, b.Rules, b.PeriodName(p.ID), partition, g.reader.Table(in.Table(partition)), member)
		}
	}
	for _, h := range g.hidden {
		if h.Incarnation == b.Incarnation {
			on.Hidden = appendScores(on.Hidden, b, b.PeriodName(h.Period.ID), h.Partition, h.Rows)
		}
	}
	if b.SortedSet {
		return
	}
	on.Submissions, on.Guard = history.All(g.reader, b, member), review.Export(g.reader, b, g.player, g.now)
	for _, account := range window.AccountsOf(g.reader, b, member) {
		on.Contributions = appendScores(on.Contributions, b, "", account.Partition, account.Parts.AppendTo(nil, b.Rules))
	}
	if b.League != nil && (len(on.Standings) > 0 || league.Seated(g.reader, b, member)) {
		on.Division = league.Division(g.reader, b, member)
	}
}

func appendScores(dst []*history.Submission, b *catalog.Board, period, partition string, rows []byte) []*history.Submission {
	for r := range row.All(rows) {
		var e board.Entry
		b.Decode(r, &e)
		s := &history.Submission{At: e.At, Outcome: string(scores.Applied), Period: period, Partition: partition, Meta: bytes.Clone(e.Meta)}
		for i := range b.Criteria {
			s.Values = append(s.Values, &e.Score[i])
		}
		dst = append(dst, s)
	}
	return dst
}

func (o *OnBoard) stand(s standings.Standing, rules *board.Rules, period, partition string, table store.Table, member []byte) {
	s.Listing = new(standings.Listing)
	s.Reset(rules, partition)
	if s.Member(table, member); len(s.Entries) > 0 {
		s.Period, o.Standings = period, append(o.Standings, s)
	}
}

func (*gatherer) reminders(*catalog.Board, []byte, int64) (next int64, more bool) { return 0, false }
func (*gatherer) sealed(*catalog.Board, *catalog.Seal, []byte, []string) bool     { return true }
func (*gatherer) listed(*archive.Table, []byte) (again bool, err error)           { return false, nil }

func (g *gatherer) archived(b *catalog.Board, frozen *catalog.Frozen, snapshot, partition string, table *archive.Table, member []byte) error {
	rules, err := frozen.Compiled()
	if err == nil {
		g.on(b).stand(standings.Standing{Snapshot: snapshot, TakenAt: frozen.At}, rules, b.PeriodName(frozen.Period.ID), partition, table, member)
	}
	return err
}
