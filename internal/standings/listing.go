// Package standings reads ranks. Ranking styles, paging and around-me exist
// here once, for any store.Table.
package standings

import (
	"math"
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Entry is a row with its rank, which starts at 1.
type Entry struct {
	Rank int
	Row  row.Row
	// Was is the member's rank in the standings that the listing is compared with, or 0.
	Was int
	// TierRank is the rank within the tier that Listing.TierName tells, or 0 outside all tiers.
	TierRank int32
	level    int32
}

// Alike reports whether two entries of one board agree in all but their rows.
func (e Entry) Alike(other Entry) bool {
	return e.Rank == other.Rank && e.Was == other.Was && e.TierRank == other.TierRank && e.level == other.level
}

// Listing is the answer to a read: entries of one table, in board order. It
// owns its rows, and reuses its memory when it is filled again.
type Listing struct {
	// Rules decode the rows.
	Rules     *board.Rules
	Partition string
	// Period is the id of the table's period, if the board has periods.
	Period string
	// Compared is set when the entries have been compared with other standings.
	Compared bool
	// HideMeta is set when the reader may not see the entries' meta.
	HideMeta bool
	// PublicProfile is the board's present list. An archive's Rules have an old one, and profiles are never old.
	PublicProfile []string

	Entries []Entry
	// Profiles is nil, or once they are joined has for each entry its member's profile or nil.
	Profiles [][]byte
	// Total is the number of entries in the table.
	Total int
	// TopPercent, set by Member, is the share of the table that is at or above the member's place.
	TopPercent float64
	// Next and Prev, set by Page, are cursors to the neighbouring pages, or empty.
	Next, Prev []byte

	page store.Page
	// probe is for reads that find the edges of tiers, and bases has the count ahead of each tier.
	probe store.Page
	bases []int
	// profileSpace and profileBytes are the memory behind Profiles.
	profileSpace [][]byte
	profileBytes []byte
	// consecutive is set when Entries are the rows of page, in their order.
	consecutive bool
	member      [row.MaxMemberLen]byte
}

// Standing is a member's place in one period or snapshot.
type Standing struct {
	// Listing holds the member's entry, with its period, partition and total.
	*Listing
	// Snapshot is set, with TakenAt, on the standing in a snapshot.
	Snapshot string
	TakenAt  int64
}

// Reset empties l for reading a table of a board.
func (l *Listing) Reset(rules *board.Rules, partition string) {
	l.Rules, l.Partition, l.Period, l.Compared, l.HideMeta = rules, partition, "", false, false
	l.Entries, l.Profiles, l.PublicProfile, l.Total, l.TopPercent = l.Entries[:0], nil, nil, 0, 0
	l.Next, l.Prev, l.page.Rows, l.consecutive = l.Next[:0], l.Prev[:0], l.page.Rows[:0], false
}

// ResetProfiles readies l for one AddProfile for each entry.
func (l *Listing) ResetProfiles() {
	const mostKept = 256 << 10
	if cap(l.profileBytes) > mostKept {
		l.profileBytes, l.profileSpace = nil, nil
	}
	l.profileSpace = slices.Grow(l.profileSpace, len(l.Entries))
	l.Profiles, l.profileBytes = l.profileSpace, l.profileBytes[:0]
}

// AddProfile gives the next entry a copy of profile, which may be nil.
func (l *Listing) AddProfile(profile []byte) {
	if profile != nil {
		l.profileBytes = append(l.profileBytes, profile...)
		profile = slices.Clip(l.profileBytes[len(l.profileBytes)-len(profile):])
	}
	l.Profiles = append(l.Profiles, profile)
}

// Rows returns the bytes behind Entries. Equal bytes and equal first and last ranks mean equal rows and ranks,
// within one Page or Around of one board.
func (l *Listing) Rows() []byte { return l.page.Rows }

// StoredMember returns id as the board's tables hold it, valid until the next call.
func (l *Listing) StoredMember(id []byte) []byte { return l.Rules.Member(l.member[:0], id) }

func counting(rules *board.Rules) store.Counting {
	switch rules.Ranking {
	case board.Competition:
		return store.BetterRows
	case board.Dense:
		return store.BetterScores
	default:
		return store.EarlierRows
	}
}

// Member lists one member, as StoredMember returns it, or nobody if it has no entry.
func (l *Listing) Member(table store.Table, member []byte) {
	by := counting(l.Rules)
	l.Total = table.Len()
	r, ahead := table.Find(member, by)
	rowsAhead := ahead
	if by == store.BetterScores {
		_, rowsAhead = table.Find(member, store.BetterRows)
	}
	if r != nil {
		l.page.Rows = append(l.page.Rows, r...)
		l.Entries = append(l.Entries, Entry{Rank: ahead + 1, Row: l.page.Rows})
		l.TopPercent = topPercent(rowsAhead+1, l.Total)
	}
	l.assignTiers(table)
}

// topPercent rounds up, so that nobody is shown in a bracket that they missed.
func topPercent(place, total int) float64 {
	const steps = 10_000 // four decimals
	return math.Ceil(float64(place)*100*steps/float64(max(total, place))) / steps
}

// dropErased takes out the rows that only keep the place of an erased member. It follows all that goes by position.
func (l *Listing) dropErased() {
	listed := len(l.Entries)
	if l.Entries = slices.DeleteFunc(l.Entries, func(e Entry) bool { return e.Row.Erased() }); len(l.Entries) < listed {
		l.consecutive = false
	}
}

// Around lists 2×radius+1 entries centred on a member, or as near to that as the table's ends allow.
func (l *Listing) Around(table store.Table, member []byte, radius int) {
	l.read(table, store.Span{Anchor: store.AtMember, At: member, Offset: -radius, Limit: 2*radius + 1, Inward: true})
	l.assignTiers(table)
	l.dropErased()
}

func (l *Listing) read(table store.Table, span store.Span) {
	by := counting(l.Rules)
	table.Read(span, by, &l.page)
	l.Total, l.consecutive = l.page.Total, true

	rank := l.page.Ahead + 1
	var score []byte
	for r := range row.All(l.page.Rows) {
		if score != nil {
			rank = nextRank(by, rank, l.page.First+len(l.Entries), score, r)
		}
		l.Entries = append(l.Entries, Entry{Rank: rank, Row: r})
		score = r.Score()
	}
}
