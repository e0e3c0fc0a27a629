package service

import (
	"cmp"
	"context"
	"encoding/base64"
	"strings"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

// Rank is a player's entry in one table.
type Rank struct {
	Board string
	// Listing holds the one entry.
	*standings.Listing
}

// tablesPerPage bounds the work of one page of ranks, however few tables the player is in.
const tablesPerPage = 1_000

// tableMark is a place in the order of all tables, by board and then partition.
type tableMark struct{ board, partition string }

func (m tableMark) cursor() string {
	return base64.RawURLEncoding.EncodeToString([]byte(m.board + "\x00" + m.partition))
}

func parseTableMark(cursor string) (m tableMark, err error) {
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	m.board, m.partition, _ = strings.Cut(string(text), "\x00")
	if cursor != "" && (err != nil || board.CheckID("", m.board) != nil || board.CheckID("", cmp.Or(m.partition, "-")) != nil) {
		return m, problem.ErrBadCursor
	}
	return m, nil
}

// Ranks returns up to pageSize of a player's present entries on the boards of players that c may
// see, by board and partition. A page may be short, or empty, and still have a next cursor.
func (s *Service) Ranks(ctx context.Context, c Caller, player []byte, cursor string, pageSize int) (ranks []Rank, next string, err error) {
	after, err := parseTableMark(cursor)
	if err := cmp.Or(c.RequireFor(access.Reader, string(player)), board.CheckID("player", player), checkPageSize(pageSize), err); err != nil {
		return nil, "", err
	}
	err = s.store.View(ctx, func(r store.Reader) error {
		search := rankSearch{finder: moment.Finder{Reader: r, Cache: s.archives}, player: player, room: pageSize, now: s.now()}
		err := search.run(c, after)
		ranks, next = search.found, search.next
		return cmp.Or(search.finder.Err(), err)
	})
	return ranks, next, err
}

// rankSearch fills one page of Ranks.
type rankSearch struct {
	finder moment.Finder
	player []byte
	now    int64
	room   int

	tried int
	found []Rank
	spare standings.Listing
	// next is set once the page is full.
	next string
}

func (q *rankSearch) run(c Caller, after tableMark) error {
	boards, err := catalog.List(q.finder.Reader, after.board, tablesPerPage)
	if err == nil && after.partition != "" {
		var unfinished catalog.Board
		unfinished, err = catalog.Lookup(q.finder.Reader, after.board)
		q.search(c, &unfinished, after.partition)
	}
	for i := 0; i < len(boards) && q.next == ""; i++ {
		q.search(c, &boards[i], "")
	}
	if q.next == "" && len(boards) == tablesPerPage {
		q.next = tableMark{board: boards[tablesPerPage-1].ID}.cursor()
	}
	return err
}

// search tries the player's tables of one board that come after a partition.
func (q *rankSearch) search(c Caller, b *catalog.Board, after string) {
	if !b.Exists(q.now) || !b.OfPlayers() || !c.MaySee(b.ID) {
		return
	}
	b.Enter(q.finder.Reader, q.now)
	member := b.Member(nil, q.player)
	for _, partition := range b.PlacesOf(q.finder.Reader, member, after, tablesPerPage) {
		m := q.finder.In(b, b.Period)
		table := q.finder.Table(&m, partition)
		q.spare.Reset(m.Board.Rules, partition)
		q.spare.Period, q.spare.HideMeta = b.PeriodName(b.Period.ID), c.Role() < access.Reader
		if q.spare.Member(table, member); len(q.spare.Entries) > 0 {
			listing := q.spare
			q.found, q.spare = append(q.found, Rank{Board: b.ID, Listing: &listing}), standings.Listing{}
		}
		if q.tried++; len(q.found) == q.room || q.tried == tablesPerPage {
			q.next = tableMark{board: b.ID, partition: partition}.cursor()
			return
		}
	}
}
