// Package rewards works out the winners of a closed table from its archive and
// the rules frozen with it, and lets each claim once.
//
// A reward is filed under its player, so listing costs only what the player has
// won, and it outlives its period's archive and its board. A closing's rewards
// are filed in rounds, and all appear together when its payout is published.
package rewards

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/group"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

// The size of a round, which keeps its transaction short.
const (
	roundRows       = 2000
	roundPartitions = 100
	// firstRows is the size of a table's first page, which in most tables holds every winner.
	firstRows = 128
)

// Progress is where the next round starts.
type Progress struct {
	Partition string `json:"partition,omitempty"`
	Position  int    `json:"position,omitempty"`
	// Roster, in hexadecimal, is how far the members of the group at Position have been paid.
	Roster  string `json:"roster,omitempty"`
	Winners int    `json:"winners,omitempty"`
	Done    bool   `json:"done,omitempty"`
}

// Round is some of an archive's winners.
type Round struct {
	won  []store.Pair
	next Progress
	// A group's reward goes to those who were in it when its period ended, and not banned when that closed.
	ended, closed int64
}

// Next finds the winners that follow from.
func Next(r store.Reader, cache *archive.Cache, rules *board.Rules, closed *catalog.Frozen, from Progress) (Round, error) {
	round, id := Round{next: from, ended: min(closed.Period.End-1, closed.At), closed: closed.At}, closed.Archive
	partitions := id.Partitions(r, from.Partition, roundPartitions)
	var unread error
	for _, partition := range partitions {
		if len(round.won) >= roundRows {
			return round, unread
		}
		// An error does not end the loop, so that a remote store learns of all the blocks in one run.
		more, err := round.read(r, cache.Open(r, id, partition), rules, id, partition)
		if unread = cmp.Or(unread, err); more {
			return round, unread
		}
		round.next.Partition, round.next.Position = partition+"\x00", 0
	}
	round.next.Done = len(partitions) < roundPartitions
	return round, unread
}

// read takes the next page of a table, and reports whether the one after it could hold winners.
func (round *Round) read(r store.Reader, table *archive.Table, rules *board.Rules, id archive.ID, partition string) (more bool, err error) {
	var page standings.Listing
	page.Reset(rules, partition)
	query := standings.PageQuery{Offset: round.next.Position, Limit: roundRows}
	if query.Offset == 0 || rules.Subject == board.Groups {
		query.Limit = firstRows
	}
	if err := page.Page(table, &query); err != nil {
		return false, err
	}
	round.next.Partition = partition
	for _, e := range page.Entries {
		place := e.Rank
		if rules.Ranking == board.Dense {
			place = table.Before(e.Row.Score()) + 1
		}
		var rule int
		if rule, more = rules.Prize(e.Rank, place, page.Total); !more {
			break
		}
		if rule >= 0 {
			for _, player := range round.payees(r, rules, row.AppendID(nil, e.Row.Member())) {
				key := rewardKey(player, id.Serial, partition)
				round.won = append(round.won, store.Pair{Key: key, Value: store.MustJSON(won{Rank: e.Rank, Rule: rule})})
			}
		}
		if round.next.Roster == "" {
			round.next.Position++
		}
		if round.next.Roster != "" || len(round.won) >= 2*roundRows {
			break
		}
	}
	return more && round.next.Position < page.Total, table.Err()
}

// payees returns the players who get a member's reward: the member, or the next part of a group's roster.
func (round *Round) payees(r store.Reader, rules *board.Rules, member []byte) [][]byte {
	if rules.Subject != board.Groups {
		return [][]byte{member}
	}
	cursor, _ := hex.DecodeString(round.next.Roster)
	players, cursor := group.MembersAt(r, string(member), round.ended, cursor, roundRows)
	round.next.Roster = hex.EncodeToString(cursor)
	return slices.DeleteFunc(players, func(player []byte) bool {
		b := ban.Get(r, player)
		return b != nil && b.Since <= round.closed
	})
}

// Record files the round's rewards, and returns the progress to store with them.
func (round *Round) Record(tx store.Tx) Progress {
	for _, pair := range round.won {
		tx.Put(pair.Key, pair.Value)
	}
	next := round.next
	next.Winners += len(round.won)
	return next
}

// payout is what the rewards of one closing have in common.
type payout struct {
	Board    string            `json:"board"`
	Period   string            `json:"period,omitempty"`
	IssuedAt int64             `json:"issued_at"`
	Grants   []json.RawMessage `json:"grants"`
}

func payoutKey(serial uint64) store.Key { return store.Payouts.Key().Uint(serial) }

// Publish shows all the rewards that have been filed for an archive.
func Publish(tx store.Tx, id archive.ID, boardID, period string, rules *board.Rules, now int64) {
	p := payout{Board: boardID, Period: period, IssuedAt: now}
	for _, rule := range rules.Rewards {
		p.Grants = append(p.Grants, rule.Grant)
	}
	tx.Put(payoutKey(id.Serial), store.MustJSON(p))
}
